//! `hsc unpack`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use hsc_analysis::{Plan, Size, write_dump_capture, write_records_json, write_records_text};
use hsc_host::Window;
use hsc_regmap::Profile;

use crate::failure::wrong_call;
use crate::output::OutputFile;
use crate::{files, overwrite, values};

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
    /// Write the records as a capture for `hsc report`, and print nothing
    #[arg(short, long, value_name = "CAPTURE", conflicts_with = "json")]
    output: Option<PathBuf>,
    /// The size of the aligned ranges that the monitor counted
    #[arg(long, value_name = "BYTES", default_value = "4096", requires = "output")]
    granularity: Size,
    /// What the monitor's `lost` total read; without it the capture is not exact
    #[arg(long, value_name = "EVENTS", value_parser = values::number, requires = "output")]
    lost: Option<u64>,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let (name, input) = files::open(&self.file)?;
        let records = hsc_host::read_dump(input, &self.profile).context(name)?;
        if let Some(path) = &self.output {
            overwrite::refuse("--output", Some(path), &[("dump", Some(&self.file))])?;
            let plan = Plan::new(&self.profile, self.granularity, Window::Aligned)
                .map_err(|error| wrong_call("--granularity", error))?;
            let write = |out: &mut dyn Write| {
                write_dump_capture(out, self.profile, plan, &records, self.lost)
            };
            return OutputFile::create(path)?.fill(write)?.commit();
        }
        files::print(|out| match self.json {
            true => write_records_json(&records, out),
            false => write_records_text(&records, out),
        })
    }
}
