//! A finished histogram, in the lists that a report shows.

use std::cmp::Reverse;

use hsc_host::Tally;
use hsc_regmap::Metrics;

use super::counts::{Numbers, RECORDS};
use super::{Bounds, Coarse, Counts, Histogram, Key, Range, Ranking};
use crate::Usage;
use crate::usage::KINDS;

/// All that one source did, in fine ranges and coarse ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Source {
    /// Its id.
    pub src: u16,
    /// Its accesses, with their bytes and latencies.
    pub usage: Usage,
    /// Those of them that are in ranges of the granularity that was asked for.
    pub resolved: u64,
}

/// Each list goes by falling count.
pub(crate) struct Parts {
    pub ranges: Ranking,
    pub coarse: Vec<Coarse>,
    pub sources: Vec<Source>,
    /// The most that is known of any range.
    pub metrics: Metrics,
    pub bounds: Bounds,
    /// The ranges' bytes and latencies, if there are any.
    pub metered: Option<Counts>,
}

impl Range {
    pub(crate) fn key(&self) -> Key {
        Key { address: self.address, src: self.src, dst: self.dst }
    }

    pub(crate) fn unmetered(&self) -> Usage {
        let unknown = self.count.saturating_sub(self.reads + self.writes + self.locks);
        unmetered([unknown, self.reads, self.writes, self.locks, self.records])
    }
}

fn unmetered(numbers: Numbers) -> Usage {
    let mut usage = Usage::default();
    for kind in KINDS.into_iter().filter(|&kind| numbers[kind as usize] > 0) {
        usage.add_record(kind, &Tally::new(numbers[kind as usize], None, None));
    }
    Usage { records: numbers[RECORDS], ..usage }
}

impl Histogram {
    pub(crate) fn into_parts(self) -> Parts {
        let coarse = self.coarse.iter().map(|(&(src, place), &usage)| Coarse { src, place, usage });
        let mut coarse: Vec<_> = coarse.collect();
        coarse
            .sort_unstable_by_key(|it| (Reverse(it.usage.count()), it.address(), it.src, it.place));
        let (sources, fine_metrics) = self.sources();
        let (ranges, metered) = self.counts.rank(self.bytes);
        let fine = ranges.iter().map(|range| (range.key().area(range.bytes), range.count));
        let coarse_metrics = coarse.iter().map(|it| it.usage.all().metrics());
        Parts {
            bounds: Bounds::new(&coarse, fine),
            metrics: coarse_metrics.fold(fine_metrics, Metrics::max),
            sources,
            metered,
            ranges,
            coarse,
        }
    }

    /// Also gives the most that is known of any fine range.
    fn sources(&self) -> (Vec<Source>, Metrics) {
        let (mut usages, mut metrics) = (Vec::<Usage>::new(), Metrics::Count);
        if self.counts.is_metered() {
            for (key, usage) in self.counts.usages().filter(|(_, usage)| usage.count() > 0) {
                row(&mut usages, key.src).add(&usage);
                metrics = metrics.max(usage.all().metrics());
            }
        } else {
            let mut sums: Vec<Numbers> = Vec::new();
            for (key, numbers) in self.counts.entries() {
                row(&mut sums, key.src)
                    .iter_mut()
                    .zip(numbers)
                    .for_each(|(sum, more)| *sum += more);
            }
            usages.extend(sums.into_iter().map(unmetered));
        }
        let resolved: Vec<u64> = usages.iter().map(Usage::count).collect();
        self.coarse.iter().for_each(|(&(src, _), usage)| row(&mut usages, src).add(usage));
        let source = |(usage, src): (Usage, u16)| Source {
            src,
            usage,
            resolved: resolved.get(usize::from(src)).copied().unwrap_or(0),
        };
        let sources = usages.into_iter().zip(0..=u16::MAX).map(source);
        let mut sources: Vec<_> = sources.filter(|it| it.usage.count() > 0).collect();
        sources.sort_by_key(|source| Reverse(source.usage.count()));
        (sources, metrics)
    }
}

#[inline]
fn row<T: Clone + Default>(rows: &mut Vec<T>, src: u16) -> &mut T {
    if rows.len() <= src.into() {
        rows.resize(usize::from(src) + 1, T::default());
    }
    &mut rows[usize::from(src)]
}
