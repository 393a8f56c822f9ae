//! Turns overflows and the host's requests into records.

use hsc_regmap::code::reason;
use rust_hdl::prelude::*;

use super::ENTRIES;
use crate::parts::{Encoder, Fifo, Lowest};
use crate::record::COUNT_BITS;
use crate::{bundle, constants};

const QUEUE_DEPTH: usize = 32;

bundle! {
    /// A swapped-out static counter.
    pub struct StaticRecord {
        count: Bits<COUNT_BITS>,
        reason: Bits<2>,
        counter: Bits<4>,
    }
}

constants! {
    struct Fixed {
        /// More clocks with an overflow than there are counters, so events stall only for a full
        /// ring; and few enough to leave room for the eight events that are on their way.
        crowded: 16 = 20_u8,
        full_count: 16 = u16::MAX,
        overflow: 2 = reason::OVERFLOW,
        flushed: 2 = reason::FLUSHED,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Swap {
    Idle,
    /// Takes the lowest counter that is left.
    Pick,
    /// Makes its record.
    Read,
    /// Waits for the record to be taken.
    Offer,
}

/// Queues each clock's overflows as one mask, so that their order does not depend on
/// back-pressure. An overflowed counter has already gone on from zero: its count is known.
#[derive(LogicBlock, Settle, Default)]
pub struct Swapper {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub overflowed: Signal<In, Bits<ENTRIES>>,
    /// Counters to swap out, once the events that are on their way have been counted.
    pub request: Signal<In, Bits<ENTRIES>>,
    /// An event is on its way to the counters.
    pub moving: Signal<In, Bit>,
    /// No further event may enter.
    pub paused: Signal<Out, Bit>,
    pub idle: Signal<Out, Bit>,
    pub take: Signal<Out, Bits<ENTRIES>>,
    pub taken: Signal<In, Bits<COUNT_BITS>>,
    pub valid: Signal<Out, Bit>,
    pub record: Signal<Out, StaticRecord>,
    pub ready: Signal<In, Bit>,

    queue: Fifo<Bits<ENTRIES>>,
    swap: DFF<Swap>,
    requested: DFF<Bits<ENTRIES>>,
    left: DFF<Bits<ENTRIES>>,
    flushing: DFF<Bit>,
    taking: DFF<Bits<ENTRIES>>,
    made: DFF<StaticRecord>,
    offered: DFF<Bit>,
    pausing: DFF<Bit>,
    next_counter: Lowest<ENTRIES>,
    index: Encoder<ENTRIES>,
    fixed: Fixed,
}

impl Swapper {
    pub fn new() -> Self {
        Self { queue: Fifo::new(QUEUE_DEPTH), ..Self::default() }
    }
}

impl Logic for Swapper {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, swap, requested, left, flushing, taking, made, offered, pausing);
        clock!(self, clock, queue);
        self.queue.reset.next = self.reset.val();
        self.queue.push.next = self.overflowed.val().any();
        self.queue.tail.next = self.overflowed.val();
        self.queue.pop.next = self.swap.q.val() == Swap::Idle;
        self.next_counter.all.next = self.left.q.val();
        self.index.one_hot.next = self.next_counter.first.val();

        self.pausing.d.next = self.request.val().any()
            || self.requested.q.val().any()
            || self.flushing.q.val()
            || self.queue.level.val() >= self.fixed.crowded.val();
        self.paused.next = self.pausing.q.val();
        self.idle.next = self.swap.q.val() == Swap::Idle
            && !self.pausing.q.val()
            && !self.queue.level.val().any();
        self.take.next = self.taking.q.val();
        self.valid.next = self.offered.q.val();
        self.record.next = self.made.q.val();

        self.requested.d.next = self.requested.q.val() | self.request.val();
        self.taking.d.next = 0.into();
        match self.swap.q.val() {
            Swap::Idle => {
                if self.queue.head_valid.val() {
                    self.left.d.next = self.queue.head.val();
                    self.swap.d.next = Swap::Pick;
                } else if self.requested.q.val().any()
                    && !self.moving.val()
                    && !self.queue.level.val().any()
                {
                    self.left.d.next = self.requested.q.val();
                    self.requested.d.next = self.request.val();
                    self.flushing.d.next = true;
                    self.swap.d.next = Swap::Pick;
                }
            }
            Swap::Pick => {
                self.left.d.next = self.left.q.val() & !self.next_counter.first.val();
                self.made.d.next.counter = self.index.position.val().get_bits::<4>(0);
                self.swap.d.next = Swap::Read;
                if self.flushing.q.val() {
                    self.taking.d.next = self.next_counter.first.val();
                }
                if !self.left.q.val().any() {
                    self.flushing.d.next = false;
                    self.swap.d.next = Swap::Idle;
                }
            }
            Swap::Read => {
                self.made.d.next.count = self.fixed.full_count.val();
                self.made.d.next.reason = self.fixed.overflow.val();
                if self.flushing.q.val() {
                    self.made.d.next.count = self.taken.val();
                    self.made.d.next.reason = self.fixed.flushed.val();
                }
                self.swap.d.next = Swap::Offer;
            }
            Swap::Offer => {
                self.offered.d.next = true;
                if !self.made.q.val().count.any() || (self.offered.q.val() && self.ready.val()) {
                    self.offered.d.next = false;
                    self.swap.d.next = Swap::Pick;
                }
            }
        }

        if self.reset.val() {
            self.swap.d.next = Swap::Idle;
            self.requested.d.next = 0.into();
            self.flushing.d.next = false;
            self.offered.d.next = false;
            self.pausing.d.next = false;
        }
    }
}
