//! A row of registers.

use rust_hdl::prelude::*;

use super::{Fitted, Parameter, Ram};

/// Gives its input again `CLOCKS` clocks later, which is from 1 to 16.
#[derive(LogicBlock, Settle)]
pub struct Delay<T: Synth, const CLOCKS: usize> {
    /// Everything happens at its rising edge.
    pub clock: Signal<In, Clock>,
    /// Taken at every edge.
    pub early: Signal<In, T>,
    /// Zero until the first value arrives.
    pub late: Signal<Out, T>,

    stage: Vec<DFF<T>>,
    ram: Fitted<Ram<T>>,
    position: Fitted<DFF<Bits<4>>>,
    ahead: Parameter<Bits<16>>,
    oldest: Signal<Local, Bits<4>>,
}

impl<T: Synth, const CLOCKS: usize> Delay<T, CLOCKS> {
    /// With `in_ram`, which takes two clocks or more, a small RAM stands for all but one register.
    pub fn new(in_ram: bool) -> Self {
        assert!((1 + usize::from(in_ram)..=16).contains(&CLOCKS), "a delay of {CLOCKS}");
        Self {
            clock: Signal::default(),
            early: Signal::default(),
            late: Signal::default(),
            stage: (0..if in_ram { 0 } else { CLOCKS }).map(|_| DFF::default()).collect(),
            ram: Fitted::when(in_ram, || Ram::new(16)),
            position: Fitted::when(in_ram, DFF::default),
            ahead: Parameter::new(CLOCKS - 1),
            oldest: Signal::default(),
        }
    }
}

impl<T: Synth, const CLOCKS: usize> Default for Delay<T, CLOCKS> {
    fn default() -> Self {
        Self::new(false)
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
        self.oldest.next = 0.into();
        for i in 0..self.ram.count() {
            self.oldest.next = self.position[i].q.val();
            self.position[i].clock.next = self.clock.val();
            self.position[i].d.next = self.oldest.val() + 1;
            self.ram[i].read_clock.next = self.clock.val();
            self.ram[i].read_enable.next = true;
            self.ram[i].read_address.next = bit_cast::<16, 4>(self.oldest.val());
            self.ram[i].write_clock.next = self.clock.val();
            self.ram[i].write_enable.next = true;
            self.ram[i].write_address.next =
                bit_cast::<16, 4>(self.oldest.val()) + self.ahead.val();
            self.ram[i].write_data.next = self.early.val();
            self.late.next = self.ram[i].read_data.val();
        }
    }
}
