//! The value of `--device`: a way to real hardware.

use std::path::{Path, PathBuf};

use anyhow::Result;
use hsc_host::Bus;
use hsc_host::transport::{Serial, UartBone};
use hsc_regmap::uart::{DEFAULT_BAUD, LEAST_BAUD};

use crate::values;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Device {
    Serial { path: PathBuf, baud: u32 },
    Pci(String),
    Mapped { path: PathBuf, offset: u64 },
}

impl Device {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (scheme, rest) = text.split_once(':').unwrap_or_default();
        let (path, number) = rest.rsplit_once('@').map_or((rest, None), |(a, b)| (a, Some(b)));
        match (scheme, path, number) {
            ("pci", ..) => Ok(Self::Pci(rest.to_owned())),
            ("serial", "", _) => Err("name the port, as in serial:/dev/ttyUSB1".to_owned()),
            ("serial", _, None) => Ok(Self::Serial { path: path.into(), baud: DEFAULT_BAUD }),
            ("serial", _, Some(rate)) => match rate.parse() {
                Ok(baud @ LEAST_BAUD..) => Ok(Self::Serial { path: path.into(), baud }),
                _ => Err(format!("`{rate}` is not a baud rate: use a number from {LEAST_BAUD} up")),
            },
            ("mmap", "", _) | ("mmap", _, None) => {
                Err("name a file and an offset, as in mmap:/dev/mem@0x40000000".to_owned())
            }
            ("mmap", _, Some(offset)) => match values::number(offset) {
                Ok(offset) => Ok(Self::Mapped { path: path.into(), offset }),
                Err(advice) => Err(format!("`{offset}` is not an offset: {advice}")),
            },
            _ => Err("use serial:PATH[@BAUD], mmap:PATH@OFFSET, or `pci:` and an address from \
                      lspci, as in pci:03:00.0"
                .to_owned()),
        }
    }

    pub fn open(&self) -> Result<Box<dyn Bus>> {
        match self {
            Self::Serial { path, baud } => Ok(Box::new(UartBone::new(Serial::open(path, *baud)?))),
            Self::Pci(address) => card(address),
            Self::Mapped { path, offset } => mapped(path, *offset),
        }
    }
}

#[cfg(target_os = "linux")]
fn card(address: &str) -> Result<Box<dyn Bus>> {
    use hsc_host::transport::{PciBar, PciError};

    match PciBar::open(address) {
        Ok(bar) => Ok(Box::new(bar)),
        Err(error @ PciError::NotAnAddress(_)) => {
            Err(crate::failure::wrong_call("--device", error))
        }
        Err(error) => Err(error.into()),
    }
}

#[cfg(target_os = "linux")]
fn mapped(path: &Path, offset: u64) -> Result<Box<dyn Bus>> {
    Ok(Box::new(hsc_host::transport::Mapped::open(path, offset)?))
}

#[cfg(not(target_os = "linux"))]
fn card(_: &str) -> Result<Box<dyn Bus>> {
    anyhow::bail!("a PCI card can be reached only from Linux")
}

#[cfg(not(target_os = "linux"))]
fn mapped(_: &Path, _: u64) -> Result<Box<dyn Bus>> {
    anyhow::bail!("registers can be mapped only on Linux")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_s_number_follows_its_last_at_sign() {
        let serial = |path: &str, baud| Ok(Device::Serial { path: path.into(), baud });
        assert_eq!(Device::parse("serial:by-path/0:1.1"), serial("by-path/0:1.1", 115_200));
        assert_eq!(Device::parse("serial:a@b@9600"), serial("a@b", 9600));
        let mapped = Device::Mapped { path: "uio".into(), offset: 4096 };
        assert_eq!(Device::parse("mmap:uio@0x1000"), Ok(mapped));
    }
}
