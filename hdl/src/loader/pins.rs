//! The loader's two ports on the board.

use rust_hdl::prelude::*;

use super::WORD_BITS;

/// A synchronous single-port RAM: `read_data` answers in the clock after `read`.
#[derive(LogicInterface, SettlePorts, Default)]
pub struct ImageRamPins {
    /// Reads at this edge.
    pub read: Signal<Out, Bit>,
    /// Writes at this edge.
    pub write: Signal<Out, Bit>,
    /// A word address.
    pub address: Signal<Out, Bits<WORD_BITS>>,
    /// Valid with `write`.
    pub write_data: Signal<Out, Bits<32>>,
    /// Bit n is high if byte n is written.
    pub byte_enable: Signal<Out, Bits<4>>,
    /// The word that was read a clock ago.
    pub read_data: Signal<In, Bits<32>>,
}

/// The second FPGA's configuration pins. The inputs may change at any time.
#[derive(LogicInterface, SettlePorts, Default)]
pub struct ConfigurationPins {
    /// PROGRAM, or CRESET_B.
    pub program_n: Signal<Out, Bit>,
    /// The byte-wide port's chip select, or SS.
    pub select_n: Signal<Out, Bit>,
    /// The configuration clock.
    pub clock: Signal<Out, Bit>,
    /// Bit 0 is the serial data, and byte-wide the first bit of the eight.
    pub data: Signal<Out, Bits<8>>,
    /// INIT, which is low while the FPGA is not ready for data, or has found an error.
    pub init_n: Signal<In, Bit>,
    /// DONE, or CDONE.
    pub done: Signal<In, Bit>,
}
