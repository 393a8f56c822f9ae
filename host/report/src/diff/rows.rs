//! Pairs the ranges, the coarse counts and the sources of two reports.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hsc_host::{ByteAddress, Kind, Place};
use rustc_hash::FxHashMap;

use super::{Change, Diff, Numbering};
use crate::{Range, Report, Usage};

/// A range that differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RangeChange {
    /// Who made the accesses, [as reports show it](Report::source_number). A named source has its
    /// number in the first report.
    pub src: u64,
    /// Whose memory they went to.
    pub dst: u16,
    /// The first byte.
    pub address: ByteAddress,
    /// All accesses.
    pub count: Change,
    /// Those known to be reads or fetches.
    pub reads: Change,
    /// Those known to be writes or moves.
    pub writes: Change,
    /// The records that it made.
    pub records: Change,
    /// Its index among the ranges of each report.
    rows: [Option<u32>; 2],
}

/// The accesses before and after.
pub(crate) type Sides = [Usage; 2];

/// Of the count, the reads, the writes and the records.
pub(crate) fn changes(sides: &Sides) -> [Change; 4] {
    let numbers =
        sides.map(|it| [it.count(), it.count_of(Kind::Read), it.count_of(Kind::Write), it.records]);
    std::array::from_fn(|field| Change::from_sides(numbers.map(|side| side[field])))
}

/// How much it changed: in count and records, then in bytes, then in latency. A metric that one
/// side does not know has not changed.
pub(super) fn size(sides: &Sides) -> [u64; 4] {
    let [count, reads, writes, records] = changes(sides);
    let kinds = || sides[0].kinds.iter().zip(&sides[1].kinds);
    let bytes = kinds().filter_map(|(old, new)| Some(old.bytes?.abs_diff(new.bytes?)));
    let latencies = kinds().filter_map(|(old, new)| old.latency.zip(new.latency));
    let clocks = latencies.map(|(old, new)| old.sum.abs_diff(new.sum).max((old != new).into()));
    let (bytes, clocks) = (bytes.fold(0, u64::saturating_add), clocks.fold(0, u64::saturating_add));
    [count.size().saturating_add(records.size()), bytes, clocks, reads.size().max(writes.size())]
}

/// Joins the rows of two reports by their keys, the greatest change first.
pub(super) fn paired<K: Ord, Rows: IntoIterator<Item = (K, Usage)>>(
    reports: [&Report; 2],
    rows: [Rows; 2],
) -> Vec<(K, Sides)> {
    let mut pairs = BTreeMap::<K, [Option<Usage>; 2]>::new();
    for (side, rows) in rows.into_iter().enumerate() {
        for (key, usage) in rows {
            pairs.entry(key).or_default()[side].get_or_insert_default().add(&usage);
        }
    }
    let mut pairs = Vec::from_iter(pairs.into_iter().map(|(key, it)| (key, filled(reports, it))));
    pairs.sort_by_cached_key(|(_, sides)| Reverse(size(sides)));
    pairs
}

fn filled(reports: [&Report; 2], sides: [Option<Usage>; 2]) -> Sides {
    [0, 1].map(|side| sides[side].unwrap_or_else(|| Usage::none(reports[side].metrics())))
}

fn sides_of(reports: [&Report; 2], rows: [Option<u32>; 2]) -> Sides {
    let usage =
        |side: usize| Some(reports[side].usage(&reports[side].ranges[rows[side]? as usize]));
    filled(reports, [0, 1].map(usage))
}

pub(super) fn changed_ranges(reports: [&Report; 2], numbering: &Numbering) -> Vec<RangeChange> {
    let mut pairs: FxHashMap<_, [Option<u32>; 2]> = FxHashMap::default();
    for (side, report) in reports.iter().enumerate() {
        for (&Range { address, src, dst, .. }, row) in report.ranges.iter().zip(0..) {
            let src = numbering.number(reports, side, src);
            pairs.entry((address, src, dst)).or_default()[side] = Some(row);
        }
    }
    let change = |((address, src, dst), rows)| {
        let sides = sides_of(reports, rows);
        let ([count, reads, writes, records], size @ [most, bytes, clocks, _]) =
            (changes(&sides), size(&sides));
        let change = RangeChange { src, dst, address, count, reads, writes, records, rows };
        (size != [0; 4]).then_some(([most, bytes, clocks], change))
    };
    let mut changes: Vec<_> = pairs.into_iter().filter_map(change).collect();
    changes.sort_unstable_by_key(|(size, it)| (Reverse(*size), it.address, it.src, it.dst));
    changes.into_iter().map(|(_, change)| change).collect()
}

impl Diff<'_> {
    /// The accesses of one of its ranges before and after, with their bytes and latencies.
    pub fn usage(&self, range: &RangeChange) -> [Usage; 2] {
        sides_of(self.reports(), range.rows)
    }

    /// The upper bounds of a range before and after, if both reports have one.
    pub fn at_most(&self, range: &RangeChange) -> Option<Change> {
        let bound = |side: usize, count| {
            let report = self.reports()[side];
            let is_shown = |src: &u16| self.number(side, *src) == range.src;
            let src = report.sources.iter().map(|it| it.src).find(is_shown);
            let bytes_log2 = report.plan.granularity().0.ilog2() as u8;
            let place = Place::new(range.dst, range.address.to_word(), bytes_log2);
            report.bound(src.map(|src| (src, Some(place))), count)
        };
        let before = bound(0, range.count.before)?;
        Some(Change { before, after: bound(1, range.count.after)? })
    }

    /// Every source, by the number that reports show.
    pub(crate) fn sources(&self) -> Vec<(u64, Sides)> {
        let rows = [0, 1].map(|side| {
            let sources = self.reports()[side].listed_sources().into_iter();
            sources.map(move |it| (self.number(side, it.src), it.usage))
        });
        paired(self.reports(), rows)
    }

    /// The coarse counts that differ.
    pub(crate) fn coarse(&self) -> Vec<((u64, Option<Place>), Sides)> {
        let rows = [0, 1].map(|side| {
            let coarse = self.reports()[side].coarse.iter();
            coarse.map(move |it| ((self.number(side, it.src), it.place), it.usage))
        });
        let mut pairs = paired(self.reports(), rows);
        pairs.retain(|(_, sides)| size(sides) != [0; 4]);
        pairs
    }
}
