//! The ring of a monitor with FRL_map, whose records are too long for a RAM of their own width.

use hsc_regmap::{Build, reg};
use rust_hdl::prelude::*;

use super::pointers::Pointers;
use crate::parts::{Parameter, Ram};
use crate::record::WordInput;
use crate::register_bus::{ADDRESS_BITS, Access, Request};

/// Takes one word a clock until it is full, and never overwrites a record that the host has not
/// freed. The write pointer moves with a record's last word, and no record is stopped half-way.
#[derive(LogicBlock, Settle, Default)]
pub struct WordRing {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub words: WordInput,
    /// More records are unread than the threshold allows.
    pub filled: Signal<Out, Bit>,
    pub access: Signal<In, Access>,
    pub value: Signal<Out, Bits<32>>,
    pub request: Signal<In, Request>,
    pub read_data: Signal<Out, Bits<32>>,

    pointers: Pointers,
    ram: Ram<Bits<32>>,
    /// Where the next word goes.
    place: DFF<Bits<16>>,
    /// A read, one and two clocks on.
    reading: DFF<Bits<2>>,
    fetched: DFF<Bits<32>>,
    answer: DFF<Bits<32>>,
    writing: Signal<Local, Bit>,
    base: Parameter<Bits<ADDRESS_BITS>>,
    /// The bits of a word address inside the ring.
    inside: Parameter<Bits<ADDRESS_BITS>>,
}

impl WordRing {
    pub fn new(build: &Build) -> Self {
        let words = build.ring_depth * build.record_format().words as u32;
        Self {
            pointers: Pointers::new(build.ring_depth),
            ram: Ram::new(words as usize),
            base: Parameter::new(reg::ring::OFFSET / 4),
            inside: Parameter::new(words - 1),
            ..Self::default()
        }
    }
}

impl Logic for WordRing {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, place, reading, fetched, answer);
        clock!(self, clock, pointers);
        self.words.ready.next = self.pointers.room.val();
        self.writing.next = self.words.valid.val() && self.pointers.room.val();
        self.pointers.reset.next = self.reset.val();
        self.pointers.push.next = self.writing.val() && self.words.last.val();
        self.pointers.access.next = self.access.val();
        self.value.next = self.pointers.value.val();
        self.filled.next = self.pointers.filled.val();

        self.ram.write_clock.next = self.clock.val();
        self.ram.write_enable.next = self.writing.val();
        self.ram.write_address.next = self.place.q.val();
        self.ram.write_data.next = self.words.word.val();
        if self.writing.val() {
            self.place.d.next =
                (self.place.q.val() + 1) & bit_cast::<16, ADDRESS_BITS>(self.inside.val());
        }
        if self.reset.val() {
            self.place.d.next = 0.into();
        }

        self.ram.read_clock.next = self.clock.val();
        self.ram.read_enable.next = true;
        self.ram.read_address.next = bit_cast::<16, ADDRESS_BITS>(self.request.val().address);
        self.reading.d.next = (self.reading.q.val() << 1).replace_bit(
            0,
            self.request.val().read
                && (self.request.val().address & !self.inside.val()) == self.base.val(),
        );
        self.fetched.d.next = self.ram.read_data.val();
        self.answer.d.next = 0.into();
        if self.reading.q.val().get_bit(1) {
            self.answer.d.next = self.fetched.q.val();
        }
        self.read_data.next = self.answer.q.val();
    }
}
