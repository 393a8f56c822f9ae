//! FRL_dyn as a block of its own.

mod properties;
pub mod reference;
mod rig;
pub mod script;
mod waveforms;
