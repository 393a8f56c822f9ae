//! The values of `--device` and `--base`.

use std::path::Path;

use anyhow::Result;
use hsc_analysis::{Base, Connection, DeviceAddress, Error, StaticConfig};
use hsc_host::{Capabilities, DriverError};

use crate::files;

/// The option's help, which ends with every kind of device.
pub fn help(start: &str) -> String {
    format!("{start}: {}", DeviceAddress::forms())
}

#[derive(clap::Args)]
#[group(id = "device_base")]
pub struct Place {
    /// The byte address of the monitor's registers on the device's bus [default: 0]
    #[arg(long, value_name = "ADDRESS", requires = "device")]
    base: Option<Base>,
}

impl Place {
    pub fn on(&self, device: &DeviceAddress) -> DeviceAddress {
        device.clone().with_base(self.base.unwrap_or_default())
    }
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
