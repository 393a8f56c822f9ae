//! How long the page of a million ranges takes in headless Chromium.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::process::Process;
use crate::table::{Target, median, row};

const RANGES: u64 = 1_000_000;
const ROUNDS: &str = "5";

/// Scattered ranges in a random order, which leave the page's packing little to save.
pub fn open(directory: &Path) -> Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut lines = Vec::from_iter((0..RANGES).map(|range| (range << 8) + random.u64(..256)));
    random.shuffle(&mut lines);
    let (mut trace, mut time) = (String::from("time_ns,src,address,type,size\n"), 0);
    for &line in &lines {
        let src = random.u8(..4);
        for _ in 0..random.u8(1..=3) {
            time += random.u64(1..20);
            let (kind, size) = (["read", "write"][random.usize(..2)], 1 << random.u8(..7));
            writeln!(trace, "{time},{src},{:#x},{kind},{size}", line << 6)?;
        }
    }
    fs::write(directory.join("trace.csv"), trace)?;
    let run = ["run", "trace.csv", "--granularity", "64", "--epoch", "auto", "-o", "all.hsc"];
    Process::hsc(directory, &run).run()?;
    let written = Process::hsc(directory, &["report", "all.hsc", "--html", "page.html"]).run()?;

    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/page/time.js");
    let search = format!("{:#x}", lines.iter().max().context("no range")? << 6);
    let timed = Process::new(directory, &["node", script, "page.html", ROUNDS, &search]).run()?;
    let runs: Vec<Value> = serde_json::from_str(&timed.output)?;
    for run in &runs {
        let starts = |key: &str, start| run[key].as_str().is_some_and(|it| it.starts_with(start));
        let is_right = starts("all", "1,000,000 ranges") && starts("found", "1 of 1,000,000");
        ensure!(is_right && run["faults"][0].is_null(), "the page is wrong: {run}");
    }
    let seconds = |key: &str| median(runs.iter().filter_map(|run| run[key].as_f64()).collect());
    let detail = format!(
        "sorts in {:.2} s and searches in {:.2} s; {:.1} MB, written in {:.2} s with {:.0} MiB",
        seconds("sort"),
        seconds("search"),
        fs::metadata(directory.join("page.html"))?.len() as f64 / 1e6,
        written.seconds,
        written.peak_mib,
    );
    row("The page of a million ranges opens", seconds("open"), "s", Target::AtMost(2.0), detail);
    Ok(())
}
