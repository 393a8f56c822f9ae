//! `hsc report`.

use std::path::PathBuf;

use anyhow::Result;
use hsc_analysis::topo::{Load, Traffic};
use hsc_analysis::{Merger, Report};

use crate::presentation::Presentation;
use crate::{files, repeat, topo};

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
    /// Draw the network's load on the page, for this output of `hsc topo ranks`
    #[arg(long, value_name = "FILE", requires = "html")]
    layout: Option<PathBuf>,
    #[command(flatten)]
    presentation: Presentation,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let Presentation { records, max_ranges, .. } = self.presentation;
        let mut inputs: Vec<_> =
            self.captures.iter().map(|path| ("capture", Some(&**path))).collect();
        inputs.push(("layout", self.layout.as_deref()));
        let prepared = self.presentation.prepare(&inputs)?;
        let layout = self.layout.as_deref().map(topo::read_layout).transpose()?;
        let merger = Merger::new(records, max_ranges);
        let merger = prepared.regions().cloned().into_iter().fold(merger, Merger::with_regions);
        let mut report = read(&self.captures, merger)?;
        report.command = (self.captures.len() == 1).then(|| repeat::of_capture(&report));
        let Some(layout) = layout else { return prepared.show(report) };
        let load = Load::route(&layout, &Traffic::of_report(&report)?)?;
        prepared.show_with(report, Some(&load))
    }
}

/// The sum of these captures.
pub fn read(paths: &[PathBuf], mut merger: Merger) -> Result<Report> {
    for path in paths {
        let (name, input) = files::open(path)?;
        merger = merger.with_capture(&name, input)?;
    }
    Ok(merger.finish()?)
}
