//! What a waveform of any protocol shows about the right way to read it.

mod activity;
mod reset;

pub use activity::{Activity, CLEAR_MAJORITY, Edge};
pub use reset::{Polarity, ResetEvidence};
