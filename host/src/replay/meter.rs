//! Sums bytes and latency beside FRL_dyn, which only counts.

use hsc_regmap::Metrics;

use crate::lru::Owner;
use crate::{
    Costs, Event, Kinds, Latency, MapRecord, Mark, Place, Reason, RecordSink, Settings, SinkError,
    Tally, WordAddress,
};

/// The slots fill half a megabyte, of which a trace touches only as many as it has ranges.
const SLOT_BITS: u32 = 14;
const SLOTS: usize = 1 << SLOT_BITS;
/// The sums that go to the sink at once.
const PARCEL: usize = 1024;
/// No range starts at this word, so that a free slot matches no event.
const NO_BASE: u64 = u64::MAX;

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Slot {
    owner: Owner,
    base: u64,
    count: u64,
    bytes: u64,
}

/// A direct-mapped cache of sums. What a new key displaces goes out as [`Mark::Metered`].
pub(super) struct Meter {
    kinds: Kinds,
    bytes_log2: u8,
    metrics: Metrics,
    slots: Box<[Slot; SLOTS]>,
    /// One for each slot, or none without latency.
    latencies: Vec<Latency>,
    /// The slots that are not free, so that a short epoch need not look at all.
    used: Vec<usize>,
    spilled: Vec<MapRecord>,
}

impl Meter {
    /// A meter for FRL_dyn's aligned ranges, unless `metrics` leaves it nothing to sum.
    pub fn new(settings: Settings, metrics: Metrics) -> Option<Self> {
        let free = Slot { owner: Owner::default(), base: NO_BASE, count: 0, bytes: 0 };
        Some(Self {
            slots: metrics.has_bytes().then(|| vec![free; SLOTS])?.try_into().ok()?,
            kinds: Kinds::new(settings),
            bytes_log2: settings.range_bytes().ilog2() as u8,
            metrics,
            latencies: vec![Latency::default(); if metrics.has_latency() { SLOTS } else { 0 }],
            used: Vec::new(),
            spilled: Vec::new(),
        })
    }

    /// Adds events that FRL_dyn has taken. Those without bytes are left out, and a sum that lacks
    /// a timing that the source should have given has no latency.
    pub fn add(
        &mut self,
        events: &[Event],
        costs: Costs<'_>,
        sink: &mut dyn RecordSink,
    ) -> Result<(), SinkError> {
        if self.metrics.has_latency() && costs.timings.len() < events.len() {
            self.flush(sink)?;
            self.metrics = Metrics::Bytes;
        }
        match self.metrics.has_latency() {
            true => self.add_as::<true>(events, costs),
            false => self.add_as::<false>(events, costs),
        }
        if self.spilled.len() < PARCEL { Ok(()) } else { self.send(sink) }
    }

    /// Gives the sink every sum.
    pub fn flush(&mut self, sink: &mut dyn RecordSink) -> Result<(), SinkError> {
        while let Some(index) = self.used.pop() {
            self.spill(index, Reason::Flushed);
        }
        self.send(sink)
    }

    #[inline(always)]
    fn add_as<const TIMED: bool>(&mut self, events: &[Event], costs: Costs<'_>) {
        let base_mask = !((1 << self.bytes_log2) / WordAddress::BYTES - 1);
        for (position, (event, &bytes)) in events.iter().zip(costs.bytes).enumerate() {
            let Some(kind) = self.kinds.of(event.transaction) else { continue };
            let (owner, base) =
                (Owner::new(event.src, event.dst, kind), event.address.get() & base_mask);
            let index = owner.hash(base, SLOT_BITS) % SLOTS;
            if self.slots[index].base != base || self.slots[index].owner != owner {
                self.claim(index, owner, base);
            }
            let slot = &mut self.slots[index];
            slot.count += 1;
            slot.bytes = slot.bytes.saturating_add(bytes.into());
            if TIMED && let Some(one) = Tally::one(costs.get(position), Metrics::Latency).latency {
                self.latencies[index].add(&one);
            }
        }
    }

    #[inline(never)]
    fn claim(&mut self, index: usize, owner: Owner, base: u64) {
        match self.slots[index].base {
            NO_BASE => self.used.push(index),
            _ => self.spill(index, Reason::Evicted),
        }
        self.slots[index] = Slot { owner, base, count: 0, bytes: 0 };
    }

    fn spill(&mut self, index: usize, reason: Reason) {
        let Slot { owner, base, count, bytes } = self.slots[index];
        self.slots[index].base = NO_BASE;
        let latency =
            self.metrics.has_latency().then(|| std::mem::take(&mut self.latencies[index]));
        let (src, dst, kind) = owner.parts();
        let place = Place::new(dst, WordAddress::new(base), self.bytes_log2);
        let tally = Tally::new(count, Some(bytes), latency);
        self.spilled.push(MapRecord::new(src, kind, Some(place), tally, reason));
    }

    fn send(&mut self, sink: &mut dyn RecordSink) -> Result<(), SinkError> {
        if !self.spilled.is_empty() {
            sink.mark(Mark::Metered(&self.spilled))?;
            self.spilled.clear();
        }
        Ok(())
    }
}
