//! `hsc diff`.

use std::path::PathBuf;
use std::slice;

use anyhow::{Result, bail};
use hsc_analysis::{Diff, Growth, Histogram, Merger, printable};

use crate::failure::{only_if, say, wrong_call};
use crate::names::{Names, Programs};
use crate::presentation::TOP;
use crate::{files, report, values};

#[derive(clap::Args)]
#[command(after_help = "Example:
  hsc run naive.lackey -o naive.hsc
  hsc run tuned.lackey -o tuned.hsc
  hsc diff naive.hsc tuned.hsc --elf naive --elf tuned
  hsc diff main.hsc branch.hsc --max-growth 5")]
pub struct Args {
    /// The capture before the change
    before: PathBuf,
    /// The capture after it
    after: PathBuf,
    /// Compare by the symbols of this program. Of several, the first half are for BEFORE
    #[arg(long, value_name = "FILE")]
    elf: Vec<PathBuf>,
    /// Where a position-independent file was loaded. Of several, the first half are for BEFORE
    #[arg(long, value_name = "ADDR", requires = "elf", value_parser = values::number)]
    load_address: Vec<u64>,
    /// Compare by the regions of this memory map; once, or once for each side
    #[arg(long, value_name = "FILE")]
    memory_map: Vec<PathBuf>,
    /// Exit with 1 if the count, the bytes or the mean latency of all sources, or of one, grew by
    /// more than this, or if loss could hide that
    #[arg(long, value_name = "PERCENT", value_parser = values::percent)]
    max_growth: Option<f64>,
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
        let maps = for_each_side("--memory-map", &self.memory_map)?;
        only_if(maps[0].len() < 2, &[("--memory-map", true)], "give one for each capture at most")?;
        let read = |side: usize, path| {
            let (elf, load_address) = (programs[side].to_vec(), addresses[side].to_vec());
            let map = maps[side].first().map(PathBuf::as_path);
            let names = Names::read(&Programs { elf, load_address }, map)?;
            names.give(report::read(slice::from_ref(path), Merger::new(false, self.max_ranges))?)
        };
        let (before, after) = (read(0, &self.before)?, read(1, &self.after)?);
        let [first, second] = [&self.before, &self.after].map(|path| path.to_string_lossy());
        let diff = Diff::new([&first, &second], [&before, &after])?;
        let growth = self.max_growth.map(|percent| diff.growth(percent));
        files::print(|out| match self.json {
            true => diff.write_json_with(growth.as_deref(), out),
            false => diff.write_text(self.top, out),
        })?;
        self.max_growth.zip(growth).map_or(Ok(()), |(percent, growth)| judge(percent, &growth))
    }
}

fn judge(percent: f64, growth: &[Growth]) -> Result<()> {
    if growth.is_empty() {
        say(format_args!("Nothing grew by more than {percent}%."));
        return Ok(());
    }
    let lines = growth.iter().take(TOP).map(|it| format!("\n  {}", printable(&it.to_string())));
    let mut lines: String = lines.collect();
    lines.extend((growth.len() > TOP).then(|| format!("\n  and {} more", growth.len() - TOP)));
    if growth.iter().any(|it| it.certain) {
        bail!("the limit of {percent}% is exceeded:{lines}");
    }
    bail!(
        "these results cannot show that the limit of {percent}% holds:{lines}\nhint: measure both with no loss, and alike"
    )
}

/// A single value serves both sides.
fn for_each_side<'a, T>(option: &'static str, values: &'a [T]) -> Result<[&'a [T]; 2]> {
    match values.len() {
        1 => Ok([values; 2]),
        even if even.is_multiple_of(2) => Ok(values.split_at(even / 2).into()),
        _ => Err(wrong_call(option, "give it once for both captures, or equally often for each")),
    }
}
