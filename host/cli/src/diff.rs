//! `hsc diff`.

use std::path::PathBuf;
use std::slice;

use anyhow::Result;
use hsc_analysis::{Diff, Histogram};

use crate::failure::wrong_call;
use crate::run::TOP;
use crate::{files, report};

#[derive(clap::Args)]
#[command(after_help = "Example:
  hsc run naive.lackey -o naive.hsc
  hsc run tuned.lackey -o tuned.hsc
  hsc diff naive.hsc tuned.hsc")]
pub struct Args {
    /// The capture before the change
    before: PathBuf,
    /// The capture after it
    after: PathBuf,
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
        let read = |path| report::read(slice::from_ref(path), false, self.max_ranges);
        let (before, after) = (read(&self.before)?, read(&self.after)?);
        let [first, second] = [&self.before, &self.after].map(|path| path.to_string_lossy());
        let diff = Diff::new([&first, &second], [&before, &after])?;
        files::print(|out| match self.json {
            true => diff.write_json(out),
            false => diff.write_text(self.top, out),
        })
    }
}
