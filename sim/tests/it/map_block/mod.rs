//! FRL_map as a block of its own.

mod bounds;
pub mod properties;
mod rig;
mod watching;
mod waveforms;
