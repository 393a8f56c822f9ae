//! Simulated monitors.

#[cfg(feature = "gateware")]
#[doc(hidden)]
pub mod bench;
#[cfg(feature = "gateware")]
#[doc(hidden)]
pub mod pci;
