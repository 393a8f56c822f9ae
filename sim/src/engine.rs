//! The choice between simulators.

use hsc_regmap::Build;

use crate::{Device, EngineError, Model};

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
                        Box::new(crate::verilated_device::VerilatedDevice::new(build, &verilator)?)
                    }
                    _ => Box::new(crate::RtlDevice::verilated(build, &verilator)?),
                })
            }
            #[cfg(not(feature = "gateware"))]
            Self::Rtl | Self::Verilator => Err(EngineError::NoGateware),
        }
    }
}
