//! The control ports other than PCI.

mod axi_lite;
mod bridge;
mod checksum;
mod receiver;
mod transmitter;
mod wishbone;

pub use axi_lite::{AxiLitePins, AxiLitePort};
pub use bridge::{UartBridge, UartPins};
pub use wishbone::{WishbonePort, WishbonePortPins};
