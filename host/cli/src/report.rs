//! `hsc report`.

use std::path::PathBuf;

use anyhow::Result;
use hsc_analysis::{Merger, Report};

use crate::files;
use crate::presentation::Presentation;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  hsc run ls.lackey -o ls.hsc
  hsc report ls.hsc --top 50
  hsc report node*.hsc --csv > ranges.csv
  hsc report app.hsc --elf app --html app.html")]
pub struct Args {
    /// Captures to sum; `-` is standard input
    #[arg(required = true, value_name = "CAPTURE")]
    captures: Vec<PathBuf>,
    #[command(flatten)]
    presentation: Presentation,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let Presentation { records, max_ranges, .. } = self.presentation;
        let captures: Vec<_> =
            self.captures.iter().map(|path| ("capture", Some(&**path))).collect();
        self.presentation.prepare(&captures)?.show(read(&self.captures, records, max_ranges)?)
    }
}

/// The sum of these captures.
pub fn read(paths: &[PathBuf], keep_records: bool, max_ranges: usize) -> Result<Report> {
    let mut merger = Merger::new(keep_records, max_ranges);
    for path in paths {
        let (name, input) = files::open(path)?;
        merger = merger.with_capture(&name, input)?;
    }
    Ok(merger.finish()?)
}
