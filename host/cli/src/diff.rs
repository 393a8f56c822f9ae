//! `hsc diff`.

use std::path::PathBuf;
use std::slice;

use anyhow::Result;
use hsc_analysis::{Diff, Histogram};

use crate::failure::wrong_call;
use crate::presentation::TOP;
use crate::{files, report, symbols, values};

#[derive(clap::Args)]
#[command(after_help = "Example:
  hsc run naive.lackey -o naive.hsc
  hsc run tuned.lackey -o tuned.hsc
  hsc diff naive.hsc tuned.hsc --elf naive --elf tuned")]
pub struct Args {
    /// The capture before the change
    before: PathBuf,
    /// The capture after it
    after: PathBuf,
    /// Compare by the symbols of this program; give it twice for one before and one after
    #[arg(long, value_name = "FILE")]
    elf: Vec<PathBuf>,
    /// Where a position-independent program was loaded; once, or once for each side
    #[arg(long, value_name = "ADDR", requires = "elf", value_parser = values::number)]
    load_address: Vec<u64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// The number of ranges in the table; JSON has all that changed
    #[arg(long, value_name = "N", default_value_t = TOP)]
    top: usize,
    /// Stop at a capture with more distinct ranges than this
    #[arg(long, value_name = "N", default_value_t = Histogram::MAX_RANGES)]
    max_ranges: usize,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        if files::is_standard(&self.before) && files::is_standard(&self.after) {
            return Err(wrong_call("AFTER", "standard input holds the first capture: name a file"));
        }
        let programs = for_each_side("--elf", &self.elf)?;
        let addresses = for_each_side("--load-address", &self.load_address)?;
        let read = |side: usize, path| -> Result<_> {
            let symbols = programs[side].map(|elf| symbols::read(elf, addresses[side].copied()));
            let symbols = symbols.transpose()?;
            let report = report::read(slice::from_ref(path), false, self.max_ranges)?;
            Ok(match symbols {
                Some(symbols) => report.with_symbols(symbols),
                None => report,
            })
        };
        let (before, after) = (read(0, &self.before)?, read(1, &self.after)?);
        let [first, second] = [&self.before, &self.after].map(|path| path.to_string_lossy());
        let diff = Diff::new([&first, &second], [&before, &after])?;
        files::print(|out| match self.json {
            true => diff.write_json(out),
            false => diff.write_text(self.top, out),
        })
    }
}

/// A single value serves both sides.
fn for_each_side<'a, T>(option: &'static str, values: &'a [T]) -> Result<[Option<&'a T>; 2]> {
    match values.len() {
        ..=2 => Ok([values.first(), values.last()]),
        _ => Err(wrong_call(option, "give it once for both captures, or once for each")),
    }
}
