//! What the ranges say together: who talks to whom, what is shared, and what should move.

mod placement;
mod sharing;

use std::collections::BTreeMap;

use hsc_host::{ByteAddress, Kind, Window};
use rustc_hash::FxHashMap;

pub(crate) use placement::{Move, Placement};
pub(crate) use sharing::Shared;
pub use sharing::{LONGEST_LINE, contention};

use crate::{Range, Report, Source};

pub(crate) struct Insights {
    pub matrix: Matrix,
    /// Unknown behind caches, where writes were not counted apart, or where windows overlap.
    pub sharing: Option<Vec<Shared>>,
    /// Why sources may share more than is found.
    pub blind: Option<Blind>,
    /// Unknown where sources and destinations are not the same nodes, windows overlap, or counts
    /// are coarse.
    pub placement: Option<Placement>,
}

#[derive(Clone, Copy)]
pub(crate) enum Blind {
    Merged,
    Cached,
    Unsplit,
    Anchored,
    Coarse,
    Missing,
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
    reads: u64,
    /// A lock changes memory, so it counts as a write.
    writes: u64,
}

fn hex<S: serde::Serializer>(address: &ByteAddress, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(address)
}

impl Use {
    fn of(&Range { dst, address, src, count, reads, writes, locks, .. }: &Range) -> Self {
        Self { dst, address, src, count, reads, writes: writes + locks }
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
        let can_share = is_aligned && settings.split && report.cache.is_none();
        Self {
            blind: Blind::of(report),
            sharing: can_share.then(|| sharing::find(report, &by_place)),
            placement: (is_aligned && has_nodes && report.coarse.is_empty())
                .then(|| Placement::advise(&by_place, report.plan.granularity().0)),
            matrix,
        }
    }
}

impl Blind {
    fn of(report: &Report) -> Option<Self> {
        let Report { facts, sources, .. } = report;
        let has_ids = !facts.threads.is_empty()
            || facts.names.len() > 1
            || sources.iter().any(|source| source.src != 0);
        let may_write = |it: &Source| it.usage.count() > it.usage.count_of(Kind::Read);
        let may_share = sources.len() > 1 && sources.iter().any(may_write);
        let has_unknown = sources.iter().any(|it| it.usage.count_of(Kind::Unknown) > 0);
        let causes = [
            (!facts.tells_sources_apart.unwrap_or(has_ids), Self::Merged),
            (report.cache.is_some(), Self::Cached),
            (!report.plan.settings().split || (may_share && has_unknown), Self::Unsplit),
            (report.plan.settings().window != Window::Aligned, Self::Anchored),
            (may_share && !report.coarse.is_empty(), Self::Coarse),
            (!report.has_exact_sources(), Self::Missing),
        ];
        causes.into_iter().find_map(|(applies, cause)| applies.then_some(cause))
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
