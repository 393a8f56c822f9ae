//! Says which request an answer belongs to.

use hsc_regmap::{Build, Tap};
use rust_hdl::prelude::*;

use super::id_table::{IdTable, NUMBER_BITS};
use crate::bundle;
use crate::event::WIDEST_ID;
use crate::parts::Parameter;
use crate::tap::bus::transfer::{Detail, SOURCE_BITS};

bundle! {
    /// A request, by its place among those of its id.
    pub struct Ticket {
        id: Bits<WIDEST_ID>,
        number: Bits<NUMBER_BITS>,
    }
}

bundle! {
    /// An answer.
    pub struct Call {
        valid: Bit,
        failed: Bit,
        ticket: Ticket,
    }
}

/// Numbers each id's requests and its answers, so that the nth answer calls the nth request.
///
/// Every request gets a ticket, also one that is not followed: so its answer is never taken for
/// another's. An answer with nothing in flight calls none. An id too wide for the profile is ignored.
///
/// A request may be answered in its own clock. AXI forbids that, but targets do it, and every later
/// answer would then be taken for the one before.
#[derive(LogicBlock, Settle, Default)]
pub struct Tickets {
    /// The bus's.
    pub clock: Signal<In, Clock>,
    /// A request is taken.
    pub happens: Signal<In, Bit>,
    /// Read in every clock.
    pub detail: Signal<In, Detail>,
    /// The ticket of the request in the clock before.
    pub issued: Signal<Out, Ticket>,
    /// The answer of two clocks before.
    pub call: Signal<Out, Call>,
    /// The requests up to the clock before were abandoned, and the numbers start again.
    pub void: Signal<Out, Bit>,

    asked: DFF<Bit>,
    asked_id: DFF<Bits<WIDEST_ID>>,
    answered: DFF<Bit>,
    answered_id: DFF<Bits<WIDEST_ID>>,
    failed: DFF<Bit>,
    abandoned: DFF<Bit>,
    calling: DFF<Call>,
    /// The requests so far, of a request's id and of an answer's.
    requests: [IdTable; 2],
    answers: IdTable,
    id: Signal<Local, Bits<SOURCE_BITS>>,
    answer_id: Signal<Local, Bits<SOURCE_BITS>>,
    is_expected: Signal<Local, Bit>,
    id_mask: Parameter<Bits<SOURCE_BITS>>,
}

impl Tickets {
    pub fn new(build: &Build) -> Self {
        let has_ids = build.tap == Tap::Axi;
        let ids = if has_ids { 1 << build.bus.id_bits.min(build.profile.id_bits) } else { 1 };
        Self {
            requests: [IdTable::new(ids), IdTable::new(ids)],
            answers: IdTable::new(ids),
            id_mask: Parameter::new(ids - 1),
            ..Self::default()
        }
    }
}

impl Logic for Tickets {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, asked, asked_id, answered, answered_id, failed, abandoned, calling);
        self.id.next = self.detail.val().id & self.id_mask.val();
        self.asked.d.next = self.happens.val() && self.id.val() == self.detail.val().id;
        self.asked_id.d.next = bit_cast::<WIDEST_ID, SOURCE_BITS>(self.id.val());
        self.answer_id.next = self.detail.val().answer_id & self.id_mask.val();
        self.answered.d.next =
            self.detail.val().answered && self.answer_id.val() == self.detail.val().answer_id;
        self.answered_id.d.next = bit_cast::<WIDEST_ID, SOURCE_BITS>(self.answer_id.val());
        self.failed.d.next = self.detail.val().failed;
        self.abandoned.d.next = self.detail.val().abandoned;
        self.void.next = self.abandoned.q.val();

        self.requests[0].id.next = bit_cast::<WIDEST_ID, SOURCE_BITS>(self.id.val());
        self.requests[1].id.next = bit_cast::<WIDEST_ID, SOURCE_BITS>(self.answer_id.val());
        for i in 0..2 {
            self.requests[i].clock.next = self.clock.val();
            self.requests[i].clear.next = self.abandoned.q.val();
            self.requests[i].write.next = self.asked.q.val();
            self.requests[i].write_id.next = self.asked_id.q.val();
            self.requests[i].write_number.next = self.requests[0].number.val() + 1;
        }
        self.issued.next.id = self.asked_id.q.val();
        self.issued.next.number = self.requests[0].number.val();

        self.is_expected.next = self.answered.q.val()
            && (self.answers.number.val() != self.requests[1].number.val()
                || (self.asked.q.val() && self.asked_id.q.val() == self.answered_id.q.val()));
        self.answers.clock.next = self.clock.val();
        self.answers.clear.next = self.abandoned.q.val();
        self.answers.id.next = bit_cast::<WIDEST_ID, SOURCE_BITS>(self.answer_id.val());
        self.answers.write.next = self.is_expected.val();
        self.answers.write_id.next = self.answered_id.q.val();
        self.answers.write_number.next = self.answers.number.val() + 1;
        self.calling.d.next.valid = self.is_expected.val();
        self.calling.d.next.failed = self.failed.q.val();
        self.calling.d.next.ticket.id = self.answered_id.q.val();
        self.calling.d.next.ticket.number = self.answers.number.val();
        self.call.next = self.calling.q.val();
    }
}
