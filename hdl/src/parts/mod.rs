//! General parts that the monitor's blocks are made of.

mod bundle;
mod constants;
mod encoder;
mod fifo;
mod fitted;
mod lowest;
mod parameter;
mod ram;

pub use encoder::Encoder;
pub use fifo::Fifo;
pub use fitted::Fitted;
pub use lowest::Lowest;
pub use parameter::Parameter;
pub use ram::Ram;

pub use pastey::paste;
