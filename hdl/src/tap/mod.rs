//! Taps: passive blocks that turn a bus's traffic into events.

mod blink;
pub mod bus;
mod crossing;
mod generator;
mod generator_pattern;
mod order;

pub use blink::{BLinkPins, BLinkRegisters, BLinkTap, blink_tap};
pub use generator::Generator;
pub use order::Order;
