//! Why a measurement failed, and what would cure it.

use std::io;

use hsc_host::capture::RecorderError;
use hsc_host::{BusError, DriverError, ReplayError};
use hsc_input::{InputError, TraceError, TraceFault, WaveformError, WaveformFault};
use hsc_regmap::{Profile, SourceBits};
use hsc_report::MergeError;
use hsc_sim::EngineError;

/// Why a file or a device could not be measured. `E` is the error of the events' source.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error<E = InputError> {
    /// An address names no device.
    #[error(transparent)]
    Address(#[from] AddressError),
    /// The input could not be opened.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The link to a device or a simulator failed.
    #[error(transparent)]
    Link(#[from] BusError),
    /// The simulator did not start.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// The monitor failed.
    #[error(transparent)]
    Driver(#[from] DriverError),
    /// The monitor would count nothing without a configuration.
    #[error("this monitor has only FRL_stat: name its counters")]
    NoCounters,
    /// The plan is for FRL_dyn, and the monitor has FRL_map in its place.
    #[error("this monitor has no FRL_dyn: count with FRL_map")]
    NoDynamic,
    /// A replay stopped.
    #[error(transparent)]
    Replay(#[from] ReplayError<E>),
    /// A replay's capture could not be written.
    #[error("cannot write the capture: {0}")]
    Capture(io::Error),
    /// A recording stopped.
    #[error(transparent)]
    Recording(#[from] RecorderError),
    /// A recording could not be summed.
    #[error(transparent)]
    Sum(#[from] MergeError),
}

/// What is wrong with a [`DeviceAddress`](crate::DeviceAddress), and how to write it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct AddressError(pub(crate) String);

/// What to change, for a program to put in the terms of its own options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// The device's address.
    Address,
    /// The trace's format.
    Format,
    /// FRL_stat's configuration.
    Config,
    /// The choice of counters.
    Monitors,
    /// The epochs.
    Epochs,
    /// Simulate this profile.
    Profile(Profile),
    /// Count every source as one.
    MergeSources,
    /// Either of those two.
    ProfileOrMergeSources(Profile),
    /// Take the source from some bits of a bus's id, such as these, or merge the sources. The
    /// profile, if there is one, would take the whole id.
    SourceBits(SourceBits, Option<Profile>),
}

impl Error {
    /// What would cure it, if the caller has a say in that.
    pub fn hint(&self) -> Option<Hint> {
        match self {
            Self::Address(_) => Some(Hint::Address),
            Self::Input(InputError::FormatOfWaveform(_)) => Some(Hint::Format),
            Self::NoCounters | Self::Driver(DriverError::NoStatic) => Some(Hint::Config),
            Self::NoDynamic | Self::Driver(DriverError::NoMap) => Some(Hint::Monitors),
            Self::Replay(ReplayError::Epochs(_)) => Some(Hint::Epochs),
            Self::Replay(ReplayError::Misfit { misfit, .. }) => {
                match (misfit.profile_that_fits(), misfit.source_is_too_wide()) {
                    (Some(profile), true) => Some(Hint::ProfileOrMergeSources(profile)),
                    (Some(profile), false) => Some(Hint::Profile(profile)),
                    (None, is_too_wide) => is_too_wide.then_some(Hint::MergeSources),
                }
            }
            Self::Replay(ReplayError::Source(InputError::Trace(TraceError {
                fault: TraceFault::WideSource(_),
                ..
            }))) => Some(Hint::MergeSources),
            Self::Replay(ReplayError::Source(InputError::Waveform(WaveformError {
                fault: WaveformFault::WideSource { source_id, fitting, .. },
                ..
            }))) => {
                let fits = |profile: &Profile| source_id >> profile.id_bits == 0;
                Some(Hint::SourceBits(*fitting, Profile::ALL.iter().copied().find(fits)))
            }
            _ => None,
        }
    }
}
