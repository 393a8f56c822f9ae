//! FRL_dyn as a block of its own.

pub mod properties;
pub mod reference;
mod rig;
pub mod script;
mod waveforms;
