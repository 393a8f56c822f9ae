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

mod bridge;
mod device;
mod engine;
mod model;
#[cfg(feature = "gateware")]
mod oscilloscope;
#[cfg(feature = "gateware")]
mod read_ahead;
#[cfg(feature = "gateware")]
mod rtl;
#[cfg(target_os = "linux")]
mod terminal;
#[cfg(feature = "gateware")]
mod verilated_device;
#[doc(hidden)]
pub mod workload;

#[cfg(feature = "gateware")]
#[doc(inline)]
pub use bench::{Bench, CheckError, Pin};
#[doc(hidden)]
pub use bridge::{Bridge, RequestHeader};
pub use device::{Device, EngineError};
pub use engine::Engine;
pub use model::{Linked, Model};
#[doc(hidden)]
pub use model::{Playback, Position};
#[cfg(feature = "gateware")]
#[doc(hidden)]
pub use oscilloscope::Oscilloscope;
#[cfg(feature = "gateware")]
#[doc(hidden)]
pub use rtl::EventPins;
#[cfg(feature = "gateware")]
pub use rtl::RtlDevice;
#[cfg(target_os = "linux")]
#[doc(hidden)]
pub use terminal::PseudoTerminal;
#[cfg(feature = "gateware")]
pub use verilator::VerilatorError;
#[cfg(feature = "gateware")]
pub use waves::{Detail, Waves};
