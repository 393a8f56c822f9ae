//! What changed between two reports.

mod growth;
mod named;
mod numbering;
mod rows;

use rustc_hash::FxHashMap;

pub use self::growth::Growth;
use self::numbering::Numbering;
pub use self::rows::RangeChange;
pub(crate) use self::rows::{Sides, changes};
use crate::names::{label, name_of};
use crate::report::SKEW;
use crate::{Clash, Report};

/// A number before and after.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Change {
    /// In the first report.
    pub before: u64,
    /// In the second.
    pub after: u64,
}

impl Change {
    /// By how much it grew.
    pub fn difference(self) -> i128 {
        i128::from(self.after) - i128::from(self.before)
    }

    /// By how much it grew or shrank.
    pub fn size(self) -> u64 {
        self.after.abs_diff(self.before)
    }

    pub(crate) fn from_sides([before, after]: [u64; 2]) -> Self {
        Self { before, after }
    }
}

/// Two reports side by side.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diff<'a> {
    /// The first report.
    pub before: &'a Report,
    /// The second.
    pub after: &'a Report,
    /// The ranges that differ, by falling change of count plus change of records, then of bytes
    /// and of latency.
    pub ranges: Vec<RangeChange>,
    /// The static counters that both have.
    pub counters: Vec<(String, Change)>,
    /// What limits the comparison, one sentence each.
    pub notes: Vec<String>,
    numbering: Numbering,
}

impl<'a> Diff<'a> {
    /// Compares two reports, if they were counted alike. Messages call them `names`.
    ///
    /// If both name their sources, those meet by name and are numbered as in the first.
    pub fn new(names: [&str; 2], reports: [&'a Report; 2]) -> Result<Self, Clash> {
        Clash::between(names, reports.map(|report| (report.profile, report.plan)))?;
        let [before, after] = reports;
        Clash::of_watched_names(names, &before.plan, reports.map(|report| &report.facts))?;
        let (numbering, mut notes) = Numbering::of(names, reports);
        let counts: [FxHashMap<&String, u64>; 2] = reports.map(|report| {
            report.counters.iter().flatten().map(|(name, count)| (name, *count)).collect()
        });
        for (side, (name, report)) in names.iter().zip(reports).enumerate() {
            notes.extend(report.notes().iter().map(|note| format!("{name}: {note}")));
            let own = report.counters.iter().flatten().map(|(own, _)| own);
            let lone = own.filter(|own| !counts[1 - side].contains_key(own));
            notes.extend(lone.map(|lone| format!("Only {name} has the counter {lone}.")));
        }
        if before.epochs != after.epochs {
            notes.push(format!(
                "The epochs differ ({} and {}), and each flush adds records.",
                before.epochs, after.epochs
            ));
        }
        if before.cache != after.cache {
            notes.push("The caches differ, so the same accesses would give other counts.".into());
        }
        if before.plan.map().is_some() != after.plan.map().is_some() {
            notes.push("Only one was counted by FRL_map, so their records do not compare.".into());
        }
        if !before.coarse.is_empty() || !after.coarse.is_empty() {
            notes.push("A range may differ only in how much of it was resolved.".into());
        }
        let inexact = names.iter().zip(reports).filter(|(_, report)| !report.has_exact_sources());
        notes.extend(inexact.map(|(name, _)| format!("{name}: {SKEW}")));
        let counters = (before.counters.iter().flatten())
            .filter_map(|(name, count)| {
                Some((name.clone(), Change { before: *count, after: *counts[1].get(name)? }))
            })
            .collect();
        let ranges = rows::changed_ranges(reports, &numbering);
        Ok(Self { before, after, ranges, counters, notes, numbering })
    }

    /// The name of a [range's source](RangeChange::src), if it has one.
    pub fn source_name(&self, src: u64) -> Option<&str> {
        name_of(&self.numbering.names, src)
    }

    pub(crate) fn has_names(&self) -> bool {
        !self.numbering.names.is_empty()
    }

    pub(crate) fn label(&self, src: u64) -> String {
        label(&self.numbering.names, src)
    }

    fn number(&self, side: usize, src: u16) -> u64 {
        self.numbering.number(self.reports(), side, src)
    }

    /// The four totals and the number of records, each with its name.
    pub fn totals(&self) -> [(&'static str, Change); 5] {
        let of =
            |total: fn(&Report) -> u64| Change::from_sides([self.before, self.after].map(total));
        [
            ("seen", of(|report| report.totals.seen)),
            ("counted", of(|report| report.totals.counted)),
            ("filtered", of(|report| report.totals.filtered)),
            ("lost", of(|report| report.totals.lost)),
            ("records", of(|report| report.record_count)),
        ]
    }

    pub(crate) fn reports(&self) -> [&'a Report; 2] {
        [self.before, self.after]
    }

    /// Whether both reports are exact.
    pub fn is_exact(&self) -> bool {
        self.before.is_exact() && self.after.is_exact()
    }
}
