//! Registers in a file that can be mapped.

use std::path::Path;

use hsc_host::transport::Base;
use hsc_host::{BusError, text};

use super::kind::{Connection, DeviceKind, split};
use crate::Error;

pub const KIND: DeviceKind =
    DeviceKind { scheme: "mmap", form: "PATH[@OFFSET]", is_file: true, parse, open };

fn parse(given: &str) -> Result<(&str, u64), String> {
    match split(given) {
        ("", _) => Err("name a file, as in mmap:/dev/uio0 or mmap:/dev/mem@0x40000000".into()),
        (path, None) => Ok((path, 0)),
        (path, Some(offset)) => text::number(offset.as_bytes()).map(|it| (path, it)).ok_or(
            format!("`{offset}` is not an offset: use decimal digits, or 0x and hex digits"),
        ),
    }
}

#[cfg(target_os = "linux")]
fn open(path: &Path, offset: u64, base: Base) -> Result<Connection, Error> {
    let mapped = hsc_host::transport::Mapped::open_at(path, offset, base).map_err(BusError::new)?;
    Ok(Connection { mapping: Some(mapped.addresses()), ..Connection::new(mapped) })
}

#[cfg(not(target_os = "linux"))]
fn open(_: &Path, _: u64, _: Base) -> Result<Connection, Error> {
    Err(BusError::new(std::io::Error::other("registers can be mapped only on Linux")).into())
}
