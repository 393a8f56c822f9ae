//! General parts that the monitor's blocks are made of.

mod bundle;
mod constants;
mod delay;
mod encoder;
mod fifo;
mod fitted;
mod interval;
mod lowest;
mod narrow;
mod parameter;
mod power_up;
mod ram;
mod reset_bridge;
mod synchronizer;
mod two_clock_fifo;

pub use delay::Delay;
pub use encoder::Encoder;
pub use fifo::Fifo;
pub use fitted::Fitted;
pub use interval::Interval;
pub use lowest::Lowest;
pub use narrow::Narrow;
pub use parameter::Parameter;
pub use power_up::{ResetRelease, WipedRam};
pub use ram::Ram;
pub use reset_bridge::ResetBridge;
pub use synchronizer::{Relay, Synchronizer};
pub use two_clock_fifo::TwoClockFifo;

pub use pastey::paste;
