//! One entry of the event table.

use hsc_regmap::reg::stat_event;
use rust_hdl::prelude::*;

use crate::event::TYPE_BITS;
use crate::type_mask::TypeMask;
use crate::{bundle, constants};

pub const OFFSET_BITS: usize = stat_event::LOWER.width as usize;
const MASK_BITS: usize = stat_event::TRANSACT_TYPE.width as usize;

bundle! {
    /// An event whose page has been looked up.
    pub struct Located {
        /// There is an event, and its page is in the page table.
        found: Bit,
        page: Bits<4>,
        offset: Bits<OFFSET_BITS>,
        transaction: Bits<TYPE_BITS>,
    }
}

constants! {
    struct Places {
        lower: 5 = stat_event::LOWER.lsb,
        upper: 5 = stat_event::UPPER.lsb,
        page: 5 = stat_event::PAGE.lsb,
        transact_type: 5 = stat_event::TRANSACT_TYPE.lsb,
        valid: 5 = stat_event::VALID.lsb,
    }
}

/// `matches` follows `probe` one clock later.
#[derive(LogicBlock, Settle, Default)]
pub struct EventEntry {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub load: Signal<In, Bit>,
    pub word: Signal<In, Bits<32>>,
    pub probe: Signal<In, Located>,
    pub matches: Signal<Out, Bit>,

    valid: DFF<Bit>,
    page: DFF<Bits<4>>,
    lower: DFF<Bits<OFFSET_BITS>>,
    upper: DFF<Bits<OFFSET_BITS>>,
    transact_type: DFF<Bits<MASK_BITS>>,
    matched: DFF<Bit>,
    type_mask: TypeMask,
    at: Places,
}

impl Logic for EventEntry {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, valid, page, lower, upper, transact_type, matched);
        self.type_mask.mask.next = bit_cast::<TYPE_BITS, MASK_BITS>(self.transact_type.q.val());
        self.type_mask.transaction.next = self.probe.val().transaction;
        self.matched.d.next = self.valid.q.val()
            && self.probe.val().found
            && self.probe.val().page == self.page.q.val()
            && self.probe.val().offset >= self.lower.q.val()
            && self.probe.val().offset <= self.upper.q.val()
            && self.type_mask.passes.val();
        self.matches.next = self.matched.q.val();
        if self.load.val() {
            self.valid.d.next = self.word.val().get_bit(self.at.valid.val().index());
            self.page.d.next = self.word.val().get_bits::<4>(self.at.page.val().index());
            self.lower.d.next =
                self.word.val().get_bits::<OFFSET_BITS>(self.at.lower.val().index());
            self.upper.d.next =
                self.word.val().get_bits::<OFFSET_BITS>(self.at.upper.val().index());
            self.transact_type.d.next =
                self.word.val().get_bits::<MASK_BITS>(self.at.transact_type.val().index());
        }
        if self.reset.val() {
            self.valid.d.next = false;
            self.matched.d.next = false;
        }
    }
}
