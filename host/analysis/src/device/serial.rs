//! A UARTBone port behind a serial line.

use std::path::Path;

use hsc_host::BusError;
use hsc_host::transport::{Base, Serial, UartBone};
use hsc_regmap::uart::{DEFAULT_BAUD, LEAST_BAUD};

use super::kind::{Connection, DeviceKind, split};
use crate::Error;

pub const KIND: DeviceKind =
    DeviceKind { scheme: "serial", form: "PATH[@BAUD]", is_file: true, parse, open };

fn parse(text: &str) -> Result<(&str, u64), String> {
    match split(text) {
        ("", _) => Err("name the port, as in serial:/dev/ttyUSB1".into()),
        (path, None) => Ok((path, DEFAULT_BAUD.into())),
        (path, Some(rate)) => match rate.parse() {
            Ok(baud @ LEAST_BAUD..) => Ok((path, baud.into())),
            _ => Err(format!("`{rate}` is not a baud rate: use a number from {LEAST_BAUD} up")),
        },
    }
}

fn open(path: &Path, baud: u64, base: Base) -> Result<Connection, Error> {
    let line = Serial::open(path, baud as u32).map_err(BusError::new)?;
    let bridge = UartBone::at(line, base).map_err(BusError::new)?;
    Ok(Connection { baud: Some(baud as u32), ..Connection::new(bridge) })
}
