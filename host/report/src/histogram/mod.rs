//! Sums records into ranges.

mod counts;

use std::cmp::Reverse;

use hsc_host::{ByteAddress, DynamicRecord, Kind, Record, RecordSink, SinkError, Window};
use hsc_regmap::reg::STAT_ENTRIES;

use self::counts::{Counts, LOOKED_AHEAD};
pub(crate) use self::counts::{Key, Numbers, RECORDS, count_of};
use crate::Plan;

/// How often one source touched one range of one destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Range {
    /// Who made the accesses.
    pub src: u16,
    /// Whose memory they went to.
    pub dst: u16,
    /// The first byte.
    pub address: ByteAddress,
    /// The size.
    pub bytes: u64,
    /// All accesses.
    pub count: u64,
    /// Those known to be reads or fetches.
    pub reads: u64,
    /// Those known to be writes or moves.
    pub writes: u64,
    /// Those known to be locks.
    pub locks: u64,
    /// The records that it made. Many for its count mean that it kept losing its entry.
    pub records: u64,
}

/// A histogram reached its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "more than {0} distinct ranges: count with a larger --granularity, or raise --max-ranges if \
     there is memory for more"
)]
pub struct TooManyRanges(usize);

/// The sum of a run's records. Its memory grows with the number of distinct ranges alone.
///
/// Anchored windows can overlap, so only those with the same base are summed.
#[derive(Clone, Debug)]
pub struct Histogram {
    bytes: u64,
    address_mask: u64,
    counts: Counts,
    static_counts: [u64; STAT_ENTRIES],
    records: u64,
}

impl Histogram {
    /// The limit on distinct ranges, unless another is given.
    pub const MAX_RANGES: usize = 1 << 24;

    /// An empty histogram for records that were counted under this plan.
    pub fn new(plan: &Plan) -> Self {
        let bytes = plan.granularity().0;
        let address_mask = match plan.settings().window {
            Window::Aligned => !(bytes - 1),
            Window::Anchored => u64::MAX,
        };
        Self {
            bytes,
            address_mask,
            counts: Counts::new(Self::MAX_RANGES),
            static_counts: [0; STAT_ENTRIES],
            records: 0,
        }
    }

    /// Refuses more distinct ranges than this.
    #[must_use]
    pub fn with_limit(mut self, limit: usize) -> Self {
        self.counts.limit = limit;
        self
    }

    pub(crate) fn has_ranges(&self) -> bool {
        !self.counts.is_empty()
    }

    /// The sum of the static counters whose bits are set.
    pub(crate) fn static_sum(&self, parts: u64) -> u64 {
        let chosen = (0..STAT_ENTRIES).filter(|index| parts >> index & 1 == 1);
        chosen.map(|index| self.static_counts[index]).sum()
    }

    /// An empty one of the same plan and limit.
    pub(crate) fn emptied(&self) -> Self {
        let counts = Counts::new(self.counts.limit);
        Self { counts, static_counts: [0; STAT_ENTRIES], records: 0, ..*self }
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (Key, Numbers)> {
        self.counts.entries()
    }

    pub(crate) fn get(&self, key: Key) -> Numbers {
        self.counts.get(key)
    }

    /// Adds to a range, and not to [`records`](Self::records).
    pub(crate) fn add(&mut self, key: Key, numbers: Numbers) -> Result<(), TooManyRanges> {
        self.counts.add(key, numbers)
    }

    /// The number of records that it has taken.
    pub fn records(&self) -> u64 {
        self.records
    }

    /// Every range, by falling count, then address, source and destination.
    pub fn into_ranges(self) -> Vec<Range> {
        let range = |(Key { address, src, dst }, numbers): (Key, Numbers)| Range {
            src,
            dst,
            address,
            bytes: self.bytes,
            count: count_of(numbers),
            reads: numbers[Kind::Read as usize],
            writes: numbers[Kind::Write as usize],
            locks: numbers[Kind::Lock as usize],
            records: numbers[RECORDS],
        };
        let mut ranges: Vec<Range> = self.entries().map(range).collect();
        ranges.sort_unstable_by_key(|range| {
            (Reverse(range.count), range.address, range.src, range.dst)
        });
        ranges
    }
}

impl RecordSink for Histogram {
    fn accept(&mut self, records: &[Record]) -> Result<(), SinkError> {
        self.records += records.len() as u64;
        let key = |&DynamicRecord { src, dst, base, .. }| Key {
            address: ByteAddress::new(base.to_bytes().get() & self.address_mask),
            src,
            dst,
        };
        for records in records.chunks(LOOKED_AHEAD) {
            let dynamic = || records.iter().filter_map(Record::as_dynamic);
            let guesses = self.counts.look_ahead(dynamic().map(key));
            for (record, &guess) in dynamic().zip(&guesses) {
                let counted = self.counts.count(key(record), guess, record.kind, record.count);
                counted.map_err(SinkError::new)?;
            }
        }
        for record in records.iter().filter_map(Record::as_static) {
            self.static_counts[record.counter.get()] += u64::from(record.count);
        }
        Ok(())
    }
}
