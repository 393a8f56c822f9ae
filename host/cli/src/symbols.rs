//! Reads the file that `--elf` names.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};
use hsc_analysis::Symbols;

const MAGIC: &[u8] = b"\x7fELF";
/// Only debugging information makes a program this large.
const LARGEST_GIB: u64 = 4;

pub fn read(path: &Path, load_address: Option<u64>) -> Result<Symbols> {
    let name = path.display().to_string();
    let Some(bytes) = bytes(path).with_context(|| format!("cannot read {name}"))? else {
        bail!("{name} is larger than {LARGEST_GIB} GiB: give a copy from `strip --strip-debug`");
    };
    Ok(Symbols::from_elf(&name, &bytes, load_address)?)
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
