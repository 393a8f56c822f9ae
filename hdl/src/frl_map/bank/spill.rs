//! Sends a leftover to the ring if the link has room for it, and otherwise to a coarse entry.

use hsc_regmap::code::reason;
use hsc_regmap::{Metrics, Shape};
use rust_hdl::prelude::*;

use super::widen::Widen;
use crate::constants;
use crate::frl_map::token::{Finding, Leftover};
use crate::frl_map::trim::Trim;
use crate::parts::Fifo;

constants! {
    struct Rules {
        evicted: 2 = reason::EVICTED,
        calm: 5 = Shape::CALM,
        tight: 5 = Shape::TIGHT - 1,
    }
}

/// The queue to the ring, and who may join it.
#[derive(LogicBlock, Settle, Default)]
pub struct Spill<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    /// Empties the queue, and drops every leftover.
    pub discard: Signal<In, Bit>,
    pub leftover: Signal<In, Leftover<I, A>>,
    /// With `leftover`: it joins unless the queue is full, as an overflow or a swept entry does.
    pub urgent: Signal<In, Bit>,
    /// With `leftover`: its count is large, so it joins while the queue is `loose`.
    pub large: Signal<In, Bit>,
    /// From the next clock, a large count gets no place on that ground alone.
    pub sweeping: Signal<In, Bit>,
    /// In the next clock: `leftover`, with no reason if it joined.
    pub refused: Signal<Out, Leftover<I, A>>,
    /// The leftover of this clock does not join.
    pub refusing: Signal<Out, Bit>,
    /// The records in the queue.
    pub level: Signal<Out, Bits<5>>,
    /// The link keeps up.
    pub calm: Signal<Out, Bit>,
    /// A sweep can add to the queue and still leave room for overflows.
    pub loose: Signal<Out, Bit>,
    /// The oldest. It stays until it is `taken`.
    pub finding: Signal<Out, Finding<I, A>>,
    pub taken: Signal<In, Bit>,

    queue: Fifo<Leftover<I, A>>,
    trim: Trim<I, A>,
    widen: Widen,
    passed_on: DFF<Leftover<I, A>>,
    is_calm: DFF<Bit>,
    is_loose: DFF<Bit>,
    /// The queue was loose, and there was no sweep.
    takes_large: DFF<Bit>,
    joins: Signal<Local, Bit>,
    rule: Rules,
}

impl<const I: usize, const A: usize> Spill<I, A> {
    pub fn new(shape: &Shape, metrics: Metrics) -> Self {
        Self {
            queue: Fifo::new(Shape::QUEUE as usize),
            trim: Trim::new(shape, 0),
            widen: Widen::new(metrics),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for Spill<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, passed_on, is_calm, is_loose, takes_large);
        clock!(self, clock, queue);
        self.level.next = self.queue.level.val().get_bits::<5>(0);
        self.is_calm.d.next = self.level.val() < self.rule.calm.val();
        self.is_loose.d.next = self.level.val() < self.rule.tight.val();
        self.takes_large.d.next = self.level.val() < self.rule.tight.val() && !self.sweeping.val();
        self.calm.next = self.is_calm.q.val();
        self.loose.next = self.is_loose.q.val();

        self.joins.next = !self.queue.full.val()
            && (self.urgent.val()
                || self.leftover.val().reason != self.rule.evicted.val()
                || (self.takes_large.q.val() && self.large.val()));
        self.queue.reset.next = self.discard.val();
        self.queue.push.next = self.leftover.val().reason.any() && self.joins.val();
        self.queue.tail.next = self.leftover.val();
        self.refusing.next =
            self.leftover.val().reason.any() && !self.joins.val() && !self.discard.val();
        self.passed_on.d.next = self.leftover.val();
        if !self.refusing.val() {
            self.passed_on.d.next.reason = 0.into();
        }
        self.refused.next = self.passed_on.q.val();

        self.widen.fine.next = self.queue.head.val().tally;
        self.widen.wanted.next = true;
        self.finding.next.reason = 0.into();
        if self.queue.head_valid.val() {
            self.finding.next.reason = self.queue.head.val().reason;
        }
        self.finding.next.part = 0.into();
        self.trim.whole.next = self.queue.head.val().key;
        self.finding.next.key = self.trim.trimmed.val();
        self.finding.next.tally = self.widen.coarse.val();
        self.queue.pop.next = self.taken.val();
    }
}
