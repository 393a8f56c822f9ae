//! The serial control port.

mod bridge;
mod receiver;
mod transmitter;

pub use bridge::{UartBridge, UartPins};
