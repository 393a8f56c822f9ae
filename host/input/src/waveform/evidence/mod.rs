//! What a waveform itself shows about the right way to read it.

mod activity;
mod axi;
mod reset;
mod wishbone;

pub use activity::{Activity, Edge};
pub use axi::AxiEvidence;
pub use reset::{Polarity, ResetEvidence};
pub use wishbone::WishboneEvidence;

/// One side of the evidence outweighs the other when it is this many times as large.
const CLEAR_MAJORITY: u64 = 10;
