//! One of FRL_map's two banks.
//!
//! An event is added to a fine entry, which may displace another. What is left over goes to the
//! ring or to a coarse entry. So each of the two ledgers sees one access a clock, whatever happens.

mod coarse;
mod credits;
mod fine;
mod hash;
mod keys;
mod ledger;
mod levels;
mod lookup;
mod spill;
mod store;
mod sweeper;
mod ways;
mod widen;

use hsc_regmap::{Build, Shape};
use rust_hdl::prelude::*;

use self::coarse::Coarse;
use self::fine::Fine;
use self::spill::Spill;
use self::sweeper::Sweeper;
use super::token::{Finding, Token};

/// Counts one event in every clock, and never stalls.
#[derive(LogicBlock, Settle, Default)]
pub struct Bank<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    /// Starts a wipe.
    pub reset: Signal<In, Bit>,
    /// The bits of a word address that a key keeps. It changes only while the bank is empty.
    pub kept: Signal<In, Bits<A>>,
    /// None while `wiping`.
    pub token: Signal<In, Token<I, A>>,
    /// The next clock may have one.
    pub event_is_next: Signal<In, Bit>,
    /// Starts a sweep, which gives the token of this clock and all before it.
    pub sweep: Signal<In, Bit>,
    pub wiping: Signal<Out, Bit>,
    /// From the clock after `sweep` until its last finding has been taken.
    pub sweeping: Signal<Out, Bit>,
    /// The tokens of this clock and the next four stay at their granularity.
    pub room: Signal<Out, Bit>,
    /// From the clock after a token until it is in an entry, and while a finding waits.
    pub busy: Signal<Out, Bit>,
    /// The queue's oldest record. It stays until bit 0 of `taken` is high.
    pub spilled: Signal<Out, Finding<I, A>>,
    /// A coarse entry that a sweep has found. It stays until bit 1 is.
    pub swept: Signal<Out, Finding<I, A>>,
    pub taken: Signal<In, Bits<2>>,

    fine: Fine<I, A>,
    spill: Spill<I, A>,
    coarse: Coarse<I, A>,
    sweeper: Sweeper,
    /// Bit n: there was a token n + 1 clocks ago.
    tokens: DFF<Bits<12>>,
    /// The leftovers that are on their way to the queue.
    shed: DFF<Bits<5>>,
    has_room: DFF<Bit>,
}

impl<const I: usize, const A: usize> Bank<I, A> {
    pub fn new(build: &Build) -> Self {
        let shape = Shape::of(build);
        Self {
            fine: Fine::new(&shape, build.metrics),
            spill: Spill::new(&shape, build.metrics),
            coarse: Coarse::new(&shape, build.metrics),
            sweeper: Sweeper::new(&shape),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for Bank<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, tokens, shed, has_room);
        clock!(self, clock, fine, spill, coarse, sweeper);
        self.fine.token.next = self.token.val();
        self.fine.probe.next = self.sweeper.fine.val();
        self.fine.calm.next = self.spill.calm.val();

        self.spill.discard.next = self.sweeper.wiping.val();
        self.spill.leftover.next = self.fine.leftover.val();
        self.spill.urgent.next = self.fine.invited.val() || self.sweeper.wanting.val();
        self.spill.large.next = self.fine.large.val();
        self.spill.sweeping.next = self.sweeper.sweeping.val();
        self.spill.taken.next = self.taken.val().get_bit(0);
        self.spilled.next = self.spill.finding.val();

        self.coarse.kept.next = self.kept.val();
        self.coarse.leftover.next = self.spill.refused.val();
        self.coarse.probe.next = self.sweeper.coarse.val();
        self.coarse.discard.next = self.sweeper.wiping.val();
        self.coarse.taken.next = self.taken.val().get_bit(1);
        self.swept.next = self.coarse.finding.val();

        self.sweeper.reset.next = self.reset.val();
        self.sweeper.start.next = self.sweep.val();
        self.sweeper.event_is_next.next = self.event_is_next.val();
        self.sweeper.level.next = self.spill.level.val();
        self.sweeper.loose.next = self.spill.loose.val();
        self.sweeper.taken.next = self.taken.val().get_bit(0);
        self.sweeper.refusing.next = self.spill.refusing.val();
        self.sweeper.occupied.next = self.coarse.occupied.val();
        self.wiping.next = self.sweeper.wiping.val();
        self.sweeping.next = self.sweeper.sweeping.val();

        self.tokens.d.next = (self.tokens.q.val() << 1).replace_bit(0, self.token.val().valid);
        self.busy.next = self.tokens.q.val().any() || self.spill.level.val().any();
        self.shed.d.next = (self.shed.q.val() << 1).replace_bit(0, self.fine.shedding.val());
        self.has_room.d.next = !(self.fine.shedding.val()
            || self.shed.q.val().any()
            || self.spill.level.val().any()
            || self.sweeper.wiping.val());
        self.room.next = self.has_room.q.val();
    }
}
