//! A priority chain.

use rust_hdl::prelude::*;

/// Keeps the lowest high bit of `all`. Combinational.
#[derive(LogicBlock, Settle, Default)]
pub struct Lowest<const N: usize> {
    /// Up to 32 bits.
    pub all: Signal<In, Bits<N>>,
    /// One high bit or none, in the same clock.
    pub first: Signal<Out, Bits<N>>,
    /// High from the lowest high bit upwards.
    above: Signal<Local, Bits<N>>,
}

impl<const N: usize> Logic for Lowest<N> {
    // Gates, not `all & -all`: a synthesiser cannot merge a carry chain with the logic around it.
    #[hdl_gen]
    fn update(&mut self) {
        self.above.next = self.all.val() | (self.all.val() << 1);
        self.above.next = self.above.val() | (self.above.val() << 2);
        self.above.next = self.above.val() | (self.above.val() << 4);
        self.above.next = self.above.val() | (self.above.val() << 8);
        self.above.next = self.above.val() | (self.above.val() << 16);
        self.first.next = self.all.val() & !(self.above.val() << 1);
    }
}
