//! A PCI card.

use std::path::Path;

use hsc_host::BusError;
use hsc_host::transport::Base;

use super::kind::{Connection, DeviceKind};
use crate::Error;

pub const KIND: DeviceKind = DeviceKind {
    scheme: "pci",
    form: "ADDRESS",
    is_file: false,
    parse: |text| Ok((text, 0)),
    open,
};

#[cfg(target_os = "linux")]
fn open(address: &Path, _: u64, base: Base) -> Result<Connection, Error> {
    use hsc_host::transport::{PciBar, PciError};

    match PciBar::open_at(&address.to_string_lossy(), base) {
        Ok(bar) => Ok(Connection { mapping: Some(bar.addresses()), ..Connection::new(bar) }),
        Err(error @ PciError::NotAnAddress(_)) => {
            Err(crate::AddressError(error.to_string()).into())
        }
        Err(error) => Err(BusError::new(error).into()),
    }
}

#[cfg(not(target_os = "linux"))]
fn open(_: &Path, _: u64, _: Base) -> Result<Connection, Error> {
    Err(BusError::new(std::io::Error::other("a PCI card can be reached only from Linux")).into())
}
