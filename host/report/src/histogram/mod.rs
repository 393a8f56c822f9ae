//! Sums records into ranges.

mod coarse;
mod counts;
mod index;
mod meters;
mod parts;
mod ranking;

use hsc_host::{
    ByteAddress, DynamicRecord, MapRecord, Mark, Place, Record, RecordSink, SinkError, Window,
};
use hsc_regmap::reg::STAT_ENTRIES;
use rustc_hash::FxHashMap;

pub use self::coarse::Coarse;
pub(crate) use self::coarse::{Area, Bounds};
pub(crate) use self::counts::{Counts, Key};
use self::index::LOOKED_AHEAD;
pub(crate) use self::parts::Parts;
pub use self::parts::Source;
pub(crate) use self::ranking::{MANY, Ranking};
use crate::{Plan, Usage};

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

#[derive(Debug, thiserror::Error)]
#[error("the records hold more events than a report can number")]
struct TooManyEvents;

/// The sum of a run's records. Its memory grows with the number of distinct ranges alone.
///
/// Anchored windows can overlap, so only those with the same base are summed.
#[derive(Clone, Debug)]
pub struct Histogram {
    bytes: u64,
    address_mask: u64,
    counts: Counts,
    coarse: FxHashMap<Area, Usage>,
    /// The events in FRL_map's records, whose counts are wide enough to overflow a sum.
    mapped: u64,
    static_lost: u64,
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
            coarse: FxHashMap::default(),
            mapped: 0,
            static_lost: 0,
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
        self.counts.entries().next().is_some() || self.has_coarse()
    }

    pub(crate) fn has_coarse(&self) -> bool {
        !self.coarse.is_empty()
    }

    pub(crate) fn mapped(&self) -> u64 {
        self.mapped
    }

    pub(crate) fn static_lost(&self) -> u64 {
        self.static_lost
    }

    /// The sum of the static counters whose bits are set.
    pub(crate) fn static_sum(&self, parts: u64) -> u64 {
        let chosen = (0..STAT_ENTRIES).filter(|index| parts >> index & 1 == 1);
        chosen.map(|index| self.static_counts[index]).sum()
    }

    /// An empty one of the same plan and limit.
    pub(crate) fn emptied(&self) -> Self {
        let counts = Counts::new(self.counts.limit);
        let (coarse, mapped, static_lost, records) = Default::default();
        let static_counts = [0; STAT_ENTRIES];
        Self { counts, coarse, mapped, static_lost, static_counts, records, ..*self }
    }

    /// The fine ranges and the coarse ones. An anchored window's size is rounded down.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (Area, Usage)> {
        let fine = self.counts.usages().map(|(key, usage)| (key.area(self.bytes), usage));
        fine.chain(self.coarse.iter().map(|(&area, &usage)| (area, usage)))
    }

    /// Removes what an area has, and gives it.
    pub(crate) fn take(&mut self, area: Area) -> Usage {
        match self.fine_key(area) {
            Some(key) => self.counts.take(key),
            None => self.coarse.remove(&area).unwrap_or_default(),
        }
    }

    /// Adds to an area, and not to [`records`](Self::records).
    pub(crate) fn add(&mut self, area: Area, usage: &Usage) -> Result<(), TooManyRanges> {
        if let Some(key) = self.fine_key(area) {
            return self.counts.add(key, usage);
        }
        let area = (area.0, area.1.and_then(|place| coarse::widened(place, place.bytes_log2)));
        if self.coarse.len() >= self.counts.limit && !self.coarse.contains_key(&area) {
            return Err(TooManyRanges(self.coarse.len()));
        }
        self.coarse.entry(area).or_default().add(usage);
        Ok(())
    }

    #[inline]
    fn fine_key(&self, (src, place): Area) -> Option<Key> {
        let Place { dst, base, .. } =
            place.filter(|it| u32::from(it.bytes_log2) <= self.bytes.ilog2())?;
        Some(Key { address: ByteAddress::new(base.to_bytes().get() & self.address_mask), src, dst })
    }

    fn meter(&mut self, records: &[MapRecord]) -> Result<(), TooManyRanges> {
        for records in records.chunks(LOOKED_AHEAD) {
            let keys = records.iter().filter_map(|it| self.fine_key((it.src, it.place)));
            let mut guesses = self.counts.look_ahead_to_meter(keys).into_iter();
            for record in records {
                if let Some(key) = self.fine_key((record.src, record.place)) {
                    let guess = guesses.next().unwrap_or(usize::MAX);
                    self.counts.meter(key, guess, record.kind, &record.tally)?;
                }
            }
        }
        Ok(())
    }

    /// The number of records that it has taken.
    pub fn records(&self) -> u64 {
        self.records
    }

    /// Every range of the plan's granularity, by falling count, then address, source and destination.
    pub fn into_ranges(self) -> Vec<Range> {
        self.counts.rank(self.bytes).0.unpack()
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

    fn accept_map(&mut self, records: &[MapRecord]) -> Result<(), SinkError> {
        self.records += records.len() as u64;
        for record in records.iter().filter(|record| record.tally.count > 0) {
            // The other half is left for FRL_dyn's records.
            let mapped =
                self.mapped.checked_add(record.tally.count).filter(|&it| it <= u64::MAX / 2);
            self.mapped = mapped.ok_or_else(|| SinkError::new(TooManyEvents))?;
            let mut usage = Usage::default();
            usage.add_record(record.kind, &record.tally);
            self.add((record.src, record.place), &usage).map_err(SinkError::new)?;
        }
        Ok(())
    }

    fn mark(&mut self, mark: Mark<'_>) -> Result<(), SinkError> {
        match mark {
            Mark::Metered(records) => self.meter(records).map_err(SinkError::new)?,
            Mark::StaticLost(events) => self.static_lost = events,
            _ => {}
        }
        Ok(())
    }
}
