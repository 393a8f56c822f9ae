//! What the engines have in common.

use hsc_host::{Bus, BusError, EventSink};
use hsc_regmap::{Build, BuildError, Profile};

/// A simulated monitor, whichever engine runs it.
pub trait Device: Bus + EventSink {
    /// Ends the simulation, and completes its waveform if it writes one.
    fn finish(&mut self) -> Result<(), BusError>;
}

/// Why an engine did not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// The monitor cannot be built.
    #[error(transparent)]
    Build(#[from] BuildError),
    /// The simulator failed.
    #[error(transparent)]
    Simulator(#[from] BusError),
    /// The exported Verilog could not be compiled or loaded.
    #[cfg(feature = "gateware")]
    #[error(transparent)]
    Verilator(#[from] crate::VerilatorError),
    /// The engine was left out of this build.
    #[error("this build has no gateware: use the model, or build with the `gateware` feature")]
    NoGateware,
    /// Another engine than the model was to run behind a link.
    #[error("only the model runs behind a link, and it writes no waveform: use it, or no link")]
    NoLink,
}

/// The profile with the widths of the events that this build takes.
pub(crate) fn event_widths(build: &Build) -> Profile {
    let mut widths = build.profile;
    widths.address_bits = build.address_bits();
    widths
}
