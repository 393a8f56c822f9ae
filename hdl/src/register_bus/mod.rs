//! The one interface between a control port and a monitor, and the blocks that answer on it.

mod page;
mod setting;
mod window;

use rust_hdl::prelude::*;

pub use self::page::{Access, Page};
pub use self::setting::Setting;
pub use self::window::Window;
use crate::bundle;

/// The bits of a word address in the register map.
pub const ADDRESS_BITS: usize = clog2(hsc_regmap::reg::SPAN as usize / 4);

/// The clocks from a read's request to its data.
pub const READ_LATENCY: usize = 3;

bundle! {
    /// What a control port asks of a monitor in one clock. `read` and `write` are never both high.
    pub struct Request {
        read: Bit,
        write: Bit,
        /// A word address.
        address: Bits<ADDRESS_BITS>,
        write_data: Bits<32>,
        /// Bit n is high if byte n is written.
        byte_enable: Bits<4>,
    }
}

/// A monitor's side of the register bus.
///
/// It takes a request in every clock, in order, and never stalls. `read_data` answers a read
/// exactly [three](READ_LATENCY) clocks after its request, and is zero in every other clock, so the
/// answers of several monitors can be ORed. A read has no side effect: a port may read ahead.
#[derive(LogicInterface, SettlePorts, Default)]
pub struct RegisterTarget {
    /// Taken at every rising edge.
    pub request: Signal<In, Request>,
    /// The answer to a read, otherwise zero.
    pub read_data: Signal<Out, Bits<32>>,
    /// A level, high while an enabled cause stands.
    pub interrupt: Signal<Out, Bit>,
}

/// A control port's side of the register bus. It is never stalled, and may read ahead.
#[derive(LogicInterface, SettlePorts, Default)]
#[join = "RegisterTarget"]
pub struct RegisterPort {
    /// `read` or `write` for one clock, never both, at a word `address`.
    pub request: Signal<Out, Request>,
    /// The answer three clocks after a read, otherwise zero.
    pub read_data: Signal<In, Bits<32>>,
    /// A level, high while an enabled cause stands.
    pub interrupt: Signal<In, Bit>,
}
