//! The output options that `run` and `report` share.

use anyhow::Result;
use hsc_analysis::{Histogram, Report, printable};

use crate::failure::say;
use crate::files;
use crate::run::TOP;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Presentation {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print CSV: every range, or with --records every record
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// The number of ranges in the table; JSON and CSV have them all
    #[arg(long, value_name = "N", default_value_t = TOP)]
    top: usize,
    /// Also list the monitor's records, in ring order
    #[arg(long)]
    pub records: bool,
    /// Stop at more distinct ranges than this; each takes up to 200 bytes of memory
    #[arg(long, value_name = "N", default_value_t = Histogram::MAX_RANGES)]
    pub max_ranges: usize,
}

impl Presentation {
    pub fn show(&self, report: &Report) -> Result<()> {
        if self.json || self.csv {
            // The text has these lines itself.
            if !report.is_exact() {
                say(format_args!("warning: NOT exact: {}", report.totals));
            }
            report.facts.notes.iter().for_each(|note| say(format!("note: {}", printable(note))));
        }
        files::print(|out| match (self.json, self.csv) {
            (true, _) => report.write_json(out),
            (_, true) => report.write_csv(out),
            _ => report.write_text(self.top, out),
        })
    }
}
