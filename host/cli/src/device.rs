//! The value of `--device`.

use std::path::Path;

use anyhow::Result;
use hsc_analysis::{Connection, DeviceAddress, Error, StaticConfig};
use hsc_host::{Capabilities, DriverError};

use crate::files;

/// The option's help, which ends with every kind of device.
pub fn help(start: &str) -> String {
    format!("{start}: {}", DeviceAddress::forms())
}

pub fn open(address: &DeviceAddress) -> Result<Connection> {
    let connection = address.open()?;
    #[cfg(target_os = "linux")]
    connection.mapping.clone().into_iter().for_each(crate::removal::survive);
    Ok(connection)
}

/// Reads `--config` for the monitor that was found there.
pub fn config(path: Option<&Path>, monitor: &Capabilities) -> Result<Option<StaticConfig>> {
    let Some(path) = path else { return Ok(None) };
    if !monitor.monitors.has_static() {
        return Err(<Error>::Driver(DriverError::NoStatic).into());
    }
    let (name, input) = files::open(path)?;
    Ok(Some(StaticConfig::read(&name, input, &monitor.profile)?))
}
