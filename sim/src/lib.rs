//! Simulated monitors.

#[cfg(feature = "gateware")]
#[doc(hidden)]
pub mod bench;
#[cfg(feature = "gateware")]
#[doc(hidden)]
pub mod blink;
#[cfg(feature = "gateware")]
#[doc(hidden)]
pub mod board;
#[cfg(feature = "gateware")]
#[doc(hidden)]
pub mod pci;
#[cfg(feature = "gateware")]
#[doc(hidden)]
pub mod uart;
#[cfg(feature = "gateware")]
#[doc(hidden)]
pub mod verilator;
#[cfg(feature = "gateware")]
#[doc(hidden)]
pub mod waves;

mod engine;
mod model;
#[cfg(feature = "gateware")]
mod rtl;
#[doc(hidden)]
pub mod workload;

pub use engine::{Device, Engine, EngineError};
pub use model::Model;
#[doc(hidden)]
pub use model::{Playback, Position};
#[cfg(feature = "gateware")]
#[doc(hidden)]
pub use rtl::EventPins;
#[cfg(feature = "gateware")]
pub use rtl::RtlDevice;
#[cfg(feature = "gateware")]
pub use verilator::VerilatorError;
#[cfg(feature = "gateware")]
pub use waves::{Detail, Waves};
