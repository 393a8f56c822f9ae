//! The larger ranges, and the row of each source and kind.

use hsc_regmap::code::reason;
use hsc_regmap::{Metrics, Shape};
use rust_hdl::prelude::*;

use super::ledger::Ledger;
use super::levels::{self, Levels};
use super::widen::Widen;
use crate::constants;
use crate::frl_map::token::{
    COARSE_COUNT, COARSE_SUM, CoarseTally, Finding, FineTally, Leftover, SlotProbe,
};
use crate::parts::Delay;

constants! {
    struct Fixed {
        flushed: 2 = reason::FLUSHED,
    }
}

/// Takes one leftover in every clock, and gives nothing back but to a probe.
#[derive(LogicBlock, Settle, Default)]
pub struct Coarse<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    /// The bits of a word address that a fine key keeps.
    pub kept: Signal<In, Bits<A>>,
    pub leftover: Signal<In, Leftover<I, A>>,
    /// Only in a clock without a leftover, and only while not `occupied` or while `discard`.
    pub probe: Signal<In, SlotProbe>,
    /// Drops what probes find.
    pub discard: Signal<In, Bit>,
    /// From the clock after a probe until what it found has been taken.
    pub occupied: Signal<Out, Bit>,
    /// Stays until it is `taken`.
    pub finding: Signal<Out, Finding<I, A>>,
    pub taken: Signal<In, Bit>,

    levels: Levels<I, A>,
    tally: Delay<FineTally, 8>,
    present: Delay<Bit, 8>,
    widen: Widen,
    amount: DFF<CoarseTally>,
    ledger: Ledger<COARSE_COUNT, COARSE_SUM>,
    /// Bit n: a probe came n + 1 clocks ago.
    age: DFF<Bits<10>>,
    held: DFF<Finding<I, A>>,
    fixed: Fixed,
}

impl<const I: usize, const A: usize> Coarse<I, A> {
    pub fn new(shape: &Shape, metrics: Metrics) -> Self {
        let ledger = Ledger::new(levels::address_bits(shape), metrics, None);
        // With latency, registers for this would take an eighth of an ECP5-25F's.
        let tally = Delay::new(metrics.has_latency());
        Self {
            levels: Levels::new(shape),
            tally,
            widen: Widen::new(metrics),
            ledger,
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for Coarse<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, amount, age, held);
        clock!(self, clock, levels, tally, present, ledger);
        self.levels.kept.next = self.kept.val();
        self.levels.valid.next = self.leftover.val().reason.any();
        self.levels.key.next = self.leftover.val().key;
        self.levels.probe.next = self.probe.val();
        self.tally.early.next = self.leftover.val().tally;
        self.present.early.next = self.leftover.val().reason.any();
        self.widen.fine.next = self.tally.late.val();
        self.widen.wanted.next = self.present.late.val();
        self.amount.d.next = self.widen.coarse.val();

        self.ledger.address.next = self.levels.address.val();
        self.ledger.amount.next = self.amount.q.val();
        self.ledger.restart.next = self.levels.claimed.val();
        self.ledger.guard.next = false;

        self.age.d.next = (self.age.q.val() << 1).replace_bit(0, self.probe.val().part.any());
        if self.age.q.val().get_bit(4) {
            self.held.d.next.part = self.levels.emptied.val();
            self.held.d.next.key = self.levels.leaving.val();
        }
        if self.age.q.val().get_bit(8) {
            self.held.d.next.tally = self.ledger.left.val();
        }
        if self.age.q.val().get_bit(9)
            && self.held.q.val().part.any()
            && self.held.q.val().tally.count.any()
        {
            self.held.d.next.reason = self.fixed.flushed.val();
        }
        if self.taken.val() || self.discard.val() {
            self.held.d.next.reason = 0.into();
        }
        self.finding.next = self.held.q.val();
        self.occupied.next = self.age.q.val().any() || self.held.q.val().reason.any();
    }
}
