//! FRL_stat as its rules read, with no thought for speed and no bit positions.

use std::ops::RangeInclusive;

use hsc_host::{Event, Reason};

use crate::dynamic::reference::passes;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Entry(usize),
    Global(usize),
}

#[derive(Clone, Debug)]
pub struct EventEntry {
    pub page: usize,
    pub offsets: RangeInclusive<u64>,
    pub types: u16,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Controls {
    pub enable: Option<Source>,
    pub disable: Option<Source>,
    pub count: Option<Source>,
}

#[derive(Clone, Debug, Default)]
pub struct Tables {
    /// A node and a page number.
    pub pages: [Option<(u16, u64)>; 16],
    pub events: [Option<EventEntry>; 16],
    pub counters: [Controls; 16],
}

impl Tables {
    /// Entry 0 is all of page 1 of node 2, which the first `counters` counters count.
    pub fn counting_page_one(counters: usize) -> Self {
        let mut tables = Self::default();
        tables.pages[0] = Some((2, 1));
        tables.events[0] = Some(EventEntry { page: 0, offsets: 0..=1023, types: 0 });
        tables.counters[..counters]
            .fill(Controls { count: Some(Source::Entry(0)), ..Controls::default() });
        tables
    }

    fn entry_of(&self, event: &Event) -> Option<usize> {
        let (page, offset) = (event.address.get() / 1024, event.address.get() % 1024);
        let page = self.pages.iter().position(|entry| *entry == Some((event.dst, page)))?;
        self.events.iter().position(|entry| {
            entry.as_ref().is_some_and(|entry| {
                entry.page == page && entry.offsets.contains(&offset) && passes(entry.types, event)
            })
        })
    }
}

/// What moves in one clock.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    pub event: Option<Event>,
    pub global: Option<usize>,
    /// The counters that are then swapped out.
    pub swap: u16,
}

impl Clock {
    pub const FLUSH: Self = Self { event: None, global: None, swap: u16::MAX };

    pub fn event(event: Event) -> Self {
        Self { event: Some(event), ..Self::default() }
    }

    pub fn global(number: usize) -> Self {
        Self { global: Some(number), ..Self::default() }
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    /// A counter, its count and the reason.
    pub records: Vec<(usize, u16, Reason)>,
    pub counted: u64,
    pub filtered: u64,
}

pub fn expected(tables: &Tables, script: &[Clock]) -> Outcome {
    let mut outcome = Outcome::default();
    let mut counts = [0_u16; 16];
    let mut on = tables.counters.map(|controls| controls.enable.is_none());
    for clock in script {
        let entry = clock.event.and_then(|event| tables.entry_of(&event));
        outcome.counted += u64::from(entry.is_some());
        outcome.filtered += u64::from(clock.event.is_some() && entry.is_none());
        let happened = [entry.map(Source::Entry), clock.global.map(Source::Global)];
        let fires = |control: Option<Source>| control.is_some() && happened.contains(&control);
        for (index, controls) in tables.counters.iter().enumerate() {
            counts[index] += u16::from(on[index] && fires(controls.count));
            if counts[index] == 65535 {
                outcome.records.push((index, std::mem::take(&mut counts[index]), Reason::Overflow));
            }
            on[index] = (on[index] || fires(controls.enable)) && !fires(controls.disable);
        }
        for (index, count) in counts.iter_mut().enumerate() {
            if clock.swap >> index & 1 == 1 && *count > 0 {
                outcome.records.push((index, std::mem::take(count), Reason::Flushed));
            }
        }
    }
    outcome
}
