//! The output options that `run` and `report` share.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use hsc_analysis::topo::Load;
use hsc_analysis::{Histogram, MemoryMap, Order, Report, printable};

use crate::failure::say;
use crate::names::{Names, Programs};
use crate::output::OutputFile;
use crate::{files, overwrite, values};

/// The ranges in a table, unless `--top` says otherwise.
pub const TOP: usize = 20;
const NO_EPOCHS: &str = "--perfetto needs a time axis, which these captures do not have: make each \
                         with the same --epoch, such as --epoch 1ms";

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Presentation {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print CSV: every range, or with --records every record
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Also write one self-contained page, on which to explore address against time
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Also write counter tracks by source and by region, for ui.perfetto.dev
    #[arg(long, value_name = "FILE")]
    pub perfetto: Option<PathBuf>,
    #[command(flatten)]
    pub programs: Programs,
    /// Name ranges by the regions in LiteX's csr.csv, an SVD file, a linker map or a TOML file
    #[arg(long, value_name = "FILE")]
    pub memory_map: Option<PathBuf>,
    /// Make the CSV one row for each region
    #[arg(long, requires_all = ["csv", "memory_map"], conflicts_with_all = ["records", "by_symbol"])]
    by_region: bool,
    /// Make the CSV one row for each symbol
    #[arg(long, requires_all = ["csv", "elf"], conflicts_with = "records")]
    by_symbol: bool,
    /// What comes first: the most accesses, the most bytes, or the highest mean latency
    #[arg(long, default_value = "count", value_parser = values::one_of(Order::ALL, Order::name))]
    sort: Order,
    /// The number of ranges in the table; JSON and CSV have them all
    #[arg(long, value_name = "N", default_value_t = TOP)]
    top: usize,
    /// Also list the monitor's records, in ring order
    #[arg(long)]
    pub records: bool,
    /// Stop at more distinct ranges than this; each takes from 50 bytes of memory (with --csv)
    /// to a few hundred
    #[arg(long, value_name = "N", default_value_t = Histogram::MAX_RANGES)]
    pub max_ranges: usize,
}

/// A presentation whose files are known to be good.
pub struct Prepared<'a> {
    options: &'a Presentation,
    names: Names,
    page: Option<OutputFile>,
    tracks: Option<OutputFile>,
}

impl Prepared<'_> {
    pub fn regions(&self) -> Option<&MemoryMap> {
        self.names.regions.as_ref()
    }

    pub fn show(self, report: Report) -> Result<()> {
        self.show_with(report, None)
    }

    /// The page also draws the load, if there is one.
    pub fn show_with(self, report: Report, load: Option<&Load>) -> Result<()> {
        let report = self.names.give(report.with_order(self.options.sort))?;
        if let Some(tracks) = self.tracks {
            if report.timeline.is_none() {
                bail!(NO_EPOCHS);
            }
            tracks.fill(|out| report.write_perfetto(out))?.commit()?;
        }
        if let Some(page) = self.page {
            let page = page.fill(|out| match load {
                Some(load) => load.write_html_after(&report, out),
                None => report.write_html(out),
            });
            page?.commit()?;
        }
        self.options.print(&report)
    }
}

impl Presentation {
    /// Fails now, not after a long run. Its files must replace none of the `others`.
    pub fn prepare(&self, others: &[(&str, Option<&Path>)]) -> Result<Prepared<'_>> {
        let (html, perfetto) = (self.html.as_deref(), self.perfetto.as_deref());
        let others = [others, &self.inputs()].concat();
        overwrite::refuse("--html", html, &others)?;
        overwrite::refuse("--perfetto", perfetto, &[&others[..], &[("page", html)]].concat())?;
        let names = Names::read(&self.programs, self.memory_map.as_deref())?;
        let create = |path: Option<&Path>| path.map(OutputFile::create).transpose();
        Ok(Prepared { options: self, names, page: create(html)?, tracks: create(perfetto)? })
    }

    /// The files that it reads, each with what messages call it.
    pub fn inputs(&self) -> Vec<(&'static str, Option<&Path>)> {
        let programs = self.programs.elf.iter().map(|path| ("program", Some(&**path)));
        programs.chain([("memory map", self.memory_map.as_deref())]).collect()
    }

    pub fn shows_sharing(&self) -> bool {
        !self.csv || self.html.is_some()
    }

    /// Whether it only prints a report's CSV as it is. Names and other orders need its ranges.
    pub fn is_plain_csv(&self) -> bool {
        let has_names = self.inputs().iter().any(|(_, path)| path.is_some());
        let has_files = self.html.is_some() || self.perfetto.is_some();
        self.csv && self.sort == Order::Count && !has_files && !has_names
    }

    fn print(&self, report: &Report) -> Result<()> {
        if self.json || self.csv {
            // The text has these lines itself.
            if !report.is_exact() {
                say(format_args!("warning: NOT exact: {}", report.totals));
            }
            report.notes().iter().for_each(|note| say(format!("note: {}", printable(note))));
            report.ways_to_resolve(report.command.as_deref()).iter().for_each(say);
        }
        files::print(|out| match (self.json, self.csv) {
            (true, _) => report.write_json(out),
            (_, true) if self.by_symbol => report.write_symbols_csv(out),
            (_, true) if self.by_region => report.write_regions_csv(out),
            (_, true) => report.write_csv(out),
            _ => report.write_text(self.top, out),
        })
    }
}
