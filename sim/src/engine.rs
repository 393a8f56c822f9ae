//! The choice between simulators.

use hsc_host::{Bus, BusError, EventSink};
use hsc_regmap::{Build, BuildError, Profile};

use crate::Model;

/// A simulated monitor, whichever engine runs it.
pub trait Device: Bus + EventSink {
    /// Ends the simulation, and completes its waveform if it writes one.
    fn finish(&mut self) -> Result<(), BusError>;
}

impl Device for Model {
    fn finish(&mut self) -> Result<(), BusError> {
        Ok(())
    }
}

/// The profile with the widths of the events that this build takes.
pub(crate) fn event_widths(build: &Build) -> Profile {
    let mut widths = build.profile;
    widths.address_bits = build.address_bits();
    widths
}

/// A way to simulate a monitor. All give the same records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The fast twin in software.
    #[default]
    Model,
    /// The gateware, clock by clock, with every register access a PCI cycle.
    Rtl,
    /// The exported Verilog, which Verilator compiles on first use. With event ports, its registers
    /// are reached without PCI.
    Verilator,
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
}

impl Engine {
    /// Every engine.
    pub const ALL: &[Self] = &[Self::Model, Self::Rtl, Self::Verilator];

    /// The name on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Model => "model",
            Self::Rtl => "rtl",
            Self::Verilator => "verilator",
        }
    }

    /// Starts a monitor, disabled and empty.
    pub fn start(self, build: Build) -> Result<Box<dyn Device>, EngineError> {
        self.start_with_notice(build, || ())
    }

    /// Like [`start`](Self::start), but calls `on_compile` before waiting for a compiler.
    #[cfg_attr(not(feature = "gateware"), expect(unused_variables))]
    pub fn start_with_notice(
        self,
        build: Build,
        on_compile: fn(),
    ) -> Result<Box<dyn Device>, EngineError> {
        build.check()?;
        match self {
            Self::Model => Ok(Box::new(Model::new(build)?)),
            #[cfg(feature = "gateware")]
            Self::Rtl => Ok(Box::new(crate::RtlDevice::new(build, None)?)),
            #[cfg(feature = "gateware")]
            Self::Verilator => {
                let verilator = crate::verilator::Verilator::default().on_compile(on_compile);
                Ok(match build.tap {
                    hsc_regmap::Tap::Events => {
                        Box::new(crate::verilator::VerilatedDevice::new(build, &verilator)?)
                    }
                    _ => Box::new(crate::RtlDevice::verilated(build, &verilator)?),
                })
            }
            #[cfg(not(feature = "gateware"))]
            Self::Rtl | Self::Verilator => Err(EngineError::NoGateware),
        }
    }
}
