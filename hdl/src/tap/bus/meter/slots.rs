//! The transfers that are followed.

use rust_hdl::prelude::*;

use super::reading::{SLOT_BITS, SLOTS, Step};
use super::tickets::{Call, Ticket};
use crate::parts::{Encoder, Parameter};

/// Gives each request a slot, and frees at most one a clock, as a lane carries one sample a clock.
///
/// A slot is freed when its ticket is called. One that is given up is freed, untimed, in a clock
/// with no call. If a request would take the last slot, the one before it leaves at once, untimed:
/// so the older transfers keep their slots, and nothing ever has to wait.
#[derive(LogicBlock, Settle, Default)]
pub struct Slots {
    /// The bus's.
    pub clock: Signal<In, Clock>,
    /// A request wants a slot.
    pub take: Signal<In, Bit>,
    /// With `take`: no answer is to come, so it is given up at once.
    pub outrun: Signal<In, Bit>,
    /// No slot is taken or freed. A transfer that would have ended is given up.
    pub blocked: Signal<In, Bit>,
    /// The ticket of the request in the clock before.
    pub issued: Signal<In, Ticket>,
    /// Its transfer ends in the next clock, if it has a slot.
    pub call: Signal<In, Call>,
    /// Gives up the requests of all earlier clocks, except one that is called now.
    pub void: Signal<In, Bit>,
    /// Gives up the transfers that were in flight at the tick before.
    pub tick: Signal<In, Bit>,
    /// Combinational.
    pub step: Signal<Out, Step>,

    tickets: Vec<DFF<Ticket>>,
    busy: DFF<Bits<SLOTS>>,
    level: DFF<Bits<SLOT_BITS>>,
    /// The slots whose tickets can be called.
    waiting: DFF<Bits<SLOTS>>,
    old: DFF<Bits<SLOTS>>,
    /// The slot that was taken last.
    newest: DFF<Bits<SLOTS>>,
    newest_number: DFF<Bits<SLOT_BITS>>,
    /// That was in the clock before, and its answer is to come.
    just_taken: DFF<Bit>,
    /// The slot to be freed in this clock, unless it was in the last.
    leaving: DFF<Bits<SLOTS>>,
    completed: DFF<Bit>,
    free_number: Encoder<SLOTS>,
    leaving_number: Encoder<SLOTS>,
    free: Signal<Local, Bits<SLOTS>>,
    /// All slots but those that are given up.
    sound: Signal<Local, Bits<SLOTS>>,
    taking: Signal<Local, Bit>,
    leaves: Signal<Local, Bit>,
    freed: Signal<Local, Bits<SLOTS>>,
    fresh: Signal<Local, Bits<SLOTS>>,
    called: Signal<Local, Bits<SLOTS>>,
    kept: Signal<Local, Bits<SLOTS>>,
    /// The slots that there are. Synthesis drops the rest.
    fitted: Parameter<Bits<SLOTS>>,
    most: Parameter<Bits<SLOT_BITS>>,
}

impl Slots {
    pub fn new(slots: usize) -> Self {
        Self {
            tickets: (0..slots).map(|_| DFF::default()).collect(),
            fitted: Parameter::new((1_u64 << slots) - 1),
            most: Parameter::new(slots - 1),
            ..Self::default()
        }
    }
}

impl Logic for Slots {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, busy, level, waiting, old, newest, newest_number, just_taken);
        dff_setup!(self, clock, leaving, completed);
        // An addition finds the lowest zero on the carry chain. ABC would turn gates for so many
        // bits into a chain of ten LUTs.
        self.free.next = !self.busy.q.val() & (self.busy.q.val() + 1) & self.fitted.val();
        self.free_number.one_hot.next = self.free.val();
        self.leaving_number.one_hot.next = self.leaving.q.val();
        self.taking.next = self.take.val() && !self.blocked.val();
        self.leaves.next = (self.leaving.q.val() & self.busy.q.val()).any() && !self.blocked.val();

        self.step.next.slot = self.free_number.position.val();
        self.step.next.ends = false;
        self.step.next.ended = self.newest_number.q.val();
        self.step.next.timed = self.leaves.val() && self.completed.q.val();
        self.freed.next = 0.into();
        if self.leaves.val() {
            self.step.next.ends = true;
            self.step.next.ended = self.leaving_number.position.val();
            self.freed.next = self.leaving.q.val();
            if !self.taking.val() {
                self.level.d.next = self.level.q.val() - 1;
            }
        } else if self.taking.val() && self.level.q.val() == self.most.val() {
            self.step.next.ends = true;
            self.freed.next = self.newest.q.val();
        } else if self.taking.val() {
            self.level.d.next = self.level.q.val() + 1;
        }
        self.busy.d.next = self.busy.q.val() & !self.freed.val() & self.fitted.val();
        self.just_taken.d.next = self.taking.val() && !self.outrun.val();
        if self.taking.val() {
            self.busy.d.next =
                ((self.busy.q.val() & !self.freed.val()) | self.free.val()) & self.fitted.val();
            self.newest.d.next = self.free.val();
            self.newest_number.d.next = self.free_number.position.val();
        }

        self.fresh.next = 0.into();
        if self.just_taken.q.val() {
            self.fresh.next = self.newest.q.val();
        }
        self.called.next = 0.into();
        for i in 0..self.tickets.len() {
            self.tickets[i].clock.next = self.clock.val();
            self.tickets[i].d.next = self.tickets[i].q.val();
            if self.fresh.val().get_bit(i) {
                self.tickets[i].d.next = self.issued.val();
            }
            self.called.next =
                self.called.val().replace_bit(i, self.tickets[i].q.val() == self.call.val().ticket);
        }
        self.sound.next = !self.busy.q.val() | self.waiting.q.val() | self.fresh.val();
        self.leaving.d.next = !self.sound.val() & (self.sound.val() + 1) & self.fitted.val();
        if self.call.val().valid {
            self.leaving.d.next = self.called.val() & self.waiting.q.val();
        }
        self.completed.d.next = self.call.val().valid && !self.call.val().failed;

        self.kept.next = self.waiting.q.val() & !self.leaving.q.val();
        self.old.d.next = self.old.q.val() & !self.fresh.val();
        if self.tick.val() {
            self.kept.next = self.kept.val() & !self.old.q.val();
            self.old.d.next = self.waiting.q.val();
        }
        self.waiting.d.next =
            (self.kept.val() | self.fresh.val()) & !self.freed.val() & self.fitted.val();
        if self.void.val() {
            self.waiting.d.next = 0.into();
        }
    }
}
