//! The named buses, as a table and as JSON.

use serde::Serialize;

use super::findings::{Cell, Finding};
use super::metrics::UNKNOWN;
use crate::names::shown;
use crate::{Report, TapTotals};

#[derive(Serialize)]
pub(super) struct TapJson<'a> {
    name: &'a str,
    protocol: &'a str,
    sources: Vec<u16>,
    clock: Option<&'a str>,
    seen: Option<u64>,
    counted: Option<u64>,
    filtered: Option<u64>,
    lost: Option<u64>,
}

impl<'a> From<TapTotals<'a>> for TapJson<'a> {
    fn from(tap: TapTotals<'a>) -> Self {
        let TapTotals { name, protocol, sources, clock, seen, counted, filtered, lost } = tap;
        Self { name, protocol, sources: sources.collect(), clock, seen, counted, filtered, lost }
    }
}

pub(super) fn clock_cell(clock: Option<&str>) -> Cell {
    Cell::Text(clock.map_or_else(|| "(monitor's)".to_owned(), shown))
}

impl Report {
    pub(super) fn taps_json(&self) -> Option<Vec<TapJson<'_>>> {
        (!self.facts.taps.is_empty()).then(|| self.taps().into_iter().map(Into::into).collect())
    }

    pub(super) fn taps_finding(&self, top: usize) -> Option<Finding> {
        let row = |tap: &TapTotals| {
            let sources = match tap.sources.clone().into_inner() {
                (first, last) if first == last => first.to_string(),
                (first, last) => format!("{first}-{last}"),
            };
            let mut cells = vec![
                Cell::Text(shown(tap.name)),
                Cell::Text(shown(tap.protocol)),
                Cell::Figure(sources),
                clock_cell(tap.clock),
            ];
            let totals = [tap.seen, tap.counted, tap.filtered, tap.lost];
            cells.extend(totals.map(|total| total.map_or(Cell::figure(UNKNOWN), Cell::Count)));
            cells
        };
        let headings =
            ["name", "protocol", "sources", "clock", "seen", "counted", "filtered", "lost"];
        let (summary, taps) = ("what became of each bus's transfers".to_owned(), self.taps());
        (!taps.is_empty()).then(|| Finding::new("Taps", summary, &headings, (&taps, top), row))
    }
}
