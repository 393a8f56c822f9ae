//! What the ranges say together: who talks to whom, what is shared, and what should move.

mod placement;
mod sharing;

use std::collections::BTreeMap;

use hsc_host::{ByteAddress, Kind, Window};
use rustc_hash::FxHashMap;

pub(crate) use placement::{Move, Placement};
pub(crate) use sharing::Shared;

use crate::{Range, Report, Usage};

pub(crate) struct Insights {
    pub matrix: Matrix,
    /// Unknown where writes were not counted apart, or windows overlap.
    pub sharing: Option<Vec<Shared>>,
    /// Without that, sources may share more than is found.
    pub tells_sources_apart: bool,
    /// Likewise without this: no source's writes are coarse beside another's writes.
    pub resolves_writes: bool,
    /// Unknown where sources and destinations are not the same nodes, windows overlap, or counts
    /// are coarse.
    pub placement: Option<Placement>,
}

/// The accesses of each source, by the number that reports show, to each destination.
pub(crate) struct Matrix {
    pub pairs: BTreeMap<(u64, u64), u64>,
    /// The accesses that are in no pair, since their destination is not known.
    unplaced: u64,
}

/// What the insights need of a range. Millions of these sort much faster than references do.
struct Use {
    dst: u16,
    address: ByteAddress,
    src: u16,
    count: u64,
    /// A lock changes memory, so it counts as a write.
    writes: u64,
}

fn hex<S: serde::Serializer>(address: &ByteAddress, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(address)
}

impl Use {
    fn of(&Range { dst, address, src, count, writes, locks, .. }: &Range) -> Self {
        Self { dst, address, src, count, writes: writes + locks }
    }
}

impl Insights {
    pub fn of(report: &Report) -> Self {
        let mut pairs = FxHashMap::<_, u64>::default();
        for range in &report.ranges {
            let pair = (report.source_number(range.src), range.dst.into());
            *pairs.entry(pair).or_default() += range.count;
        }
        let mut unplaced = 0;
        for coarse in &report.coarse {
            let pair = coarse.place.map(|it| (report.source_number(coarse.src), it.dst.into()));
            *pair.map_or(&mut unplaced, |pair| pairs.entry(pair).or_default()) +=
                coarse.usage.count();
        }
        let matrix = Matrix { pairs: pairs.into_iter().collect(), unplaced };
        let writes = |usage: &Usage| usage.count() > usage.count_of(Kind::Read);
        let writers = report.sources.iter().filter(|source| writes(&source.usage)).count();
        let settings = report.plan.settings();
        let is_aligned = settings.window == Window::Aligned;
        // One source shares with nobody, and that is the usual case: spare it the sort.
        let mut by_place: Vec<Use> = match matrix.has_traffic_to_compare() {
            true => report.ranges.iter().map(Use::of).collect(),
            false => Vec::new(),
        };
        by_place.sort_unstable_by_key(|range| (range.dst, range.address, range.src));
        let is_renumbered = report.facts.threads.iter().zip(0..).any(|(&shown, id)| shown != id);
        let has_nodes = !is_renumbered && matrix.is_between_nodes();
        let has_ids = !report.facts.threads.is_empty()
            || report.facts.names.len() > 1
            || report.sources.iter().any(|it| it.src != 0);
        Self {
            resolves_writes: writers < 2 || !report.coarse.iter().any(|it| writes(&it.usage)),
            tells_sources_apart: report.facts.tells_sources_apart.unwrap_or(has_ids),
            sharing: (is_aligned && settings.split).then(|| sharing::find(report, &by_place)),
            placement: (is_aligned && has_nodes && report.coarse.is_empty())
                .then(|| Placement::advise(&by_place, report.plan.granularity().0)),
            matrix,
        }
    }
}

impl Matrix {
    pub fn has_traffic_to_compare(&self) -> bool {
        self.pairs.len() > 1
    }

    /// Ids that are missing or merged are all 0. And without a local access, either the two ids
    /// number different things or the monitor cannot see what a move would make remote.
    fn is_between_nodes(&self) -> bool {
        self.pairs.keys().any(|&(src, _)| src != 0)
            && self.pairs.keys().any(|&(_, dst)| dst != 0)
            && self.pairs.keys().any(|&(src, dst)| src == dst)
    }

    /// What a title must add.
    pub fn gap(&self) -> String {
        match self.unplaced {
            0 => String::new(),
            unplaced => format!(", without {unplaced} to an unknown destination"),
        }
    }

    pub fn count(&self, src: u64, dst: u64) -> u64 {
        self.pairs.get(&(src, dst)).copied().unwrap_or(0)
    }

    /// The `most` busiest sources and destinations by rising id, and whether that is all of them.
    pub fn busiest(&self, most: usize) -> (Vec<u64>, Vec<u64>, bool) {
        let axis = |id_of: fn(&(u64, u64)) -> u64| {
            let mut sums = BTreeMap::<u64, u64>::new();
            for (pair, count) in &self.pairs {
                *sums.entry(id_of(pair)).or_default() += count;
            }
            let mut ids: Vec<u64> = sums.keys().copied().collect();
            ids.sort_by_key(|id| std::cmp::Reverse(sums[id]));
            ids.truncate(most);
            ids.sort_unstable();
            (ids, sums.len() <= most)
        };
        let ((sources, all_sources), (destinations, all_destinations)) =
            (axis(|pair| pair.0), axis(|pair| pair.1));
        (sources, destinations, all_sources && all_destinations)
    }
}
