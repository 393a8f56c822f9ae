//! The options that give addresses names, and the files behind them.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use hsc_analysis::{MemoryMap, Report, SymbolError, SymbolFault, Symbols};

use crate::failure::wrong_call;
use crate::values;

const MAGIC: &[u8] = b"\x7fELF";
/// Only debugging information makes a program this large.
const LARGEST_GIB: u64 = 4;

#[derive(clap::Args)]
#[group(id = "programs")]
pub struct Programs {
    /// Name ranges by the symbols of this program; give it again for each library
    #[arg(long, value_name = "FILE")]
    pub elf: Vec<PathBuf>,
    /// Where a position-independent file was loaded, once for each in their order; a program is at
    /// 0x108000 under valgrind on x86-64
    #[arg(long, value_name = "ADDR", requires = "elf", value_parser = values::number)]
    pub load_address: Vec<u64>,
}

/// What a report's addresses are called.
pub struct Names {
    pub symbols: Option<Symbols>,
    pub regions: Option<MemoryMap>,
}

impl Programs {
    /// With fewer addresses than files, they go to the files that need one.
    pub fn read(&self) -> Result<Option<Symbols>> {
        let (mut addresses, mut all) = (self.load_address.iter().copied(), None::<Symbols>);
        for path in &self.elf {
            let (name, bytes) = program(path)?;
            let read = |address| Symbols::from_elf(&name, &bytes, address);
            let symbols = match self.load_address.len() == self.elf.len() {
                true => read(addresses.next()),
                false => read(None).or_else(|error| match error {
                    SymbolError { fault: SymbolFault::NeedsLoadAddress, .. } => {
                        read(addresses.next())
                    }
                    error => Err(error),
                }),
            }?;
            all = Some(match all {
                Some(all) => all.join(symbols)?,
                None => symbols,
            });
        }
        match addresses.next() {
            Some(spare) => {
                let cause =
                    format!("no position-independent --elf is left for {spare:#x}: leave it out");
                Err(wrong_call("--load-address", cause))
            }
            None => Ok(all),
        }
    }
}

impl Names {
    pub fn read(programs: &Programs, memory_map: Option<&Path>) -> Result<Self> {
        let regions = memory_map.map(|path| {
            let name = path.display().to_string();
            let file = File::open(path).with_context(|| format!("cannot open {name}"))?;
            anyhow::Ok(MemoryMap::read(&name, file)?)
        });
        Ok(Self { symbols: programs.read()?, regions: regions.transpose()? })
    }

    pub fn give(self, mut report: Report) -> Result<Report> {
        if let Some(regions) = self.regions {
            report = report.with_regions(regions);
        }
        let Some(symbols) = self.symbols else { return Ok(report) };
        Ok(report.try_with_symbols(symbols)?)
    }
}

/// Its name in messages, and its bytes.
fn program(path: &Path) -> Result<(String, Vec<u8>)> {
    let name = path.display().to_string();
    match bytes(path).with_context(|| format!("cannot read {name}"))? {
        Some(bytes) => Ok((name, bytes)),
        None => {
            bail!("{name} is larger than {LARGEST_GIB} GiB: give a copy from `strip --strip-debug`")
        }
    }
}

/// `None` beyond the limit. What does not start as ELF is read no further.
fn bytes(path: &Path) -> io::Result<Option<Vec<u8>>> {
    let (file, largest, mut bytes) = (File::open(path)?, LARGEST_GIB << 30, Vec::new());
    (&file).take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
    if bytes == MAGIC {
        let length = file.metadata()?.len();
        if length > largest {
            return Ok(None);
        }
        bytes.try_reserve_exact(length as usize)?;
        file.take(largest).read_to_end(&mut bytes)?;
    }
    Ok((bytes.len() as u64 <= largest).then_some(bytes))
}
