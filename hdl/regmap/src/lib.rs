//! The one table of HSC's fields, registers, records and profiles.
//!
//! Gateware, driver, model and documentation all take their bit positions from here.
//!
//! ```
//! use hsc_regmap::reg::init;
//!
//! assert_eq!(init::ENABLE.put(1) | init::MAXRANGE.put(1023), 0x7ff);
//! ```
#![no_std]

pub mod blink;
mod build;
pub mod code;
mod ends;
mod field;
pub mod map;
mod metrics;
mod monitors;
#[doc(hidden)]
pub mod printout;
mod profile;
pub mod record;
pub mod reg;
mod register;
mod shape;
mod source_bits;
pub mod traffic;
pub mod transaction;
pub mod uart;
mod watched;

pub use build::{Build, BuildError};
pub use ends::{ControlPort, Tap};
pub use field::Field;
pub use metrics::Metrics;
pub use monitors::Monitors;
pub use profile::{Core, Profile};
pub use record::RecordFormat;
pub use register::{Access, Register};
#[doc(hidden)]
pub use shape::Shape;
pub use source_bits::{SourceBits, SourceBitsError};
pub use watched::{AddressUnit, WatchedBus};
