//! How a load fails.

use std::time::Duration;

use hsc_regmap::reg::loader_code::error;

use super::Slot;
use crate::{BusError, DriverError};

/// Why a [`Loader`](super::Loader) call failed. Only [`Fpga`](Self::Fpga), [`Stuck`](Self::Stuck),
/// [`NoMonitor`](Self::NoMonitor) and a failing link can leave the FPGA other than it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // Each message says what its variant and its fields mean.
pub enum LoadError {
    #[error(transparent)]
    Link(#[from] DriverError),
    #[error(
        "the device has no loader (its identity reads {0:#010x}): check the address, and that the \
         first FPGA holds a PCI_Target with a loader"
    )]
    NoLoader(u32),
    #[error("the loader is busy with another load: let that end, and try again")]
    Busy,
    #[error("the image for {0} is empty: check the command that made it")]
    EmptyImage(Slot),
    #[error(
        "the images need {needed} bytes, counting {kept} for one that is already stored, and the \
         RAM has room for {room}: compress them, replace both, or fit a larger RAM"
    )]
    TooLarge { needed: u64, kept: u64, room: u32 },
    #[error(
        "the image RAM reads {read:#010x} at byte {address:#x} after {written:#010x} was written: \
         check the RAM, and that it is as large as the loader was built for"
    )]
    ReadBack { address: u32, written: u32, read: u32 },
    #[error("{0} holds no image: store one there first")]
    EmptySlot(Slot),
    #[error("the image in {0} no longer has its checksum: store it again")]
    Corrupt(Slot),
    #[error("a {setting} of {given:?} is more than the loader can time: use {most:?} at most")]
    Timing { setting: &'static str, given: Duration, most: Duration },
    #[error("the running monitor could not be drained, so it was not replaced")]
    Drain(#[source] DriverError),
    #[error(transparent)]
    Fpga(#[from] FpgaFault),
    #[error("the loader is still busy after all its time-outs: check the PCI clock")]
    Stuck,
    #[error("the FPGA took the image, but no monitor answers in it")]
    NoMonitor(#[source] DriverError),
}

impl From<BusError> for LoadError {
    fn from(cause: BusError) -> Self {
        Self::Link(cause.into())
    }
}

/// How the handshake with the second FPGA went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // Each message says what its variant means.
pub enum FpgaFault {
    #[error(
        "INIT did not fall while PROGRAM was low: check the mode, and the FPGA's power and wiring"
    )]
    InitStaysHigh,
    #[error(
        "INIT did not rise after PROGRAM: check its pull-up, and that nothing else holds it low"
    )]
    InitStaysLow,
    #[error(
        "DONE was high before the image was sent: check the wiring of PROGRAM and DONE, and the mode pins"
    )]
    DoneEarly,
    #[error("the FPGA lowered INIT: the image failed its CRC, or is for another part")]
    Rejected,
    #[error("DONE did not rise: the image is cut short or not for this FPGA, or the mode is wrong")]
    NoDone,
}

impl FpgaFault {
    pub(super) const fn with_code(code: u32) -> Option<Self> {
        match code {
            error::INIT_STAYS_HIGH => Some(Self::InitStaysHigh),
            error::INIT_STAYS_LOW => Some(Self::InitStaysLow),
            error::DONE_EARLY => Some(Self::DoneEarly),
            error::REJECTED => Some(Self::Rejected),
            error::NO_DONE => Some(Self::NoDone),
            _ => None,
        }
    }
}
