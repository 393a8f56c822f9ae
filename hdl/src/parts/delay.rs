//! A row of registers.

use rust_hdl::prelude::*;

/// Gives its input again `CLOCKS` clocks later, which is one or more.
#[derive(LogicBlock, Settle)]
pub struct Delay<T: Synth, const CLOCKS: usize> {
    /// Everything happens at its rising edge.
    pub clock: Signal<In, Clock>,
    /// Taken at every edge.
    pub early: Signal<In, T>,
    /// Zero until the first value arrives.
    pub late: Signal<Out, T>,

    stage: [DFF<T>; CLOCKS],
}

impl<T: Synth, const CLOCKS: usize> Default for Delay<T, CLOCKS> {
    fn default() -> Self {
        let (clock, early, late) = Default::default();
        Self { clock, early, late, stage: std::array::from_fn(|_| DFF::default()) }
    }
}

impl<T: Synth, const CLOCKS: usize> Logic for Delay<T, CLOCKS> {
    #[hdl_gen]
    fn update(&mut self) {
        self.late.next = self.early.val();
        for i in 0..self.stage.len() {
            self.stage[i].clock.next = self.clock.val();
            self.stage[i].d.next = self.late.val();
            self.late.next = self.stage[i].q.val();
        }
    }
}
