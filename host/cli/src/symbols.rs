//! Reads the file that `--elf` names.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use hsc_analysis::Symbols;

pub fn read(path: &Path, load_address: Option<u64>) -> Result<Symbols> {
    let name = path.display().to_string();
    let bytes = fs::read(path).with_context(|| format!("cannot read {name}"))?;
    Ok(Symbols::from_elf(&name, &bytes, load_address)?)
}
