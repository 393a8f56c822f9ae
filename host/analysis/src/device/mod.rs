//! The ways to a monitor, real or simulated. A new one is a file here and a row in [`KINDS`].

mod kind;
mod litex;
mod mapped;
mod openocd;
mod pci;
mod serial;
mod server;
mod simulated;
mod steady;

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use hsc_host::transport::Base;
pub use kind::Connection;
use kind::DeviceKind;
pub use simulated::playback;

use crate::{AddressError, Error};

const KINDS: &[DeviceKind] =
    &[serial::KIND, pci::KIND, mapped::KIND, litex::KIND, openocd::KIND, simulated::KIND];

/// Where a monitor is. It parses from text such as `serial:/dev/ttyUSB1@921600` or `pci:03:00.0`.
#[derive(Clone, Debug)]
pub struct DeviceAddress {
    kind: &'static DeviceKind,
    place: PathBuf,
    number: u64,
    base: Base,
}

impl DeviceAddress {
    /// How each kind of device is written, as a list for a help text.
    pub fn forms() -> String {
        let forms: Vec<_> = KINDS.iter().map(|it| format!("{}:{}", it.scheme, it.form)).collect();
        forms.join(", ")
    }

    /// Opens the link. [`Driver::probe`](hsc_host::Driver::probe) finds the monitor behind it.
    pub fn open(&self) -> Result<Connection, Error> {
        Ok(Connection {
            name: self.to_string(),
            ..(self.kind.open)(&self.place, self.number, self.base)?
        })
    }

    /// Says where the registers start in the device's address space. The default is 0.
    #[must_use]
    pub fn with_base(self, base: Base) -> Self {
        Self { base, ..self }
    }

    /// Fits a simulated device with FRL_map, beside FRL_dyn and FRL_stat. Any other stays as it is.
    #[must_use]
    pub fn with_map(self) -> Self {
        let is_simulated = self.kind.scheme == simulated::KIND.scheme;
        Self { number: if is_simulated { simulated::WITH_MAP } else { self.number }, ..self }
    }

    /// The file behind it, if it has one.
    pub fn path(&self) -> Option<&Path> {
        self.kind.is_file.then_some(&self.place)
    }

    /// The same, for a caller that completes it.
    pub fn path_mut(&mut self) -> Option<&mut PathBuf> {
        self.kind.is_file.then_some(&mut self.place)
    }
}

impl FromStr for DeviceAddress {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let (scheme, rest) = text.split_once(':').unwrap_or_default();
        let example = "lspci gives an address, as in pci:03:00.0";
        let unknown = || AddressError(format!("use one of {}; {example}", Self::forms()));
        let kind = KINDS.iter().find(|kind| kind.scheme == scheme).ok_or_else(unknown)?;
        let (place, number) = (kind.parse)(rest).map_err(AddressError)?;
        Ok(Self { kind, place: place.into(), number, base: Base::default() })
    }
}

/// What a report calls it.
impl fmt::Display for DeviceAddress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.kind.is_file {
            return self.place.display().fmt(formatter);
        }
        write!(formatter, "{}:{}", self.kind.scheme, self.place.display())?;
        if self.base == Base::default() { Ok(()) } else { write!(formatter, " at {}", self.base) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_s_number_follows_its_last_at_sign() {
        for (text, name, number) in [
            ("serial:by-path/0:1.1", "by-path/0:1.1", 115_200),
            ("serial:a@b@9600", "a@b", 9600),
            ("mmap:uio@0x1000", "uio", 4096),
            ("mmap:uio", "uio", 0),
            ("sim:a@1", "a@1", 0),
            ("pci:03:00.0", "pci:03:00.0", 0),
            ("litex:[::1]:7@64", "litex:[::1]:7@64", 0),
        ] {
            let address: DeviceAddress = text.parse().unwrap();
            assert_eq!((&*address.to_string(), address.number), (name, number));
        }
    }
}
