//! `hsc unpack`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use hsc_analysis::{write_records_json, write_records_text};
use hsc_regmap::Profile;

use crate::{files, values};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo 0x02070002 0x00000400 | hsc unpack -")]
pub struct Args {
    /// Hex words or raw little-endian words, low word first; `-` is standard input
    file: PathBuf,
    /// The profile of the monitor that wrote the records
    #[arg(long, default_value = "classic", value_parser = values::profile())]
    profile: Profile,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let (name, input) = files::open(&self.file)?;
        let records = hsc_host::read_dump(input, &self.profile).context(name)?;
        files::print(|out| match self.json {
            true => write_records_json(&records, out),
            false => write_records_text(&records, out),
        })
    }
}
