//! Leaves out the bits of a key that are always zero.

use hsc_regmap::Shape;
use rust_hdl::prelude::*;

use crate::parts::Parameter;
use crate::record::Key;

/// Clears the bits that the tap cannot set. Combinational.
///
/// Synthesis does not see that a RAM's bit is only ever written with zero. So a key is trimmed again
/// each time that it leaves one, and by shifts, which Yosys sees through sooner than a mask.
#[derive(LogicBlock, Settle, Default)]
pub struct Trim<const I: usize, const A: usize> {
    pub whole: Signal<In, Key<I, A>>,
    pub trimmed: Signal<Out, Key<I, A>>,

    raised: Signal<Local, Key<I, A>>,
    /// The bits that go from the top of each field, and from the bottom of the base.
    above_src: Parameter<Bits<6>>,
    above_base: Parameter<Bits<6>>,
    below_base: Parameter<Bits<6>>,
    has_dst: Parameter<Bit>,
}

impl<const I: usize, const A: usize> Trim<I, A> {
    /// It also clears the `shift` lowest bits of the base.
    pub fn new(shape: &Shape, shift: u32) -> Self {
        Self {
            above_src: Parameter::new(I as u32 - shape.source_bits),
            above_base: Parameter::new(A as u32 - shape.address_bits),
            below_base: Parameter::new(shift),
            has_dst: Parameter::flag(shape.has_destinations),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for Trim<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        self.raised.next = self.whole.val();
        self.raised.next.src = self.whole.val().src << self.above_src.val();
        self.raised.next.base = self.whole.val().base << self.above_base.val();
        self.trimmed.next = self.raised.val();
        self.trimmed.next.src = self.raised.val().src >> self.above_src.val();
        self.trimmed.next.base = ((self.raised.val().base >> self.above_base.val())
            >> self.below_base.val())
            << self.below_base.val();
        if !self.has_dst.val() {
            self.trimmed.next.dst = 0.into();
        }
    }
}
