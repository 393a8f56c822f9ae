//! Leaves out the bits of a key that are always zero.

use hsc_regmap::Shape;
use rust_hdl::prelude::*;

use crate::parts::Parameter;
use crate::record::Key;

/// Clears the bits that the tap cannot set. Combinational.
///
/// Synthesis drops a RAM's bit that nothing reads, but keeps one that is only ever written with
/// zero. So a key is trimmed again each time that it leaves a RAM.
#[derive(LogicBlock, Settle, Default)]
pub struct Trim<const I: usize, const A: usize> {
    pub whole: Signal<In, Key<I, A>>,
    pub trimmed: Signal<Out, Key<I, A>>,

    src: Parameter<Bits<I>>,
    dst: Parameter<Bits<I>>,
    base: Parameter<Bits<A>>,
}

impl<const I: usize, const A: usize> Trim<I, A> {
    /// It also clears the `shift` lowest bits of the base.
    pub fn new(shape: &Shape, shift: u32) -> Self {
        let ones = |bits: u32| (1_u64 << bits) - 1;
        Self {
            src: Parameter::new(ones(shape.source_bits)),
            dst: Parameter::new(ones(shape.destination_bits)),
            base: Parameter::new(ones(shape.address_bits) & !ones(shift)),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for Trim<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        self.trimmed.next.src = self.whole.val().src & self.src.val();
        self.trimmed.next.dst = self.whole.val().dst & self.dst.val();
        self.trimmed.next.kind = self.whole.val().kind;
        self.trimmed.next.base = self.whole.val().base & self.base.val();
    }
}
