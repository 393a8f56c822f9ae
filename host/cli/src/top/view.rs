//! What is shown, and the keys that change it.

use std::cmp::Reverse;

use hsc_analysis::{Period, Symbols, WatchedRange};
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use super::notes::Notes;

/// The periods that `+` and `-` step through, in milliseconds.
const PERIODS: [u64; 7] = [100, 200, 500, 1000, 2000, 5000, 10_000];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Panel {
    Events,
    Units,
    Sources,
    Counters,
    Ranges,
}

impl Panel {
    pub const ALL: [(Self, char, &'static str); 5] = [
        (Self::Events, 'e', "vents"),
        (Self::Units, 'u', "nits"),
        (Self::Sources, 's', "ources"),
        (Self::Counters, 'c', "ounters"),
        (Self::Ranges, 'h', "ot"),
    ];
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Rate,
    Total,
    Address,
    Source,
}

pub struct View {
    pub period: Option<Period>,
    /// The newest period, while the picture is paused.
    held: Option<Period>,
    hidden: [bool; Panel::ALL.len()],
    pub notes: Vec<String>,
    news: Notes,
    pub symbols: Option<Symbols>,
    pub milliseconds: u64,
    pub order: Order,
    pub reversed: bool,
    pub paused: bool,
    pub quit: bool,
}

impl View {
    pub fn new(milliseconds: u64, notes: Vec<String>, symbols: Option<Symbols>) -> Self {
        Self {
            period: None,
            held: None,
            hidden: Default::default(),
            notes,
            news: Notes::default(),
            symbols,
            milliseconds,
            order: Order::Rate,
            reversed: false,
            paused: false,
            quit: false,
        }
    }

    /// While a sweep is running, the ranges and sources of the last one stay.
    pub fn update(&mut self, mut period: Period) {
        self.notes.extend(self.news.of(&period));
        let last = self.held.as_ref().or(self.period.as_ref());
        let is_alike = |last: &&Period| last.map == period.map && !period.was_reset;
        if let Some(last) = last.filter(is_alike).filter(|_| period.awaits_sweep()) {
            (period.ranges, period.sources) = (last.ranges.clone(), last.sources.clone());
            period.sweep.clone_from(&last.sweep);
        }
        *(if self.paused { &mut self.held } else { &mut self.period }) = Some(period);
    }

    pub fn shows(&self, panel: Panel) -> bool {
        !self.hidden[panel as usize]
    }

    pub fn press(&mut self, key: KeyEvent) {
        let now = self.milliseconds;
        match key.code {
            _ if key.kind == KeyEventKind::Release => {}
            // In raw mode Ctrl-C is a key.
            code if key.modifiers.contains(KeyModifiers::CONTROL) => {
                self.quit |= code == KeyCode::Char('c');
            }
            KeyCode::Char('q') | KeyCode::Esc => self.quit = true,
            KeyCode::Char('r') => self.reversed ^= true,
            KeyCode::Char('o') => {
                self.order = match self.order {
                    Order::Rate => Order::Total,
                    Order::Total => Order::Address,
                    Order::Address => Order::Source,
                    Order::Source => Order::Rate,
                }
            }
            KeyCode::Char('p' | ' ') => {
                self.paused ^= true;
                self.period = self.held.take().or(self.period.take());
            }
            KeyCode::Char('+' | '=') => {
                self.milliseconds = PERIODS.into_iter().find(|&step| step > now).unwrap_or(now);
            }
            KeyCode::Char('-') => {
                self.milliseconds = PERIODS.into_iter().rfind(|&step| step < now).unwrap_or(now);
            }
            KeyCode::Char(letter) => {
                if let Some((panel, ..)) = Panel::ALL.iter().find(|(_, key, _)| *key == letter) {
                    self.hidden[*panel as usize] ^= true;
                }
            }
            _ => {}
        }
    }

    pub fn sorted<'a>(&self, period: &'a Period) -> Vec<&'a WatchedRange> {
        let mut ranges: Vec<_> = period.ranges.iter().collect();
        match self.order {
            Order::Rate => {}
            Order::Total => ranges.sort_by_key(|range| Reverse(range.activity.total)),
            Order::Address => ranges.sort_by_key(|range| range.address),
            Order::Source => ranges.sort_by_key(|range| period.source_number(range.src)),
        }
        if self.reversed {
            ranges.reverse();
        }
        ranges
    }
}
