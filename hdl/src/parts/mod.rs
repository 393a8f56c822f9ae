//! General parts that the monitor's blocks are made of.

mod bundle;
mod constants;
mod fifo;
mod fitted;
mod ram;

pub use fifo::Fifo;
pub use fitted::Fitted;
pub use ram::Ram;

pub use pastey::paste;
