//! Decides which fine entry an event gets.

use hsc_regmap::Shape;
use rust_hdl::prelude::*;

use super::credits::Credits;
use super::keys::{OneKey, Recent};
use super::lookup::Lookup;
use super::store::Route;
use crate::bundle;
use crate::frl_map::token::{SlotProbe, WAYS};
use crate::parts::{Delay, Lowest, Parameter};
use crate::record::Key;

bundle! {
    /// What became of one clock's event and probe.
    pub struct Verdict {
        /// The event has the entry at `address`.
        placed: Bit,
        /// It has none.
        passed: Bit,
        /// What the entry held goes.
        claimed: Bit,
        /// That was something.
        displaced: Bit,
        probed: Bit,
        /// The link kept up when this was decided.
        invited: Bit,
    }
}

/// Takes one event in every clock. Its outputs follow its inputs by five clocks.
///
/// An event that no way has takes a free slot, or else one whose resident has lost its credit, or
/// else the last way's while the link keeps up. A probe empties its slot; an event of the same
/// clock is not looked up, and is put in that slot until the next miss or sweep.
#[derive(LogicBlock, Settle, Default)]
pub struct Ways<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    pub valid: Signal<In, Bit>,
    pub key: Signal<In, Key<I, A>>,
    pub probe: Signal<In, SlotProbe>,
    /// The link keeps up.
    pub calm: Signal<In, Bit>,
    pub verdict: Signal<Out, Verdict>,
    pub address: Signal<Out, Bits<16>>,
    /// The key that is displaced, or else the event's.
    pub leaving: Signal<Out, Key<I, A>>,

    recent: Recent<I, A>,
    lookup: [Lookup<I, A>; WAYS],
    credits: [Credits; WAYS],
    present: Delay<Bit, 4>,
    asking: Delay<Bit, 4>,
    probing: Delay<Bits<WAYS>, 4>,
    first_hit: Lowest<WAYS>,
    first_free: Lowest<WAYS>,
    first_weak: Lowest<WAYS>,
    decided: DFF<Verdict>,
    chosen: DFF<Bits<WAYS>>,
    slot: [DFF<Bits<16>>; WAYS],
    /// The way whose RAM has the displaced key, or else the access ahead that has it.
    from_way: DFF<Bits<WAYS>>,
    from_ahead: DFF<Bits<3>>,
    leaver: OneKey<I, A>,
    ahead: Signal<Local, Bits<3>>,
    /// The ways whose resident is the one that their RAM gave.
    settled: Signal<Local, Bits<WAYS>>,
    route: Signal<Local, Route>,
    hits: Signal<Local, Bits<WAYS>>,
    used: Signal<Local, Bits<WAYS>>,
    safe: Signal<Local, Bits<WAYS>>,
    /// The way that a miss would take, if any.
    candidate: Signal<Local, Bits<WAYS>>,
    claims: Signal<Local, Bits<WAYS>>,
    missed: Signal<Local, Bit>,
    passed: Signal<Local, Bit>,
    displaces: Signal<Local, Bit>,
    first_address: [Parameter<Bits<16>>; WAYS],
    last_way: Parameter<Bits<WAYS>>,
}

