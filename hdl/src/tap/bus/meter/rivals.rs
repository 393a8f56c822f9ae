//! Notices when different ids are in flight in one row of the tables.

use rust_hdl::prelude::*;

use super::id_table::IdTable;
use crate::bundle;
use crate::event::WIDEST_ID;
use crate::parts::Parameter;
use crate::tap::bus::transfer::SOURCE_BITS;

/// Gives an id its row. Combinational.
#[derive(LogicBlock, Settle, Default)]
pub struct Folder {
    pub id: Signal<In, Bits<SOURCE_BITS>>,
    pub row: Signal<Out, Bits<WIDEST_ID>>,

    /// What each bit of an id flips.
    flips: Vec<Parameter<Bits<WIDEST_ID>>>,
}

impl Folder {
    pub fn new(folds: &[u32]) -> Self {
        let flips = folds.iter().map(|place| Parameter::new(1_u32 << place)).collect();
        Self { flips, ..Self::default() }
    }
}

impl Logic for Folder {
    #[hdl_gen]
    fn update(&mut self) {
        self.row.next = 0.into();
        for bit in 0..self.flips.len() {
            if self.id.val().get_bit(bit) {
                self.row.next = self.row.val() ^ self.flips[bit].val();
            }
        }
    }
}

bundle! {
    /// What is known of a row's requests since it was last empty.
    struct Tenancy {
        /// The id of the latest.
        owner: Bits<SOURCE_BITS>,
        /// They did not all have that id, so their answers may overtake.
        mixed: Bit,
    }
}

/// Says which answers may be to another request than the oldest of their row.
#[derive(LogicBlock, Settle, Default)]
pub struct Rivals {
    /// The bus's.
    pub clock: Signal<In, Clock>,
    /// Empties every row.
    pub clear: Signal<In, Bit>,
    /// A request's, in its own clock.
    pub id: Signal<In, Bits<SOURCE_BITS>>,
    /// Likewise.
    pub row: Signal<In, Bits<WIDEST_ID>>,
    /// An answer's, in its own clock.
    pub answer_row: Signal<In, Bits<WIDEST_ID>>,
    /// There was a request in the clock before.
    pub asked: Signal<In, Bit>,
    /// With `asked`: its row was owed no answer.
    pub was_empty: Signal<In, Bit>,
    /// The answer of the clock before cannot be matched.
    pub doubtful: Signal<Out, Bit>,

    asked_id: DFF<Bits<SOURCE_BITS>>,
    asked_row: DFF<Bits<WIDEST_ID>>,
    same_row: DFF<Bit>,
    /// Of a request's row and of an answer's.
    tenancies: [IdTable<Tenancy>; 2],
    tenancy: Signal<Local, Tenancy>,
    id_mask: Parameter<Bits<SOURCE_BITS>>,
}

impl Rivals {
    pub fn new(rows: usize, id_bits: usize) -> Self {
        Self {
            tenancies: [IdTable::new(rows), IdTable::new(rows)],
            id_mask: Parameter::new((1_u64 << id_bits) - 1),
            ..Self::default()
        }
    }
}

impl Logic for Rivals {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, asked_id, asked_row, same_row);
        self.asked_id.d.next = self.id.val();
        self.asked_row.d.next = self.row.val();
        self.same_row.d.next = self.row.val() == self.answer_row.val();

        self.tenancy.next.owner = self.asked_id.q.val();
        self.tenancy.next.mixed = !self.was_empty.val()
            && (self.tenancies[0].word.val().mixed
                || (self.tenancies[0].word.val().owner & self.id_mask.val())
                    != self.asked_id.q.val());
        self.tenancies[0].id.next = self.row.val();
        self.tenancies[1].id.next = self.answer_row.val();
        for i in 0..2 {
            self.tenancies[i].clock.next = self.clock.val();
            self.tenancies[i].clear.next = self.clear.val();
            self.tenancies[i].write.next = self.asked.val();
            self.tenancies[i].write_id.next = self.asked_row.q.val();
            self.tenancies[i].write_word.next = self.tenancy.val();
        }

        self.doubtful.next = self.tenancies[1].word.val().mixed;
        if self.asked.val() && self.same_row.q.val() {
            self.doubtful.next = self.tenancy.val().mixed;
        }
    }
}
