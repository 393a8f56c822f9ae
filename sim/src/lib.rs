//! Simulated monitors.

#[cfg(feature = "gateware")]
#[doc(hidden)]
pub mod bench;
#[cfg(feature = "gateware")]
#[doc(hidden)]
pub mod pci;

mod engine;
mod model;

pub use engine::{Device, Engine, EngineError};
pub use model::Model;
