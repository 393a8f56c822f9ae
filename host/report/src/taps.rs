//! What each named bus carried, and which named sources did nothing.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::{Report, Source, Usage};

/// What became of the events of one named bus: `seen = counted + filtered + lost`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TapTotals<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its protocol, as commands name it.
    pub protocol: &'a str,
    /// The source ids of its events.
    pub sources: RangeInclusive<u16>,
    /// The clock in which its latencies are counted, unless that is the monitor's.
    pub clock: Option<&'a str>,
    /// The transfers that it carried. A capture that was cut off does not know them.
    pub seen: Option<u64>,
    /// Those in the records of its sources. FRL_stat alone writes no such records.
    pub counted: Option<u64>,
    /// Those that were neither counted nor lost.
    pub filtered: Option<u64>,
    /// Those that were lost.
    pub lost: Option<u64>,
}

impl Report {
    /// The name of a source id, if the device or the input gave it one.
    pub fn source_name(&self, src: u16) -> Option<&str> {
        self.facts.names.get(&src).map(String::as_str)
    }

    /// The named buses that were watched.
    pub fn taps(&self) -> Vec<TapTotals<'_>> {
        let by_source = self.counts_by_source().then(|| self.counted_by_source());
        let mut taps = Vec::new();
        for tap in &self.facts.taps {
            let counted = by_source.as_ref().map(|all| tap.counted_in(all));
            let rest = || tap.seen?.checked_sub(counted?)?.checked_sub(tap.lost?);
            taps.push(TapTotals {
                name: &tap.name,
                protocol: &tap.protocol,
                sources: tap.sources.clone(),
                clock: tap.clock.as_deref(),
                seen: tap.seen,
                counted,
                filtered: rest(),
                lost: tap.lost,
            });
        }
        taps
    }

    pub(crate) fn counted_by_source(&self) -> BTreeMap<u16, u64> {
        self.sources.iter().map(|source| (source.src, source.usage.count())).collect()
    }

    /// FRL_stat alone does not.
    fn counts_by_source(&self) -> bool {
        self.usage_of_all().count() == self.totals.counted
    }

    /// The sources, and after them the named ones of which nothing was counted.
    pub(crate) fn listed_sources(&self) -> Vec<Source> {
        let counted = self.counted_by_source();
        let named = self.facts.names.keys().filter(|_| self.counts_by_source());
        let silent = named.filter(|src| !counted.contains_key(src));
        let none = |&src| Source { src, usage: Usage::none(self.metrics()), resolved: 0 };
        self.sources.iter().copied().chain(silent.map(none)).collect()
    }

    /// Whether it is known to have done nothing. One that has no count may have been filtered.
    pub(crate) fn is_idle(&self, source: &Source) -> bool {
        let is_all_counted = || {
            let tap = self.taps().into_iter().find(|tap| tap.sources.contains(&source.src));
            self.totals.seen == self.totals.counted || tap.is_some_and(|it| it.seen == it.counted)
        };
        source.usage.count() == 0 && self.complete && is_all_counted()
    }
}
