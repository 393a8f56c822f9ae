//! A pulse every so many clocks.

use rust_hdl::prelude::*;

use super::Parameter;

/// Raises `due` for one clock, `first` clocks after `restart` was last high and then every `period`.
#[derive(LogicBlock, Settle, Default)]
pub struct Interval {
    /// Everything happens at its rising edge.
    pub clock: Signal<In, Clock>,
    /// Holds the count at its start while it is high.
    pub restart: Signal<In, Bit>,
    /// Depends on no input of the same clock.
    pub due: Signal<Out, Bit>,

    left: DFF<Bits<32>>,
    first: Parameter<Bits<32>>,
    period: Parameter<Bits<32>>,
    /// The bits that the count needs. Synthesis removes the others.
    used: Parameter<Bits<32>>,
}

impl Interval {
    /// Both times are in clocks, and at least one.
    pub fn new(first: u32, period: u32) -> Self {
        Self {
            first: Parameter::new(first - 1),
            period: Parameter::new(period - 1),
            used: Parameter::new(u32::MAX >> first.max(period).leading_zeros()),
            ..Self::default()
        }
    }
}

impl Logic for Interval {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, left);
        self.due.next = !self.left.q.val().any();
        self.left.d.next = (self.left.q.val() - 1) & self.used.val();
        if !self.left.q.val().any() {
            self.left.d.next = self.period.val();
        }
        if self.restart.val() {
            self.left.d.next = self.first.val();
        }
    }
}
