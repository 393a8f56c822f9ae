//! The ranges in a report's order, in half the memory of [`Range`]s.

use std::cmp::Reverse;

use hsc_host::{ByteAddress, Kind};
use rayon::prelude::*;

use super::counts::{Numbers, RECORDS, count_of};
use super::{Key, Range};

/// Fewer ranges are not worth starting threads for.
pub(crate) const MANY: usize = 1 << 15;

/// By falling count, then address, source and destination.
#[derive(Clone, Debug)]
pub(crate) struct Ranking {
    bytes: u64,
    /// The ranges down to the last whose numbers fit no row. Seldom there are any.
    large: Vec<Range>,
    rows: Vec<Row>,
}

/// As large as a slot of the counts, whose memory it takes over.
#[derive(Clone, Copy, Debug)]
struct Row {
    /// The count's complement, the address, the source and the destination.
    order: u128,
    /// The reads, writes, locks and records.
    numbers: [u32; 4],
}

impl Range {
    /// What a report sorts it by, if its source is shown as this number.
    pub(crate) fn rank(&self, source: u64) -> impl Ord + use<> {
        (Reverse(self.count), self.address, source, self.dst)
    }
}

impl Row {
    #[inline]
    fn new(range: &Range) -> Option<Self> {
        let Range { src, dst, address, count, reads, writes, locks, records, .. } = *range;
        // The count is at least each of its parts.
        let count = u32::try_from(count).ok().filter(|_| records <= u32::MAX.into())?;
        let ids = u128::from(src) << 16 | u128::from(dst);
        Some(Self {
            order: u128::from(!count) << 96 | u128::from(address.get()) << 32 | ids,
            numbers: [reads, writes, locks, records].map(|number| number as u32),
        })
    }

    #[inline]
    fn range(&self, bytes: u64) -> Range {
        let [reads, writes, locks, records] = self.numbers.map(u64::from);
        let (src, dst) = ((self.order >> 16) as u16, self.order as u16);
        let address = ByteAddress::new((self.order >> 32) as u64);
        let count = (!self.order >> 96) as u64;
        Range { src, dst, address, bytes, count, reads, writes, locks, records }
    }
}

impl Ranking {
    pub(super) fn new(entries: impl Iterator<Item = (Key, Numbers)>, bytes: u64) -> Self {
        let mut large = Vec::new();
        let row = |(Key { address, src, dst }, numbers): (Key, Numbers)| {
            let [reads, writes, locks] =
                [Kind::Read, Kind::Write, Kind::Lock].map(|kind| numbers[kind as usize]);
            let (count, records) = (count_of(numbers), numbers[RECORDS]);
            let range = Range { src, dst, address, bytes, count, reads, writes, locks, records };
            Row::new(&range).or_else(|| {
                large.push(range);
                None
            })
        };
        let mut rows: Vec<_> = entries.filter_map(row).collect();
        sort(&mut rows);
        if let Some(least) = large.iter().map(|range| range.count).min() {
            let among_them = rows.partition_point(|row| row.range(bytes).count >= least);
            large.extend(rows.drain(..among_them).map(|row| row.range(bytes)));
            large.sort_unstable_by_key(|range| range.rank(range.src.into()));
        }
        Self { bytes, large, rows }
    }

    /// Orders the sources of one address and count by these numbers, and not by their ids.
    pub fn order_sources_by(&mut self, number: impl Fn(u16) -> u64) {
        let (bytes, order) = (self.bytes, |range: &Range| range.rank(number(range.src)));
        self.large.sort_unstable_by_key(order);
        for ties in self.rows.chunk_by_mut(|one, next| one.order >> 32 == next.order >> 32) {
            ties.sort_unstable_by_key(|row| order(&row.range(bytes)));
        }
    }

    pub fn len(&self) -> usize {
        self.large.len() + self.rows.len()
    }

    #[inline]
    pub fn get(&self, rank: usize) -> Range {
        let packed = || self.rows[rank - self.large.len()].range(self.bytes);
        self.large.get(rank).copied().unwrap_or_else(packed)
    }

    pub fn iter(&self) -> impl Iterator<Item = Range> {
        (0..self.len()).map(|rank| self.get(rank))
    }

    pub fn unpack(self) -> Vec<Range> {
        match self.len() {
            ..MANY => self.iter().collect(),
            all => (0..all).into_par_iter().map(|rank| self.get(rank)).collect(),
        }
    }
}

/// Halves the rows until each core has a part. The standard sort is much faster than rayon's own.
fn sort(rows: &mut [Row]) {
    fn in_parts(rows: &mut [Row], parts: usize) {
        if parts < 2 || rows.len() < MANY {
            return rows.sort_unstable_by_key(|row| row.order);
        }
        let (first, _, second) = rows.select_nth_unstable_by_key(rows.len() / 2, |row| row.order);
        rayon::join(|| in_parts(first, parts.div_ceil(2)), || in_parts(second, parts.div_ceil(2)));
    }
    in_parts(rows, if rows.len() < MANY { 1 } else { rayon::current_num_threads() });
}
