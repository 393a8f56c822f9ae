//! A kilobyte of registers on the register bus.

use hsc_regmap::code::KEY;
use hsc_regmap::reg::command;
use rust_hdl::prelude::*;

use super::{ADDRESS_BITS, Request};
use crate::parts::Parameter;
use crate::{bundle, constants};

bundle! {
    /// A request to one page, a clock after it was on the bus.
    pub struct Access {
        read: Bit,
        write: Bit,
        /// A write of a whole word that carries the key.
        keyed: Bit,
        /// A word address that lies in the page even when nothing is asked of it.
        address: Bits<ADDRESS_BITS>,
        data: Bits<32>,
        /// The bits of `data` that are enabled.
        mask: Bits<32>,
    }
}

constants! {
    struct Guard {
        key: 8 = KEY,
        key_at: 5 = command::KEY.lsb,
        /// The bits of a word address inside a page.
        inside: 15 = 0xff_u8,
    }
}

/// Gives the registers of a page a clock to be written or read, and keeps the bus's timing.
#[derive(LogicBlock, Settle, Default)]
pub struct Page {
    pub clock: Signal<In, Clock>,
    /// The bus's request, for any page.
    pub request: Signal<In, Request>,
    /// `value` with the bus's latency, otherwise zero.
    pub read_data: Signal<Out, Bits<32>>,
    /// `request` a clock later. It asks for nothing unless it is for this page.
    pub access: Signal<Out, Access>,
    /// The register at `access.address`, in the same clock.
    pub value: Signal<In, Bits<32>>,

    taken: DFF<Access>,
    answering: DFF<Bit>,
    sampled: DFF<Bits<32>>,
    answer: DFF<Bits<32>>,
    selected: Signal<Local, Bit>,
    mask: Signal<Local, Bits<32>>,
    base: Parameter<Bits<ADDRESS_BITS>>,
    /// The bits of each byte of a word.
    bytes: Vec<Parameter<Bits<32>>>,
    guard: Guard,
}

impl Page {
    /// The page that holds the byte offset.
    pub fn at(offset: u32) -> Self {
        let bytes = (0..4).map(|byte| Parameter::new(0xff_u32 << (8 * byte))).collect();
        Self { base: Parameter::new((offset / 4) & !0xff), bytes, ..Self::default() }
    }
}

impl Logic for Page {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, taken, answering, sampled, answer);
        self.selected.next =
            (self.request.val().address & !self.guard.inside.val()) == self.base.val();
        self.mask.next = 0.into();
        for byte in 0..4 {
            if self.request.val().byte_enable.get_bit(byte) {
                self.mask.next = self.mask.val() | self.bytes[byte].val();
            }
        }
        self.taken.d.next.read = self.selected.val() && self.request.val().read;
        self.taken.d.next.write = self.selected.val() && self.request.val().write;
        self.taken.d.next.keyed = self.selected.val()
            && self.request.val().write
            && self.request.val().byte_enable.all()
            && self.request.val().write_data.get_bits::<8>(self.guard.key_at.val().index())
                == self.guard.key.val();
        self.taken.d.next.address = self.request.val().address & self.guard.inside.val();
        self.taken.d.next.data = self.request.val().write_data;
        self.taken.d.next.mask = self.mask.val();
        self.access.next = self.taken.q.val();
        self.access.next.address = self.taken.q.val().address | self.base.val();

        self.answering.d.next = self.taken.q.val().read;
        self.sampled.d.next = self.value.val();
        self.answer.d.next = 0.into();
        if self.answering.q.val() {
            self.answer.d.next = self.sampled.q.val();
        }
        self.read_data.next = self.answer.q.val();
    }
}
