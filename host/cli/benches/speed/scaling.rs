//! What ten times the input costs.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::process::{Process, Timing, side_by_side};
use crate::table::{Target, row};
use crate::traces::{self, Locality};

const ROUNDS: usize = 5;

pub fn events(directory: &Path) -> Result<()> {
    let traces = [("short.csv", 10_000_000), ("long.csv", 100_000_000)];
    for locality in Locality::ALL {
        for (name, rows) in traces {
            traces::write_csv(&directory.join(name), rows, locality)?;
        }
        let runs = traces.map(|(name, _)| Process::hsc(directory, &["run", name, "--json"]));
        let timings = side_by_side(runs, ROUNDS)?;
        let what = format!("100 million rows against 10 million, {}", locality.name());
        tenfold(&what, &timings, traces[0].1)?;
    }
    Ok(())
}

/// `counted` is what the smaller run must report.
fn tenfold(what: &str, [small, large]: &[Timing; 2], counted: u64) -> Result<()> {
    for (timing, counted) in [(small, counted), (large, 10 * counted)] {
        let report: Value = serde_json::from_str(&timing.output)?;
        ensure!(report["totals"]["counted"] == counted, "{what}: {}", report["totals"]);
    }
    let detail = format!(
        "{:.3} s and {:.1} MiB against {:.3} s and {:.1} MiB",
        large.seconds, large.peak_mib, small.seconds, small.peak_mib
    );
    row(what, large.seconds / small.seconds, "times the time", Target::AtMost(11.0), detail);
    Ok(())
}
