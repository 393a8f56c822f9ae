//! From one high bit to its number.

use rust_hdl::prelude::*;

use super::Parameter;

/// The position of the one high bit of `one_hot`, or zero. Combinational, for up to 32 bits.
#[derive(LogicBlock, Settle)]
pub struct Encoder<const N: usize> {
    /// At most one bit is high. Several give their numbers ORed.
    pub one_hot: Signal<In, Bits<N>>,
    /// In the same clock.
    pub position: Signal<Out, Bits<5>>,
    /// For each bit of `position`, the inputs whose number has it.
    with_bit: [Parameter<Bits<N>>; 5],
}

impl<const N: usize> Default for Encoder<N> {
    fn default() -> Self {
        let with_bit = |bit| {
            (0..N).filter(|input| input >> bit & 1 == 1).map(|input| 1_u64 << input).sum::<u64>()
        };
        Self {
            one_hot: Signal::default(),
            position: Signal::default(),
            with_bit: std::array::from_fn(|bit| Parameter::new(with_bit(bit))),
        }
    }
}

impl<const N: usize> Logic for Encoder<N> {
    #[hdl_gen]
    fn update(&mut self) {
        self.position.next = 0.into();
        for bit in 0..5 {
            self.position.next = self
                .position
                .val()
                .replace_bit(bit, (self.one_hot.val() & self.with_bit[bit].val()).any());
        }
    }
}
