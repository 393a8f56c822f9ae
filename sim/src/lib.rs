//! Simulated monitors.
