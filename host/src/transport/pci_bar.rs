//! A PCI card's BAR 0, through Linux's sysfs.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Base;
use super::mapped::{MapError, Mapped, SPAN, advice};
use crate::{Bus, BusError, text};

/// PCI_Target's class, "performance counters", as sysfs spells it. Its ids are the user's choice.
const CLASS: &str = "0x110100";

/// The registers of a PCI card, with no kernel driver and so no interrupts.
#[derive(Debug)]
pub struct PciBar(Mapped);

/// Why a PCI card could not be opened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PciError {
    /// The text is no PCI address.
    #[error("`{0}` is not a PCI address: give one as lspci prints it, 03:00.0 or 0000:03:00.0")]
    NotAnAddress(String),
    /// Nothing is at the address.
    #[error("there is no PCI device {0}: `lspci -D` lists them; rescan the bus for a new one")]
    NoDevice(String),
    /// The device has no BAR 0.
    #[error("PCI device {0} has no BAR 0: check with `lspci -v` that it is the monitor")]
    NoBar(String),
    /// BAR 0 cannot hold the registers.
    #[error(
        "BAR 0 of PCI device {address} has {size} bytes, and a monitor's has at least {SPAN}: \
         check with `lspci -v` that it is the monitor"
    )]
    BarTooSmall {
        /// The device.
        address: String,
        /// The BAR's size.
        size: u64,
    },
    /// The device is disabled, and its configuration space is not a monitor's.
    #[error(
        "PCI device {address} has class {class}, not a monitor's {CLASS}, so it is left disabled: \
         check the address with `lspci -n`; if a monitor is behind another PCI core there, \
         write 1 to /sys/bus/pci/devices/{address}/enable"
    )]
    Class {
        /// The device.
        address: String,
        /// Its class code.
        class: String,
    },
    /// The device could not be enabled.
    #[error("cannot enable the device through {}: {cause}{}", path.display(), advice(cause))]
    Enable {
        /// The device's `enable` file.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// The BAR could not be mapped.
    #[error(transparent)]
    Map(#[from] MapError),
}

impl PciBar {
    /// Maps BAR 0 of the device at `03:00.0` or `0000:03:00.0`, and enables the device if it is
    /// not enabled yet and has a monitor's class.
    pub fn open(address: &str) -> Result<Self, PciError> {
        Self::open_at(address, Base::default())
    }

    /// The same for registers that start `base` bytes into the BAR.
    pub fn open_at(address: &str, base: Base) -> Result<Self, PciError> {
        Self::map(Path::new("/sys"), address, base)
    }

    /// As [`open`](Self::open), with sysfs at another root.
    #[doc(hidden)]
    pub fn open_under(sysfs: &Path, address: &str) -> Result<Self, PciError> {
        Self::map(sysfs, address, Base::default())
    }

    fn map(sysfs: &Path, address: &str, base: Base) -> Result<Self, PciError> {
        let address = full_address(address)
            .ok_or_else(|| PciError::NotAnAddress(text::excerpt(address.as_bytes())))?;
        let device = sysfs.join("bus/pci/devices").join(&address);
        if !device.is_dir() {
            return Err(PciError::NoDevice(address));
        }
        let bar = device.join("resource0");
        let size = match fs::metadata(&bar) {
            Ok(metadata) => metadata.len(),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                return Err(PciError::NoBar(address));
            }
            Err(cause) => return Err(MapError::Open { path: bar, cause }.into()),
        };
        if size < SPAN {
            return Err(PciError::BarTooSmall { address, size });
        }
        // Mapped first, so that a device that cannot be used is left as it was.
        let mapped = Mapped::open_span(&bar, 0, base, size.saturating_sub(base.get()).max(SPAN))?;
        let path = device.join("enable");
        let cannot_enable = |cause| PciError::Enable { path: path.clone(), cause };
        // `enable` is a counter, which a write at every opening would run up.
        if fs::read_to_string(&path).map_err(cannot_enable)?.trim() == "0" {
            // A disabled device's registers cannot be read, so they cannot say what it is.
            match fs::read_to_string(device.join("class")) {
                Ok(class) if class.trim() != CLASS => {
                    return Err(PciError::Class { address, class: class.trim().to_owned() });
                }
                _ => fs::write(&path, "1").map_err(cannot_enable)?,
            }
        }
        Ok(Self(mapped))
    }

    /// As [`Mapped::addresses`].
    #[doc(hidden)]
    pub fn addresses(&self) -> std::ops::Range<usize> {
        self.0.addresses()
    }
}

/// The address as sysfs spells it.
fn full_address(address: &str) -> Option<String> {
    let number = |digits: &str, largest| text::hex(digits.as_bytes()).filter(|&n| n <= largest);
    let (rest, function) = address.trim().split_once('.')?;
    let (rest, device) = rest.rsplit_once(':')?;
    let (domain, bus) = rest.split_once(':').unwrap_or(("0", rest));
    let (domain, bus) = (number(domain, u32::MAX.into())?, number(bus, 0xff)?);
    let (device, function) = (number(device, 0x1f)?, number(function, 7)?);
    Some(format!("{domain:04x}:{bus:02x}:{device:02x}.{function}"))
}

impl Bus for PciBar {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        self.0.read(offset, words)
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        self.0.write(offset, words)
    }
}
