//! Simulated monitors.

#[cfg(feature = "gateware")]
#[doc(hidden)]
pub mod bench;
