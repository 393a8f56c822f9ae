//! Says which request an answer belongs to.

use rust_hdl::prelude::*;

use super::id_table::IdTable;
use super::plan::Plan;
use super::rivals::{Folder, Rivals};
use crate::bundle;
use crate::event::{COST_BITS, WIDEST_ID};
use crate::parts::{Fitted, Parameter};
use crate::tap::bus::transfer::{Detail, SOURCE_BITS};

/// The most bits of a ticket's number.
const NUMBER_BITS: usize = COST_BITS;

bundle! {
    /// A request, by the place of its last answer among those of its id's row.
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
/// Wide ids that are not sources share rows. While two meet in one, its answers give no latency.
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
    asked_row: DFF<Bits<WIDEST_ID>>,
    answered: DFF<Bit>,
    answered_row: DFF<Bits<WIDEST_ID>>,
    failed: DFF<Bit>,
    abandoned: DFF<Bit>,
    calling: DFF<Call>,
    more_answers: DFF<Bits<NUMBER_BITS>>,
    /// The answers that have been asked for, in a request's row and in an answer's.
    requests: [IdTable<Bits<NUMBER_BITS>>; 2],
    /// Those that have come, in an answer's row and, if ids share rows, in a request's.
    answers: Vec<IdTable<Bits<NUMBER_BITS>>>,
    folder: Fitted<Folder>,
    answer_folder: Fitted<Folder>,
    rivals: Fitted<Rivals>,
    id: Signal<Local, Bits<SOURCE_BITS>>,
    answer_id: Signal<Local, Bits<SOURCE_BITS>>,
    row: Signal<Local, Bits<WIDEST_ID>>,
    answer_row: Signal<Local, Bits<WIDEST_ID>>,
    last_answer: Signal<Local, Bits<NUMBER_BITS>>,
    is_expected: Signal<Local, Bit>,
    id_mask: Parameter<Bits<SOURCE_BITS>>,
    /// Synthesis drops the other bits.
    number_mask: Parameter<Bits<NUMBER_BITS>>,
}

impl Tickets {
    pub fn new(plan: &Plan) -> Self {
        let (rows, folds) = (1 << plan.row_bits, plan.folds.as_deref());
        let id_bits = folds.map_or(plan.row_bits as usize, <[u32]>::len);
        let folder = || Fitted(folds.map(Folder::new).map(Box::new));
        Self {
            requests: [IdTable::new(rows), IdTable::new(rows)],
            answers: (0..1 + folds.iter().len()).map(|_| IdTable::new(rows)).collect(),
            folder: folder(),
            answer_folder: folder(),
            rivals: Fitted::when(folds.is_some(), || Rivals::new(rows, id_bits)),
            id_mask: Parameter::new((1_u64 << id_bits) - 1),
            number_mask: Parameter::new((1_u32 << plan.number_bits) - 1),
            ..Self::default()
        }
    }
}

impl Logic for Tickets {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            asked,
            asked_row,
            answered,
            answered_row,
            failed,
            abandoned,
            calling
        );
        dff_setup!(self, clock, more_answers);
        self.id.next = self.detail.val().id & self.id_mask.val();
        self.answer_id.next = self.detail.val().answer_id & self.id_mask.val();
        self.row.next = bit_cast::<WIDEST_ID, SOURCE_BITS>(self.id.val());
        self.answer_row.next = bit_cast::<WIDEST_ID, SOURCE_BITS>(self.answer_id.val());
        for i in 0..self.rivals.count() {
            self.folder[i].id.next = self.id.val();
            self.row.next = self.folder[i].row.val();
            self.answer_folder[i].id.next = self.answer_id.val();
            self.answer_row.next = self.answer_folder[i].row.val();
        }
        self.asked.d.next = (self.happens.val() || self.detail.val().uncounted)
            && !self.detail.val().outrun
            && self.id.val() == self.detail.val().id;
        self.asked_row.d.next = self.row.val();
        self.more_answers.d.next = self.detail.val().more_answers;
        self.answered.d.next =
            self.detail.val().answered && self.answer_id.val() == self.detail.val().answer_id;
        self.answered_row.d.next = self.answer_row.val();
        self.failed.d.next = self.detail.val().failed;
        self.abandoned.d.next = self.detail.val().abandoned;
        self.void.next = self.abandoned.q.val();

        self.last_answer.next = self.requests[0].word.val() + self.more_answers.q.val();
        self.requests[0].id.next = self.row.val();
        self.requests[1].id.next = self.answer_row.val();
        for i in 0..2 {
            self.requests[i].clock.next = self.clock.val();
            self.requests[i].clear.next = self.abandoned.q.val();
            self.requests[i].write.next = self.asked.q.val();
            self.requests[i].write_id.next = self.asked_row.q.val();
            self.requests[i].write_word.next =
                (self.last_answer.val() + 1) & self.number_mask.val();
        }
        self.issued.next.id = self.asked_row.q.val();
        self.issued.next.number = self.last_answer.val() & self.number_mask.val();

        self.is_expected.next = self.answered.q.val()
            && (((self.answers[0].word.val() ^ self.requests[1].word.val())
                & self.number_mask.val())
            .any()
                || (self.asked.q.val() && self.asked_row.q.val() == self.answered_row.q.val()));
        self.answers[0].id.next = self.answer_row.val();
        for i in 0..self.answers.len() {
            self.answers[i].clock.next = self.clock.val();
            self.answers[i].clear.next = self.abandoned.q.val();
            self.answers[i].write.next = self.is_expected.val();
            self.answers[i].write_id.next = self.answered_row.q.val();
            self.answers[i].write_word.next =
                (self.answers[0].word.val() + 1) & self.number_mask.val();
        }
        self.calling.d.next.valid = self.is_expected.val();
        self.calling.d.next.failed = self.failed.q.val();
        self.calling.d.next.ticket.id = self.answered_row.q.val();
        self.calling.d.next.ticket.number = self.answers[0].word.val() & self.number_mask.val();
        self.call.next = self.calling.q.val();

        for i in 0..self.rivals.count() {
            self.answers[1].id.next = self.row.val();
            self.rivals[i].clock.next = self.clock.val();
            self.rivals[i].clear.next = self.abandoned.q.val();
            self.rivals[i].id.next = self.id.val();
            self.rivals[i].row.next = self.row.val();
            self.rivals[i].answer_row.next = self.answer_row.val();
            self.rivals[i].asked.next = self.asked.q.val();
            self.rivals[i].was_empty.next = !((self.answers[1].word.val()
                ^ self.requests[0].word.val())
                & self.number_mask.val())
            .any();
            self.calling.d.next.failed = self.failed.q.val() || self.rivals[i].doubtful.val();
        }
    }
}
