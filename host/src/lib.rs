//! The driver.

mod bus;

pub use bus::{Bus, BusError};
