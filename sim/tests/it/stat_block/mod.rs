//! FRL_stat as a block of its own.

mod properties;
mod reference;
mod rig;
mod waveforms;
