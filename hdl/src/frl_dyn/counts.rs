//! The counts, and the records that they become.

use hsc_regmap::code::reason;
use rust_hdl::prelude::*;

use super::brink::WARNING_COUNT;
use super::slots::Action;
use super::store::{Store, Writes};
use crate::parts::{Encoder, Fifo, Parameter};
use crate::record::{COUNT_BITS, Key, Record, RecordOutput};
use crate::{bundle, constants};

/// The queue holds this many records, and `room` falls when it is half full. The other half takes
/// what is on its way, at most seven records, so no stage ever has to stall.
const QUEUE_DEPTH: usize = 16;

constants! {
    struct Limits {
        crowded: 16 = QUEUE_DEPTH as u16 / 2,
        warning: 16 = WARNING_COUNT,
        overflow: 16 = u16::MAX,
    }
}

constants! {
    struct Reasons {
        evicted: 2 = reason::EVICTED,
        overflow: 2 = reason::OVERFLOW,
        flushed: 2 = reason::FLUSHED,
    }
}

bundle! {
    struct Job<I, A> {
        action: Action,
        slot: Bits<5>,
        key: Key<I, A>,
    }
}

/// Carries out one action a clock in three stages: read, count, write.
///
/// Keys and counts are in RAM, so an eviction needs no wide multiplexer. A hit may find its count
/// still on the way to the RAM and takes it from there. A record never does: an evicted slot was
/// last counted at least fifteen events ago, and a sweep starts only when this block is idle.
#[derive(LogicBlock, Settle, Default)]
pub struct Counts<const I: usize, const A: usize, const N: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub action: Signal<In, Action>,
    pub slot: Signal<In, Bits<N>>,
    /// The key of a fresh entry.
    pub key: Signal<In, Key<I, A>>,
    pub room: Signal<Out, Bit>,
    /// No action and no record is pending.
    pub idle: Signal<Out, Bit>,
    /// The slot whose count has just reached [`WARNING_COUNT`].
    pub warning: Signal<Out, Bits<N>>,
    pub writes: Signal<Out, Writes<I, A>>,
    pub records: RecordOutput<I, A>,

    encoder: Encoder<N>,
    reading: DFF<Job<I, A>>,
    counting: DFF<Job<I, A>>,
    /// The job in `counting` has the slot of the one before it.
    follows_latest: DFF<Bit>,
    /// It has that slot, or that of the job before: the RAM's count is stale.
    overtaken: DFF<Bit>,
    writing: DFF<Bit>,
    written_slot: DFF<Bits<5>>,
    latest: DFF<Bits<COUNT_BITS>>,
    earlier: DFF<Bits<COUNT_BITS>>,
    warned: DFF<Bits<N>>,
    crowded: DFF<Bit>,
    /// A job is in `reading` or `counting`.
    jobs: DFF<Bits<2>>,
    /// A job is in either or in `writing`, or a record is in the queue.
    busy: DFF<Bit>,
    store: Store<I, A>,
    queue: Fifo<Record<I, A>>,
    arriving: Signal<Local, Bit>,
    counts_now: Signal<Local, Bit>,
    will_follow: Signal<Local, Bit>,
    previous: Signal<Local, Bits<COUNT_BITS>>,
    first_slot: Parameter<Bits<N>>,
    nothing: Parameter<Action>,
    limit: Limits,
    reason: Reasons,
}

impl<const I: usize, const A: usize, const N: usize> Counts<I, A, N> {
    pub fn new() -> Self {
        Self {
            store: Store::new(N),
            queue: Fifo::new(QUEUE_DEPTH),
            first_slot: Parameter::new(1_u8),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize, const N: usize> Logic for Counts<I, A, N> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, reading, counting, follows_latest, overtaken, writing);
        dff_setup!(self, clock, written_slot, latest, earlier, warned, crowded, jobs, busy);
        clock!(self, clock, store, queue);

        self.encoder.one_hot.next = self.slot.val();
        self.reading.d.next.action = self.action.val();
        self.reading.d.next.slot = self.encoder.position.val();
        self.reading.d.next.key = self.key.val();

        self.store.slot.next = self.reading.q.val().slot;
        self.counting.d.next = self.reading.q.val();
        self.counts_now.next =
            self.counting.q.val().action.hit || self.counting.q.val().action.fresh;
        self.will_follow.next =
            self.counts_now.val() && self.counting.q.val().slot == self.reading.q.val().slot;
        self.follows_latest.d.next = self.will_follow.val();
        self.overtaken.d.next = self.will_follow.val()
            || (self.writing.q.val() && self.written_slot.q.val() == self.reading.q.val().slot);

        self.previous.next = self.store.count.val();
        if self.overtaken.q.val() {
            self.previous.next = self.earlier.q.val();
            if self.follows_latest.q.val() {
                self.previous.next = self.latest.q.val();
            }
        }
        self.latest.d.next = self.previous.val() + 1;
        if self.counting.q.val().action.fresh {
            self.latest.d.next = 1.into();
        }
        self.earlier.d.next = self.latest.q.val();
        self.writing.d.next = self.counts_now.val();
        self.written_slot.d.next = self.counting.q.val().slot;

        self.writes.next.key_enable = self.counting.q.val().action.fresh;
        self.writes.next.key_slot = self.counting.q.val().slot;
        self.writes.next.key = self.counting.q.val().key;
        self.writes.next.count_enable = self.writing.q.val();
        self.writes.next.count_slot = self.written_slot.q.val();
        self.writes.next.count = self.latest.q.val();
        self.store.writes.next = self.writes.val();

        self.warned.d.next = 0.into();
        if self.writing.q.val() && self.latest.q.val() == self.limit.warning.val() {
            self.warned.d.next = self.first_slot.val() << self.written_slot.q.val();
        }
        self.warning.next = self.warned.q.val();

        self.queue.reset.next = self.reset.val();
        self.queue.push.next = self.counting.q.val().action.evict
            || self.counting.q.val().action.overflow
            || self.counting.q.val().action.flush;
        self.queue.tail.next.key = self.store.key.val();
        self.queue.tail.next.is_static = false;
        self.queue.tail.next.count = self.store.count.val();
        self.queue.tail.next.reason = self.reason.flushed.val();
        if self.counting.q.val().action.overflow {
            self.queue.tail.next.count = self.limit.overflow.val();
            self.queue.tail.next.reason = self.reason.overflow.val();
        } else if self.counting.q.val().action.evict {
            self.queue.tail.next.reason = self.reason.evicted.val();
        }
        self.queue.pop.next = self.records.ready.val();
        self.records.valid.next = self.queue.head_valid.val();
        self.records.record.next = self.queue.head.val();

        self.crowded.d.next = self.queue.level.val() >= self.limit.crowded.val();
        self.room.next = !self.crowded.q.val();
        self.arriving.next =
            self.action.val().hit || self.action.val().fresh || self.action.val().flush;
        self.jobs.d.next = (self.jobs.q.val() << 1).replace_bit(0, self.arriving.val());
        self.busy.d.next = self.arriving.val()
            || self.jobs.q.val().any()
            || (self.queue.level.val() >> 1).any()
            || (self.queue.level.val().get_bit(0)
                && !(self.queue.head_valid.val() && self.records.ready.val()));
        self.idle.next = !self.arriving.val() && !self.busy.q.val();

        if self.reset.val() {
            self.reading.d.next.action = self.nothing.val();
            self.counting.d.next.action = self.nothing.val();
            self.writing.d.next = false;
            self.crowded.d.next = false;
            self.jobs.d.next = 0.into();
            self.busy.d.next = false;
        }
    }
}
