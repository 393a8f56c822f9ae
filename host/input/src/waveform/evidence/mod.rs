//! What a waveform of any protocol shows about the right way to read it.

mod activity;
mod findings;
mod reset;
mod strides;

pub use activity::{Activity, CLEAR_MAJORITY, Edge};
pub use findings::{Finding, Findings, Start, Timescale};
pub use reset::{Polarity, ResetEvidence};
pub use strides::Strides;
