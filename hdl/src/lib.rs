//! HSC's gateware, in RustHDL.
//!
//! Each function here builds one design, ready to be simulated or exported.

// `#[hdl_gen]` translates a fixed set of forms, and these lints suggest others.
#![allow(clippy::needless_range_loop, clippy::manual_range_contains, clippy::assign_op_pattern)]

mod design;
#[doc(hidden)]
pub mod parts;
#[doc(hidden)]
pub mod pci_target;
mod register_bus;

pub use design::{Design, Port};
#[doc(hidden)]
pub use design::{Leaves, Ports};
pub use pci_target::{PciIds, pci_target};
