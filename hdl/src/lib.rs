//! Gateware.
