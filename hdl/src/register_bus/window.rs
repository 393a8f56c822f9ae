//! An array of records on the register bus.

use hsc_regmap::record::Layout;
use rust_hdl::prelude::*;

use super::{ADDRESS_BITS, Request};
use crate::parts::Parameter;
use crate::record::{Record, RecordPacker};

/// Answers reads from a RAM of records. What is no record reads as zeros.
#[derive(LogicBlock, Settle, Default)]
pub struct Window<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    /// The bus's request, for any address. Writes are ignored.
    pub request: Signal<In, Request>,
    /// A word of the record with the bus's latency, otherwise zero.
    pub read_data: Signal<Out, Bits<32>>,
    /// The record that `request` names, in the same clock.
    pub position: Signal<Out, Bits<16>>,
    /// That record, one clock later.
    pub record: Signal<In, Record<I, A>>,

    /// A read, one and two clocks on.
    reading: DFF<Bits<2>>,
    asked_word: DFF<Bits<2>>,
    word: DFF<Bits<2>>,
    fetched: DFF<Record<I, A>>,
    answer: DFF<Bits<32>>,
    packer: RecordPacker<I, A>,
    base: Parameter<Bits<ADDRESS_BITS>>,
    /// The bits of a word address inside the array.
    inside: Parameter<Bits<ADDRESS_BITS>>,
    /// The bits of a word address inside a record.
    inside_record: Parameter<Bits<2>>,
    stride_log2: Parameter<Bits<2>>,
}

impl<const I: usize, const A: usize> Window<I, A> {
    /// A window at the byte offset on `records` records, each `stride` words after the last.
    pub fn new(offset: u32, records: u32, stride: u32, layout: Layout) -> Self {
        Self {
            packer: RecordPacker::new(layout),
            base: Parameter::new(offset / 4),
            inside: Parameter::new(records * stride - 1),
            inside_record: Parameter::new(stride - 1),
            stride_log2: Parameter::new(stride.ilog2()),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for Window<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, reading, asked_word, word, fetched, answer);
        self.position.next =
            bit_cast::<16, ADDRESS_BITS>(self.request.val().address & self.inside.val())
                >> self.stride_log2.val();
        self.reading.d.next = (self.reading.q.val() << 1).replace_bit(
            0,
            self.request.val().read
                && (self.request.val().address & !self.inside.val()) == self.base.val(),
        );
        self.asked_word.d.next =
            self.request.val().address.get_bits::<2>(0) & self.inside_record.val();
        self.word.d.next = self.asked_word.q.val();
        self.fetched.d.next = self.record.val();

        self.packer.record.next = self.fetched.q.val();
        self.answer.d.next = 0.into();
        if self.reading.q.val().get_bit(1) && self.fetched.q.val().reason.any() {
            if self.word.q.val() == 0 {
                self.answer.d.next = self.packer.packed.val().get_bits::<32>(0);
            } else if self.word.q.val() == 1 {
                self.answer.d.next = self.packer.packed.val().get_bits::<32>(32);
            } else if self.word.q.val() == 2 {
                self.answer.d.next = self.packer.packed.val().get_bits::<32>(64);
            } else {
                self.answer.d.next = self.packer.packed.val().get_bits::<32>(96);
            }
        }
        self.read_data.next = self.answer.q.val();
    }
}
