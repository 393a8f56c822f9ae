//! The entries at the granularity that was asked for.

use hsc_regmap::code::reason;
use hsc_regmap::{Metrics, Shape};
use rust_hdl::prelude::*;

use super::ledger::Ledger;
use super::ways::{Verdict, Ways};
use crate::constants;
use crate::event::{COST_BITS, Cost};
use crate::frl_map::token::{FINE_COUNT, FINE_SUM, FineTally, Leftover, SlotProbe, Token, WAYS};
use crate::parts::Delay;
use crate::record::Key;

constants! {
    struct Reasons {
        evicted: 2 = reason::EVICTED,
        overflow: 2 = reason::OVERFLOW,
        flushed: 2 = reason::FLUSHED,
    }
}

constants! {
    struct Rules {
        large_log2: 5 = Shape::LARGE.ilog2(),
    }
}

/// Counts one event in every clock, and gives at most one leftover for it ten clocks later.
#[derive(LogicBlock, Settle, Default)]
pub struct Fine<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    pub token: Signal<In, Token<I, A>>,
    /// Always taken. What it finds is a leftover too.
    pub probe: Signal<In, SlotProbe>,
    /// The link keeps up.
    pub calm: Signal<In, Bit>,
    pub leftover: Signal<Out, Leftover<I, A>>,
    /// With `leftover`: it was displaced, or passed on, while `calm`.
    pub invited: Signal<Out, Bit>,
    /// With `leftover`: its count is [large](Shape::LARGE).
    pub large: Signal<Out, Bit>,
    /// High for a leftover other than an overflow, five clocks before it comes.
    pub shedding: Signal<Out, Bit>,

    ways: Ways<I, A>,
    ledger: Ledger<FINE_COUNT, FINE_SUM>,
    cost: Delay<Cost, 5>,
    verdict: Delay<Verdict, 4>,
    key: Delay<Key<I, A>, 4>,
    placed: Delay<FineTally, 4>,
    unplaced: Delay<FineTally, 4>,
    left: DFF<Leftover<I, A>>,
    was_invited: DFF<Bit>,
    is_large: DFF<Bit>,
    one: Signal<Local, FineTally>,
    nothing: Signal<Local, FineTally>,
    reason: Reasons,
    rule: Rules,
}

impl<const I: usize, const A: usize> Fine<I, A> {
    pub fn new(shape: &Shape, metrics: Metrics) -> Self {
        let ledger = Ledger::new(shape.way_bits + WAYS.ilog2(), metrics, Some(shape));
        Self { ways: Ways::new(shape), ledger, ..Self::default() }
    }
}

impl<const I: usize, const A: usize> Logic for Fine<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, left, was_invited, is_large);
        clock!(self, clock, ways, ledger, cost, verdict, key, placed, unplaced);
        self.ways.valid.next = self.token.val().valid;
        self.ways.key.next = self.token.val().key;
        self.ways.probe.next = self.probe.val();
        self.ways.calm.next = self.calm.val();
        self.cost.early.next = self.token.val().cost;

        self.nothing.next.count = 0.into();
        self.nothing.next.bytes = 0.into();
        self.nothing.next.timed = 0.into();
        self.nothing.next.latency = 0.into();
        self.nothing.next.waited = 0.into();
        self.nothing.next.longest = 0.into();
        self.one.next.count = 1.into();
        self.one.next.bytes = bit_cast::<FINE_SUM, COST_BITS>(self.cost.late.val().bytes);
        self.one.next.timed = self.nothing.val().timed.replace_bit(0, self.cost.late.val().timed);
        self.one.next.latency = bit_cast::<FINE_SUM, COST_BITS>(self.cost.late.val().latency);
        self.one.next.waited = bit_cast::<FINE_SUM, COST_BITS>(self.cost.late.val().waited);
        self.one.next.longest = self.cost.late.val().latency;

        self.ledger.address.next = self.ways.address.val();
        self.ledger.restart.next = self.ways.verdict.val().claimed;
        self.ledger.guard.next = self.ways.verdict.val().placed && !self.ways.verdict.val().claimed;
        self.ledger.amount.next = self.placed.late.val();
        self.placed.early.next = self.nothing.val();
        if self.ways.verdict.val().placed {
            self.placed.early.next = self.one.val();
        }
        self.unplaced.early.next = self.nothing.val();
        if self.ways.verdict.val().passed {
            self.unplaced.early.next = self.one.val();
        }
        self.verdict.early.next = self.ways.verdict.val();
        self.key.early.next = self.ways.leaving.val();
        self.shedding.next = self.ways.verdict.val().passed || self.ways.verdict.val().displaced;

        self.left.d.next.key = self.key.late.val();
        self.left.d.next.tally.count =
            self.ledger.left.val().count | self.unplaced.late.val().count;
        self.left.d.next.tally.bytes =
            self.ledger.left.val().bytes | self.unplaced.late.val().bytes;
        self.left.d.next.tally.timed =
            self.ledger.left.val().timed | self.unplaced.late.val().timed;
        self.left.d.next.tally.latency =
            self.ledger.left.val().latency | self.unplaced.late.val().latency;
        self.left.d.next.tally.waited =
            self.ledger.left.val().waited | self.unplaced.late.val().waited;
        self.left.d.next.tally.longest =
            self.ledger.left.val().longest | self.unplaced.late.val().longest;
        self.left.d.next.reason = 0.into();
        if self.ledger.overflowed.val() {
            self.left.d.next.reason = self.reason.overflow.val();
        } else if self.verdict.late.val().displaced && self.verdict.late.val().probed {
            self.left.d.next.reason = self.reason.flushed.val();
        } else if self.verdict.late.val().displaced || self.verdict.late.val().passed {
            self.left.d.next.reason = self.reason.evicted.val();
        }
        self.was_invited.d.next = self.verdict.late.val().invited;
        self.is_large.d.next = (self.ledger.left.val().count >> self.rule.large_log2.val()).any();
        self.large.next = self.is_large.q.val();
        self.leftover.next = self.left.q.val();
        self.invited.next = self.was_invited.q.val();
    }
}
