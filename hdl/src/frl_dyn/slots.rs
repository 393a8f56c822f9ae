//! Replacement: which slot an event takes, and what must be swapped out.

use rust_hdl::prelude::*;

use super::brink::Brink;
use super::recency::Recency;
use crate::bundle;
use crate::parts::Parameter;

bundle! {
    /// What happens to one slot's count. All low is nothing.
    pub struct Action {
        /// It rises by one.
        hit: Bit,
        /// It becomes one, under a new key.
        fresh: Bit,
        /// With `fresh`: the old key and count make a record.
        evict: Bit,
        /// With `hit`: it reaches 65535 and makes a record.
        overflow: Bit,
        /// It makes a record.
        flush: Bit,
    }
}

/// Places one event a clock, or sweeps the slots for SWAP_ALL. The decision is at `slot` and
/// `action` one clock later. `place` stays low during a sweep.
#[derive(LogicBlock, Settle, Default)]
pub struct Slots<const N: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub valid: Signal<Out, Bits<N>>,
    /// The one valid slot that the event matches, if any.
    pub matched: Signal<In, Bits<N>>,
    /// Placing the event now would make a record.
    pub would_swap: Signal<Out, Bit>,
    pub place: Signal<In, Bit>,
    pub start_sweep: Signal<In, Bit>,
    /// A record can be taken: a sweep waits for it.
    pub room: Signal<In, Bit>,
    pub sweeping: Signal<Out, Bit>,
    pub warning: Signal<In, Bits<N>>,
    /// One bit is high, or none.
    pub slot: Signal<Out, Bits<N>>,
    pub action: Signal<Out, Action>,
    /// `slot` if the action is `fresh`, from a register of its own: it enables a whole key.
    pub fresh_slot: Signal<Out, Bits<N>>,

    occupied: DFF<Bits<N>>,
    /// The slot that the sweep has reached.
    broom: DFF<Bits<N>>,
    in_sweep: DFF<Bit>,
    chosen: DFF<Bits<N>>,
    taken: DFF<Bits<N>>,
    decided: DFF<Action>,
    recency: Recency<N>,
    brink: Brink<N>,
    overflows: Signal<Local, Bit>,
    evicts: Signal<Local, Bit>,
    hit: Signal<Local, Bits<N>>,
    fresh: Signal<Local, Bits<N>>,
    swept: Signal<Local, Bits<N>>,
    moved: Signal<Local, Bits<N>>,
    nothing: Parameter<Action>,
}

impl<const N: usize> Logic for Slots<N> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, occupied, broom, in_sweep, chosen, taken, decided);
        clock!(self, clock, recency, brink);
        self.valid.next = self.occupied.q.val();
        self.sweeping.next = self.in_sweep.q.val();
        self.slot.next = self.chosen.q.val();
        self.fresh_slot.next = self.taken.q.val();
        self.action.next = self.decided.q.val();

        self.overflows.next = (self.matched.val() & self.brink.last.val()).any();
        self.evicts.next = !self.matched.val().any() && self.occupied.q.val().all();
        self.would_swap.next = self.overflows.val() || self.evicts.val();

        self.hit.next = 0.into();
        if self.place.val() {
            self.hit.next = self.matched.val();
        }
        self.recency.occupied.next = self.occupied.q.val();
        self.recency.wanted.next = self.place.val() && !self.matched.val().any();
        self.fresh.next = self.recency.victim.val();
        // `chosen` may be a swept slot, whose age is of no account until it is taken again.
        self.recency.touch.next = self.chosen.q.val();
        self.brink.hit.next = self.hit.val();
        self.brink.fresh.next = self.taken.q.val();
        self.brink.warning.next = self.warning.val();

        self.swept.next = 0.into();
        self.moved.next = self.broom.q.val();
        if self.room.val() {
            self.swept.next = self.broom.q.val() & self.occupied.q.val();
            self.moved.next = self.broom.q.val() << 1;
        }
        // A sweep starts only when there is none, so the start need reach only one bit.
        if self.start_sweep.val() {
            self.moved.next = self.moved.val() | 1;
        }
        self.broom.d.next = self.moved.val();
        self.in_sweep.d.next = self.moved.val().any();

        self.occupied.d.next = (self.occupied.q.val() | self.fresh.val())
            & !(self.hit.val() & self.brink.last.val())
            & !self.swept.val();
        self.chosen.d.next = self.hit.val() | self.fresh.val() | self.swept.val();
        self.taken.d.next = self.fresh.val();
        self.decided.d.next.hit = self.place.val() && self.matched.val().any();
        self.decided.d.next.fresh = self.place.val() && !self.matched.val().any();
        self.decided.d.next.evict = self.place.val() && self.evicts.val();
        self.decided.d.next.overflow = self.place.val() && self.overflows.val();
        self.decided.d.next.flush = self.swept.val().any();

        if self.reset.val() {
            self.occupied.d.next = 0.into();
            self.broom.d.next = 0.into();
            self.in_sweep.d.next = false;
            self.decided.d.next = self.nothing.val();
        }
    }
}
