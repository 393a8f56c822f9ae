//! Measures one channel, on the bus's clock.
//!
//! Only what is needed to match an answer with its request stays on this side. The rest of a
//! transfer waits on the monitor's clock, where a disable can reach it if the bus's has stopped.

mod id_table;
mod plan;
mod reading;
mod rivals;
mod slots;
mod tickets;

use rust_hdl::prelude::*;

pub use self::plan::Plan;
pub use self::reading::{LAG, Reading, SLOT_BITS, SLOTS, STAMP_BITS, WAIT_BITS};
use self::slots::Slots;
use self::tickets::Tickets;
use super::transfer::Detail;
use crate::constants;
use crate::event::COST_BITS;
use crate::parts::{Fitted, Parameter};

constants! {
    struct Limits {
        too_long_at: 5 = COST_BITS as u32,
        /// The bits of `now` that make a tick. The second tick that a transfer sees gives it up.
        tick: 19 = (1_u32 << (STAMP_BITS - 2)) - 1,
    }
}

/// Gives each request's bytes and wait, and follows it to its end if the build tracks transfers.
#[derive(LogicBlock, Settle, Default)]
pub struct Meter {
    /// The bus's.
    pub clock: Signal<In, Clock>,
    /// A request is taken.
    pub happens: Signal<In, Bit>,
    /// With `happens`: it has an event. Otherwise it only keeps its place among the answers.
    pub fits: Signal<In, Bit>,
    /// Read in every clock.
    pub detail: Signal<In, Detail>,
    /// This edge's `reading` will not arrive. No slot is taken or freed.
    pub blocked: Signal<In, Bit>,
    /// Combinational.
    pub reading: Signal<Out, Reading>,

    elapsed: DFF<Bits<WAIT_BITS>>,
    /// Stands still once a burst has begun.
    waited: Fitted<DFF<Bits<WAIT_BITS>>>,
    now: DFF<Bits<STAMP_BITS>>,
    tick: DFF<Bit>,
    tickets: Fitted<Tickets>,
    slots: Fitted<Slots>,
    /// An answer is to the request on the bus, as on classic Wishbone.
    answer_ends_wait: Parameter<Bit>,
    limits: Limits,
}

impl Meter {
    pub fn new(plan: &Plan) -> Self {
        Self {
            waited: Fitted::when(plan.gathers, DFF::default),
            tickets: Fitted::when(plan.tracks, || Tickets::new(plan)),
            slots: Fitted::when(plan.tracks, || Slots::new(plan.slots)),
            answer_ends_wait: Parameter::flag(plan.answer_ends_wait),
            ..Self::default()
        }
    }
}

impl Logic for Meter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, elapsed, now, tick);
        if !self.detail.val().offered
            || self.happens.val()
            || (self.answer_ends_wait.val() && self.detail.val().answered)
        {
            self.elapsed.d.next = 0.into();
        } else if !self.elapsed.q.val().get_bit(self.limits.too_long_at.val().index()) {
            self.elapsed.d.next = self.elapsed.q.val() + 1;
        }
        self.now.d.next = self.now.q.val() + 1;
        self.tick.d.next = (self.now.q.val() & self.limits.tick.val()) == self.limits.tick.val();

        self.reading.next.bytes = self.detail.val().units << self.detail.val().size;
        self.reading.next.waited = self.elapsed.q.val();
        self.reading.next.elapsed = self.elapsed.q.val();
        for i in 0..self.waited.count() {
            self.waited[i].clock.next = self.clock.val();
            self.waited[i].d.next = self.waited[i].q.val();
            if !self.detail.val().offered || self.happens.val() {
                self.waited[i].d.next = 0.into();
            } else if !self.detail.val().begun {
                // It may wrap: `elapsed` is then too long, and the transfer untimed.
                self.waited[i].d.next = self.waited[i].q.val() + 1;
            }
            // A reset may cut a burst in one clock, and the next be offered straight after.
            if self.detail.val().abandoned {
                self.elapsed.d.next = 0.into();
                self.waited[i].d.next = 0.into();
            }
            self.reading.next.waited = self.waited[i].q.val();
        }
        self.reading.next.now = self.now.q.val();
        self.reading.next.step.slot = 0.into();
        self.reading.next.step.ends = false;
        self.reading.next.step.ended = 0.into();
        self.reading.next.step.timed = false;
        for i in 0..self.slots.count() {
            self.tickets[i].clock.next = self.clock.val();
            self.tickets[i].happens.next = self.happens.val();
            self.tickets[i].detail.next = self.detail.val();
            self.slots[i].clock.next = self.clock.val();
            self.slots[i].take.next = self.happens.val() && self.fits.val();
            self.slots[i].outrun.next = self.detail.val().outrun;
            self.slots[i].blocked.next = self.blocked.val();
            self.slots[i].issued.next = self.tickets[i].issued.val();
            self.slots[i].call.next = self.tickets[i].call.val();
            self.slots[i].void.next = self.tickets[i].void.val();
            self.slots[i].tick.next = self.tick.q.val();
            self.reading.next.step = self.slots[i].step.val();
        }
    }
}
