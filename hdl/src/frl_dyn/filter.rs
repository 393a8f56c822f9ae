//! FRL_dyn's parameters, and what they make of an event.

use hsc_regmap::reg::init;
use rust_hdl::prelude::*;

use crate::constants;
use crate::counter::Settings;
use crate::event::{Event, TYPE_BITS};
use crate::kind::KindOf;
use crate::record::Key;
use crate::type_mask::TypeMask;

pub const RANGE_BITS: usize = init::MAXRANGE.width as usize;

constants! {
    struct Places {
        enable: 5 = init::ENABLE.lsb,
        maxrange: 5 = init::MAXRANGE.lsb,
        transact_type: 5 = init::TRANSACT_TYPE.lsb,
    }
}

/// Holds the parameters from one `load` to the next. `passes` and `key` follow `event` in the same
/// clock.
#[derive(LogicBlock, Settle, Default)]
pub struct Filter<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub load: Signal<In, Bit>,
    pub settings: Signal<In, Settings>,
    pub enabled: Signal<Out, Bit>,
    /// `maxrange`, rounded up to 2^n - 1 if windows are aligned.
    pub reach: Signal<Out, Bits<RANGE_BITS>>,
    pub event: Signal<In, Event<I, A>>,
    pub passes: Signal<Out, Bit>,
    /// The entry that the event would make.
    pub key: Signal<Out, Key<I, A>>,

    enable: DFF<Bit>,
    maxrange: DFF<Bits<RANGE_BITS>>,
    /// The address bits that a base leaves out.
    offset_mask: DFF<Bits<RANGE_BITS>>,
    transact_type: DFF<Bits<TYPE_BITS>>,
    split: DFF<Bit>,
    type_mask: TypeMask,
    kind_of: KindOf,
    asked: Signal<Local, Bits<RANGE_BITS>>,
    rounded: Signal<Local, Bits<RANGE_BITS>>,
    at: Places,
}

impl<const I: usize, const A: usize> Logic for Filter<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, enable, maxrange, offset_mask, transact_type, split);
        self.enabled.next = self.enable.q.val();
        self.reach.next = self.maxrange.q.val() | self.offset_mask.q.val();

        self.type_mask.mask.next = self.transact_type.q.val();
        self.type_mask.transaction.next = self.event.val().type_;
        self.passes.next = self.type_mask.passes.val();

        self.key.next.src = self.event.val().src;
        self.key.next.dst = self.event.val().dst;
        self.key.next.base =
            self.event.val().addr & !bit_cast::<A, RANGE_BITS>(self.offset_mask.q.val());
        self.kind_of.transaction.next = self.event.val().type_;
        self.kind_of.split.next = self.split.q.val();
        self.key.next.kind = self.kind_of.kind.val();

        self.asked.next =
            self.settings.val().word.get_bits::<RANGE_BITS>(self.at.maxrange.val().index());
        self.rounded.next = self.asked.val() | (self.asked.val() >> 1);
        self.rounded.next = self.rounded.val() | (self.rounded.val() >> 2);
        self.rounded.next = self.rounded.val() | (self.rounded.val() >> 4);
        self.rounded.next = self.rounded.val() | (self.rounded.val() >> 8);
        if self.load.val() {
            self.enable.d.next = self.settings.val().word.get_bit(self.at.enable.val().index());
            self.transact_type.d.next =
                self.settings.val().word.get_bits::<TYPE_BITS>(self.at.transact_type.val().index());
            self.split.d.next = self.settings.val().split;
            self.maxrange.d.next = self.asked.val();
            self.offset_mask.d.next = 0.into();
            if self.settings.val().aligned {
                self.offset_mask.d.next = self.rounded.val();
            }
        }
        // Only a load can enable it again, and that sets the rest.
        if self.reset.val() {
            self.enable.d.next = false;
        }
    }
}
