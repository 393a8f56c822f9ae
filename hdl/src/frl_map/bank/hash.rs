//! From a key to its slot.

use hsc_regmap::Shape;
use rust_hdl::prelude::*;

use crate::parts::Parameter;
use crate::record::Key;

/// One way's hash, as [`Shape::slot_of_bit`] defines it. Combinational.
#[derive(LogicBlock, Settle, Default)]
pub struct Hash<const I: usize, const A: usize> {
    pub key: Signal<In, Key<I, A>>,
    pub slot: Signal<Out, Bits<16>>,

    /// For each bit of the slot, the bits of each field that it depends on.
    of_base: Vec<Parameter<Bits<A>>>,
    of_kind: Vec<Parameter<Bits<2>>>,
    of_src: Vec<Parameter<Bits<I>>>,
    of_dst: Vec<Parameter<Bits<I>>>,
}

impl<const I: usize, const A: usize> Hash<I, A> {
    pub fn new(way: usize, slot_bits: u32) -> Self {
        Self {
            of_base: masks(way, slot_bits, 0),
            of_kind: masks(way, slot_bits, A),
            of_src: masks(way, slot_bits, A + 2),
            of_dst: masks(way, slot_bits, A + 2 + I),
            ..Self::default()
        }
    }
}

fn masks<const W: usize>(way: usize, slot_bits: u32, first: usize) -> Vec<Parameter<Bits<W>>> {
    let slot_of = |bit: usize| u64::from(Shape::slot_of_bit(way, slot_bits, (first + bit) as u32));
    let mask = |slot_bit| (0..W).map(|bit| (slot_of(bit) >> slot_bit & 1) << bit).sum::<u64>();
    (0..slot_bits).map(|slot_bit| Parameter::new(mask(slot_bit))).collect()
}

impl<const I: usize, const A: usize> Logic for Hash<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        self.slot.next = 0.into();
        for i in 0..self.of_base.len() {
            self.slot.next = self.slot.val().replace_bit(
                i,
                (self.key.val().base & self.of_base[i].val()).xor()
                    ^ (self.key.val().kind & self.of_kind[i].val()).xor()
                    ^ (self.key.val().src & self.of_src[i].val()).xor()
                    ^ (self.key.val().dst & self.of_dst[i].val()).xor(),
            );
        }
    }
}
