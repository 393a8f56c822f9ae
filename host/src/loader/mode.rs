//! The configuration ports that the loader speaks to, and their timing.

use std::time::Duration;

use hsc_regmap::reg::loader_code::mode;
use hsc_regmap::reg::{loader_divider, loader_pulse, loader_settle, loader_timeout};
use hsc_regmap::{Field, Register};

use super::LoadError;

/// PCI's shortest clock. A slower one only lengthens every wait.
const PCI_PERIOD: Duration = Duration::from_nanos(30);

/// How the second FPGA's configuration port is wired.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Xilinx slave serial.
    Serial,
    /// The same handshake, with eight bits a clock.
    Byte,
    /// iCE40 slave SPI.
    Spi,
}

impl Mode {
    /// Every mode.
    pub const ALL: &[Self] = &[Self::Serial, Self::Byte, Self::Spi];

    /// The name on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Serial => "serial",
            Self::Byte => "byte",
            Self::Spi => "spi",
        }
    }

    pub(super) const fn code(self) -> u32 {
        match self {
            Self::Serial => mode::SERIAL,
            Self::Byte => mode::BYTE,
            Self::Spi => mode::SPI,
        }
    }
}

/// A mode with its timing. Each time is rounded up to whole PCI clocks of 30 ns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Port {
    /// The wiring.
    pub mode: Mode,
    /// Half a period of the configuration clock: up to 480 ns. Byte-wide it is 60 ns at least.
    pub half_period: Duration,
    /// How long PROGRAM is low at least.
    pub pulse: Duration,
    /// The wait before the first bit.
    pub settle: Duration,
    /// How long INIT may take to fall, INIT to rise, and DONE to rise: up to half a second.
    pub timeout: Duration,
}

impl Port {
    /// The timing that real parts need.
    pub const fn new(mode: Mode) -> Self {
        let (half_period, settle) = match mode {
            Mode::Serial | Mode::Byte => (Duration::from_nanos(60), Duration::from_micros(7500)),
            Mode::Spi => (PCI_PERIOD, Duration::from_micros(1200)),
        };
        let (pulse, timeout) = (Duration::from_micros(1), Duration::from_millis(100));
        Self { mode, half_period, pulse, settle, timeout }
    }

    /// The timing registers, with their words.
    pub(super) fn registers(&self) -> Result<[(Register, u32); 4], LoadError> {
        let word = |setting, given: Duration, field: Field, implied: u32| {
            let most = PCI_PERIOD * (field.max() as u32 + implied);
            if given > most {
                return Err(LoadError::Timing { setting, given, most });
            }
            let clocks = given.as_nanos().div_ceil(PCI_PERIOD.as_nanos()) as u32;
            Ok(field.put(clocks.saturating_sub(implied)))
        };
        let half = word("half_period", self.half_period, loader_divider::HALF, 1)?;
        Ok([
            (loader_divider::REGISTER, half),
            (loader_pulse::REGISTER, word("pulse", self.pulse, loader_pulse::CLOCKS, 0)?),
            (loader_settle::REGISTER, word("settle", self.settle, loader_settle::CLOCKS, 0)?),
            (loader_timeout::REGISTER, word("timeout", self.timeout, loader_timeout::CLOCKS, 0)?),
        ])
    }

    /// More than a load of `bytes` can take, however it ends: as a time, and in PCI clocks.
    pub(super) fn longest(&self, bytes: u32) -> (Duration, u64) {
        const BYTES_AFTER_DONE: u32 = 16;
        let byte = 16 * (self.half_period + PCI_PERIOD);
        let time = self.pulse + self.settle + 3 * self.timeout + byte * (bytes + BYTES_AFTER_DONE);
        (time, (time.as_nanos() / PCI_PERIOD.as_nanos()) as u64)
    }
}
