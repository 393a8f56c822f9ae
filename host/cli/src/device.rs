//! The value of `--device`: a way to a monitor, real or simulated.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;
use hsc_host::transport::{Serial, UartBone};
use hsc_host::{Bus, BusError};
use hsc_regmap::uart::{DEFAULT_BAUD, LEAST_BAUD};
use hsc_regmap::{Build, Monitors, Profile};
use hsc_sim::{Playback, Position};

use crate::input::{self, Input};
use crate::values;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Device {
    Serial { path: PathBuf, baud: u32 },
    Pci(String),
    Mapped { path: PathBuf, offset: u64 },
    Simulated(PathBuf),
}

impl Device {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (scheme, rest) = text.split_once(':').unwrap_or_default();
        let (path, number) = rest.rsplit_once('@').map_or((rest, None), |(a, b)| (a, Some(b)));
        match (scheme, path, number) {
            ("pci", ..) => Ok(Self::Pci(rest.to_owned())),
            ("sim", ..) if rest.is_empty() => Err("name a trace, as in sim:app.lackey".to_owned()),
            ("sim", ..) => Ok(Self::Simulated(rest.into())),
            ("serial", "", _) => Err("name the port, as in serial:/dev/ttyUSB1".to_owned()),
            ("serial", _, None) => Ok(Self::Serial { path: path.into(), baud: DEFAULT_BAUD }),
            ("serial", _, Some(rate)) => match rate.parse() {
                Ok(baud @ LEAST_BAUD..) => Ok(Self::Serial { path: path.into(), baud }),
                _ => Err(format!("`{rate}` is not a baud rate: use a number from {LEAST_BAUD} up")),
            },
            ("mmap", "", _) => {
                Err("name a file, as in mmap:/dev/uio0 or mmap:/dev/mem@0x40000000".to_owned())
            }
            ("mmap", _, None) => Ok(Self::Mapped { path: path.into(), offset: 0 }),
            ("mmap", _, Some(offset)) => match values::number(offset) {
                Ok(offset) => Ok(Self::Mapped { path: path.into(), offset }),
                Err(advice) => Err(format!("`{offset}` is not an offset: {advice}")),
            },
            _ => Err("use serial:PATH[@BAUD], mmap:PATH[@OFFSET], sim:TRACE, or `pci:` and an \
                      address from lspci, as in pci:03:00.0"
                .to_owned()),
        }
    }

    pub fn open(&self) -> Result<Box<dyn Bus>> {
        Ok(self.open_with_position()?.0)
    }

    /// Also gives a simulated device's place in its trace.
    pub fn open_with_position(&self) -> Result<(Box<dyn Bus>, Option<Position>)> {
        match self {
            Self::Serial { path, baud } => {
                Ok((Box::new(UartBone::new(Serial::open(path, *baud)?)), None))
            }
            Self::Pci(address) => Ok((card(address)?, None)),
            Self::Mapped { path, offset } => Ok((mapped(path, *offset)?, None)),
            Self::Simulated(trace) => {
                let board = simulated(input::Args::plain(trace.clone()), Profile::WIDE)?;
                let position = board.position();
                Ok((Box::new(board), Some(position)))
            }
        }
    }

    /// The file behind it.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Serial { path, .. } | Self::Mapped { path, .. } | Self::Simulated(path) => {
                Some(path)
            }
            Self::Pci(_) => None,
        }
    }

    pub fn path_mut(&mut self) -> Option<&mut PathBuf> {
        match self {
            Self::Serial { path, .. } | Self::Mapped { path, .. } | Self::Simulated(path) => {
                Some(path)
            }
            Self::Pci(_) => None,
        }
    }

    /// What a report calls it.
    pub fn name(&self) -> String {
        match self {
            Self::Serial { path, .. } | Self::Mapped { path, .. } | Self::Simulated(path) => {
                path.display().to_string()
            }
            Self::Pci(address) => format!("pci:{address}"),
        }
    }
}

/// A board with both monitors, whose bus carries the trace. A reset starts a file again.
pub fn simulated(trace: input::Args, profile: Profile) -> Result<Playback<Input>> {
    let mut build = Build::new(profile);
    build.monitors = Monitors::Both;
    let board = Playback::new(build, trace.open_quietly(&profile)?)?;
    if !trace.trace.is_file() {
        return Ok(board);
    }
    let as_bus_error = |error| BusError::new(io::Error::other(format!("{error:#}")));
    Ok(board.with_rewind(move || trace.open_quietly(&profile).map_err(as_bus_error)))
}

#[cfg(target_os = "linux")]
fn card(address: &str) -> Result<Box<dyn Bus>> {
    use hsc_host::transport::{PciBar, PciError};

    match PciBar::open(address) {
        Ok(bar) => {
            crate::removal::survive(bar.addresses());
            Ok(Box::new(bar))
        }
        Err(error @ PciError::NotAnAddress(_)) => {
            Err(crate::failure::wrong_call("--device", error))
        }
        Err(error) => Err(error.into()),
    }
}

#[cfg(target_os = "linux")]
fn mapped(path: &Path, offset: u64) -> Result<Box<dyn Bus>> {
    let mapped = hsc_host::transport::Mapped::open(path, offset)?;
    crate::removal::survive(mapped.addresses());
    Ok(Box::new(mapped))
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
        assert_eq!(Device::parse("mmap:uio"), Device::parse("mmap:uio@0"));
        assert_eq!(Device::parse("sim:a@1"), Ok(Device::Simulated("a@1".into())));
    }

    #[test]
    fn a_simulated_device_plays_its_trace_once_it_is_enabled_and_again_after_a_reset() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "src,dst,address,type\n0,1,0x1008,read\n0,1,0x10,write\n").unwrap();
        let bus = Device::Simulated(file.path().into()).open().unwrap();
        let mut driver = hsc_host::Driver::probe(bus).unwrap();
        let seen_after_polls = |driver: &mut hsc_host::Driver<_>| {
            (0..4).for_each(|_| _ = driver.status().unwrap());
            driver.totals().unwrap().seen
        };
        for _ in 0..2 {
            assert_eq!(seen_after_polls(&mut driver), 0);
            driver.configure(hsc_host::Settings::unpack(0x7ff, 3), &mut Vec::new()).unwrap();
            assert_eq!(seen_after_polls(&mut driver), 2);
            driver.reset().unwrap();
        }
    }
}
