//! The image RAM's one port: the streamer's during a load, and otherwise the host's.

use hsc_regmap::reg::loader_window;
use rust_hdl::prelude::*;

use super::{ImageRam, ImageRamPins, WORD_BITS};
use crate::constants;
use crate::parts::Parameter;
use crate::register_bus::{ADDRESS_BITS, READ_LATENCY, Request};

// A clock to the RAM's pins, one in the RAM, and one back.
const _: () = assert!(READ_LATENCY == 3);

constants! {
    struct Map {
        base: 15 = loader_window::OFFSET / 4,
        inside: 15 = loader_window::REGISTER.words - 1,
        page_at: 5 = loader_window::REGISTER.words.ilog2(),
    }
}

#[derive(LogicBlock, Settle, Default)]
pub(super) struct ImageWindow {
    pub clock: Signal<In, Clock>,
    pub request: Signal<In, Request>,
    pub read_data: Signal<Out, Bits<32>>,
    pub page: Signal<In, Bits<32>>,
    pub loading: Signal<In, Bit>,
    /// The word that the streamer wants.
    pub wanted: Signal<In, Bits<WORD_BITS>>,
    pub word: Signal<Out, Bits<32>>,
    pub ram: ImageRamPins,

    reading: DFF<Bit>,
    writing: DFF<Bit>,
    address: DFF<Bits<WORD_BITS>>,
    write_data: DFF<Bits<32>>,
    byte_enable: DFF<Bits<4>>,
    /// A read of the host's, one and two clocks on.
    asked: DFF<Bits<2>>,
    answer: DFF<Bits<32>>,
    place: Signal<Local, Bits<32>>,
    selected: Signal<Local, Bit>,
    /// The bits that a word address in the RAM can have.
    in_ram: Parameter<Bits<32>>,
    map: Map,
}

impl ImageWindow {
    pub(super) fn new(ram: ImageRam) -> Self {
        Self { in_ram: Parameter::new(ram.bytes() / 4 - 1), ..Self::default() }
    }
}

impl Logic for ImageWindow {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, reading, writing, address, write_data, byte_enable, asked, answer);
        self.ram.read.next = self.reading.q.val();
        self.ram.write.next = self.writing.q.val();
        self.ram.address.next = self.address.q.val() & self.in_ram.val().get_bits::<WORD_BITS>(0);
        self.ram.write_data.next = self.write_data.q.val();
        self.ram.byte_enable.next = self.byte_enable.q.val();
        self.word.next = self.ram.read_data.val();
        self.read_data.next = self.answer.q.val();

        self.place.next = (self.page.val() << self.map.page_at.val())
            | bit_cast::<32, ADDRESS_BITS>(self.request.val().address & self.map.inside.val());
        self.selected.next = !self.loading.val()
            && (self.request.val().address & !self.map.inside.val()) == self.map.base.val()
            && !(self.place.val() & !self.in_ram.val()).any();

        self.reading.d.next =
            self.loading.val() || (self.selected.val() && self.request.val().read);
        self.writing.d.next = self.selected.val() && self.request.val().write;
        self.address.d.next = self.place.val().get_bits::<WORD_BITS>(0);
        if self.loading.val() {
            self.address.d.next = self.wanted.val();
        }
        self.write_data.d.next = self.request.val().write_data;
        self.byte_enable.d.next = self.request.val().byte_enable;

        self.asked.d.next = (self.asked.q.val() << 1)
            .replace_bit(0, self.selected.val() && self.request.val().read);
        self.answer.d.next = 0.into();
        if self.asked.q.val().get_bit(1) {
            self.answer.d.next = self.ram.read_data.val();
        }
    }
}
