//! What the caches in front of the monitor did, summed in the ways that a report shows.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hsc_host::{CacheCounts, CacheUse};

use crate::Report;
use crate::spans::{Grouping, NamedCount};

impl Report {
    /// What all caches did together, if there were any and that is known.
    pub fn cache_counts(&self) -> Option<CacheCounts> {
        let mut sum = CacheCounts::default();
        self.cache_use.as_ref()?.iter().for_each(|row| sum.add(&row.counts));
        Some(sum)
    }

    /// By the numbers that reports show, the most fills first.
    pub(crate) fn misses_by_source(&self) -> Option<Vec<(u64, CacheCounts)>> {
        let mut sums = BTreeMap::<u64, CacheCounts>::new();
        for row in self.cache_use.as_ref()? {
            sums.entry(self.source_number(row.src)).or_default().add(&row.counts);
        }
        let mut rows = Vec::from_iter(sums);
        rows.sort_by_key(|(_, counts)| Reverse(counts.fills));
        Some(rows)
    }

    /// Symbols of one name are summed.
    pub(crate) fn misses_by_name(
        &self,
        grouping: Grouping,
    ) -> Option<BTreeMap<String, CacheCounts>> {
        let mut sums = BTreeMap::<_, CacheCounts>::new();
        for row in self.misses_by(grouping)? {
            sums.entry(row.name).or_default().add(&row.sum);
        }
        Some(sums)
    }

    /// The most fills first.
    pub(crate) fn misses_by(&self, grouping: Grouping) -> Option<Vec<NamedCount<CacheCounts>>> {
        let spans = self.spans(grouping)?;
        let found = |&CacheUse { place, counts, .. }: &CacheUse| {
            (spans.around(place.base.to_bytes().get(), 1 << place.bytes_log2), counts)
        };
        let rows = self.cache_use.as_ref()?.iter().map(found);
        let mut rows = spans.sum(rows, |sum: &mut CacheCounts, counts| sum.add(&counts));
        rows.sort_by_key(|row| Reverse(row.sum.fills));
        Some(rows)
    }
}
