//! Dual-port RAM.

use rust_hdl::prelude::*;

use super::Parameter;

/// A RAM with one write port and one read port, each with a clock of its own.
///
/// Beside RustHDL's `DFF`, this is the only primitive: the exporter knows it by
/// [`MARK`](Self::MARK). Unlike RustHDL's own RAM it has a read enable, a depth chosen at run
/// time, and the same contents (zeros) at power-up in every simulator.
#[derive(LogicBlock, Settle, Default)]
pub struct Ram<T: Synth> {
    /// A word is written at its rising edge.
    pub write_clock: Signal<In, Clock>,
    /// Writes at this edge.
    pub write_enable: Signal<In, Bit>,
    /// Bits beyond the depth are ignored.
    pub write_address: Signal<In, Bits<16>>,
    /// Read only with `write_enable`.
    pub write_data: Signal<In, T>,
    /// A word is read at its rising edge.
    pub read_clock: Signal<In, Clock>,
    /// Reads at this edge.
    pub read_enable: Signal<In, Bit>,
    /// Bits beyond the depth are ignored.
    pub read_address: Signal<In, Bits<16>>,
    /// Changes one clock after `read_enable` and holds otherwise. What a read of the word being
    /// written returns is not promised, so that a synthesiser need add no bypass logic.
    pub read_data: Signal<Out, T>,
    depth: Parameter<Bits<32>>,
    _words: Vec<T>,
}

impl Ram<Bit> {
    /// The text that stands for a RAM in RustHDL's syntax tree.
    pub const MARK: &str = "hsc dual-port RAM";
}

impl<T: Synth> Ram<T> {
    /// A RAM of `depth` words, a power of two from 2 to 65536.
    pub fn new(depth: usize) -> Self {
        assert!(depth.is_power_of_two() && (2..=1 << 16).contains(&depth), "RAM depth {depth}");
        Self { depth: Parameter::new(depth), _words: vec![T::default(); depth], ..Self::default() }
    }
}

impl<T: Synth> Logic for Ram<T> {
    fn update(&mut self) {
        let last = self._words.len() - 1;
        if self.read_clock.pos_edge() && self.read_enable.val() {
            self.read_data.next = self._words[self.read_address.val().index() & last];
        }
        if self.write_clock.pos_edge() && self.write_enable.val() {
            self._words[self.write_address.val().index() & last] = self.write_data.val();
        }
    }

    fn connect(&mut self) {
        self.read_data.connect();
    }

    fn hdl(&self) -> Verilog {
        Verilog::Custom(Ram::MARK.into())
    }
}
