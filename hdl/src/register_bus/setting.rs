//! A register that holds what the host writes.

use hsc_regmap::Register;
use rust_hdl::prelude::*;

use super::ADDRESS_BITS;
use super::page::Access;
use crate::parts::Parameter;

/// Keeps the bits of its fields, byte enable by byte enable. Zero after a reset.
#[derive(LogicBlock, Settle, Default)]
pub struct Setting {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// From the register's page.
    pub access: Signal<In, Access>,
    /// `word` if it is addressed, otherwise zero.
    pub value: Signal<Out, Bits<32>>,
    /// What it holds. A write shows in the next clock.
    pub word: Signal<Out, Bits<32>>,

    held: DFF<Bits<32>>,
    address: Parameter<Bits<ADDRESS_BITS>>,
    fields: Parameter<Bits<32>>,
}

impl Setting {
    pub fn new(register: Register) -> Self {
        Self {
            address: Parameter::new(register.offset / 4),
            fields: Parameter::new(register.mask()),
            ..Self::default()
        }
    }
}

impl Logic for Setting {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, held);
        self.word.next = self.held.q.val() & self.fields.val();
        self.value.next = 0.into();
        if self.access.val().address == self.address.val() {
            self.value.next = self.word.val();
            if self.access.val().write {
                self.held.d.next = (self.held.q.val() & !self.access.val().mask)
                    | (self.access.val().data & self.access.val().mask);
            }
        }
        if self.reset.val() {
            self.held.d.next = 0.into();
        }
    }
}
