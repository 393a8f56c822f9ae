//! Sums records into ranges.

use std::cmp::Reverse;

use hsc_host::{ByteAddress, Kind, Record, RecordSink, SinkError, Window};
use rustc_hash::FxHashMap;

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
}

/// The sum of a run's records. Its memory grows with the number of distinct ranges alone.
///
/// Anchored windows can overlap, so only those with the same base are summed.
#[derive(Clone, Debug)]
pub struct Histogram {
    bytes: u64,
    address_mask: u64,
    /// For each address, source and destination, the count of each [`Kind`].
    counts: FxHashMap<(ByteAddress, u16, u16), [u64; 4]>,
    records: u64,
}

impl Histogram {
    /// An empty histogram for records that were counted under this plan.
    pub fn new(plan: &Plan) -> Self {
        let bytes = plan.granularity().0;
        let address_mask = match plan.settings().window {
            Window::Aligned => !(bytes - 1),
            Window::Anchored => u64::MAX,
        };
        Self { bytes, address_mask, counts: FxHashMap::default(), records: 0 }
    }

    /// The number of records that it has taken.
    pub fn records(&self) -> u64 {
        self.records
    }

    /// Every range, by falling count, then address, source and destination.
    pub fn into_ranges(self) -> Vec<Range> {
        let range = |((address, src, dst), counts): (_, [u64; 4])| Range {
            src,
            dst,
            address,
            bytes: self.bytes,
            count: counts.iter().sum(),
            reads: counts[Kind::Read as usize],
            writes: counts[Kind::Write as usize],
            locks: counts[Kind::Lock as usize],
        };
        let mut ranges: Vec<Range> = self.counts.into_iter().map(range).collect();
        ranges.sort_unstable_by_key(|range| {
            (Reverse(range.count), range.address, range.src, range.dst)
        });
        ranges
    }
}

impl RecordSink for Histogram {
    fn accept(&mut self, records: &[Record]) -> Result<(), SinkError> {
        self.records += records.len() as u64;
        for record in records.iter().filter_map(Record::as_dynamic) {
            let address = ByteAddress::new(record.base.to_bytes().get() & self.address_mask);
            let counts = self.counts.entry((address, record.src, record.dst)).or_default();
            counts[record.kind as usize] += u64::from(record.count);
        }
        Ok(())
    }
}
