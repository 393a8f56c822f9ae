//! FRL_stat as a block of its own.

pub mod properties;
mod reference;
mod rig;
mod waveforms;
