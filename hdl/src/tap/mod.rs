//! Taps: passive blocks that turn a bus's traffic into events.

mod blink;
mod crossing;

pub use blink::{BLinkPins, BLinkRegisters, BLinkTap, blink_tap};