impl<const I: usize, const A: usize> Ways<I, A> {
    pub fn new(shape: &Shape) -> Self {
        Self {
            lookup: std::array::from_fn(|way| Lookup::way(shape, way)),
            credits: std::array::from_fn(|_| Credits::new(shape.way_bits)),
            first_address: std::array::from_fn(|way| Parameter::new(way << shape.way_bits)),
            last_way: Parameter::new(1_u32 << (WAYS - 1)),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for Ways<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, decided, chosen, from_way, from_ahead);
        clock!(self, clock, recent, present, asking, probing);
        self.recent.key.next = self.key.val();
        self.present.early.next = self.valid.val();
        self.asking.early.next = self.valid.val() && !self.probe.val().part.any();
        self.probing.early.next = self.probe.val().part;

        self.hits.next = 0.into();
        self.used.next = 0.into();
        self.safe.next = 0.into();
        for i in 0..self.lookup.len() {
            self.hits.next = self.hits.val().replace_bit(i, self.lookup[i].hit.val());
            self.used.next = self.used.val().replace_bit(i, self.lookup[i].used.val());
            self.safe.next = self.safe.val().replace_bit(i, self.credits[i].safe.val());
        }
        self.missed.next = self.asking.late.val() && !self.hits.val().any();
        self.first_hit.all.next = self.hits.val();
        self.first_free.all.next = !self.used.val();
        self.first_weak.all.next = !self.safe.val();
        if self.calm.val() {
            self.first_weak.all.next = !self.safe.val() | self.last_way.val();
        }
        self.candidate.next = self.first_free.first.val();
        if self.used.val().all() {
            self.candidate.next = self.first_weak.first.val();
        }
        self.claims.next = self.probing.late.val();
        if self.missed.val() {
            self.claims.next = self.probing.late.val() | self.candidate.val();
        }
        // These two follow from `claims`, but need not wait for it.
        self.passed.next =
            self.missed.val() && self.used.val().all() && self.safe.val().all() && !self.calm.val();
        self.displaces.next = (self.probing.late.val() & self.used.val()).any()
            || (self.missed.val() && self.used.val().all() && !self.passed.val());

        self.chosen.d.next = self.claims.val();
        if self.asking.late.val() && !self.missed.val() {
            self.chosen.d.next = self.first_hit.first.val();
        }
        self.decided.d.next.passed = self.passed.val();
        self.decided.d.next.placed = self.present.late.val() && !self.passed.val();
        self.decided.d.next.claimed =
            self.probing.late.val().any() || (self.missed.val() && !self.passed.val());
        self.decided.d.next.displaced = self.displaces.val();
        self.decided.d.next.probed = self.probing.late.val().any();
        self.decided.d.next.invited = self.calm.val();
        self.verdict.next = self.decided.q.val();

        self.settled.next = 0.into();
        self.ahead.next = 0.into();
        self.address.next = 0.into();
        for i in 0..self.lookup.len() {
            self.lookup[i].clock.next = self.clock.val();
            self.lookup[i].key.next = self.key.val();
            self.lookup[i].probe.next = self.probe.val();
            self.lookup[i].repeats.next = self.recent.repeats.val();
            self.lookup[i].in_use.next = self.credits[i].in_use.val();
            self.lookup[i].claim.next = self.claims.val().get_bit(i);
            self.lookup[i].fill.next = self.present.late.val();

            self.credits[i].clock.next = self.clock.val();
            self.credits[i].route.next = self.lookup[i].route.val();
            self.credits[i].hit.next = self.lookup[i].hit.val();
            self.credits[i].asks.next = self.asking.late.val();
            self.credits[i].missed.next = self.missed.val();
            self.credits[i].claim.next = self.claims.val().get_bit(i);
            self.credits[i].fill.next = self.present.late.val();

            self.slot[i].clock.next = self.clock.val();
            self.route.next = self.lookup[i].route.val();
            self.slot[i].d.next = self.route.val().writing;
            self.settled.next =
                self.settled.val().replace_bit(i, !self.lookup[i].newcomer.val().any());
            if self.claims.val().get_bit(i) {
                self.ahead.next = self.ahead.val() | self.lookup[i].newcomer.val();
            }
            if self.chosen.q.val().get_bit(i) {
                self.address.next =
                    self.address.val() | self.first_address[i].val() | self.slot[i].q.val();
            }
            self.leaver.key[i].next = self.lookup[i].stored.val();
        }
        self.from_way.d.next = self.claims.val() & self.settled.val();
        self.from_ahead.d.next = self.ahead.val();
        for i in 4..8 {
            self.leaver.key[i].next = self.recent.step[i].val();
        }
        self.leaver.which.next = (bit_cast::<8, WAYS>(self.from_way.q.val())
            | (bit_cast::<8, 3>(self.from_ahead.q.val()) << 5))
            .replace_bit(4, !self.decided.q.val().claimed);
        self.leaving.next = self.leaver.chosen.val();
    }
}
