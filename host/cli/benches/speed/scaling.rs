//! What ten times the input costs, and what sixteen monitors do.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::process::{Process, Timing, side_by_side};
use crate::rivals::columns;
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

pub fn size(directory: &Path) -> Result<()> {
    for locality in Locality::ALL {
        traces::write_csv(&directory.join("trace.csv"), 10_000_000, locality)?;
        let commands = [["size", "trace.csv", "--json"], ["run", "trace.csv", "--csv"]];
        let [size, run] = side_by_side(commands.map(|it| Process::hsc(directory, &it)), ROUNDS)?;
        let what = format!("`hsc size` on 10 million rows, {}", locality.name());

        let sizing: Value = serde_json::from_str(&size.output)?;
        let mut options = sizing["options"].as_array().into_iter().flatten();
        let as_run = options.find(|it| it["entries"] == 32 && it["granularity"] == 4096);
        let foretold = &as_run.context("no option is that of the run")?["records"];
        let cells = columns(&run.output, ["records"])?;
        let records: u64 = cells.iter().map(|[it]| it.parse::<u64>()).sum::<Result<_, _>>()?;
        ensure!(*foretold == records, "{what}: {foretold} records, but the run made {records}");

        let detail = format!("{:.3} s against {:.3} s", size.seconds, run.seconds);
        row(what, size.seconds / run.seconds, "times a run's time", Target::AtMost(3.0), detail);
    }
    Ok(())
}

/// The captures form rings of 100, in which each sends to the next, and both ends see it.
pub fn captures(directory: &Path) -> Result<()> {
    const CAPTURES: u64 = 1000;
    const EVENTS: u64 = 5000;
    const NODES: u64 = 250;
    let mut names = Vec::new();
    for capture in 0..CAPTURES {
        let mut trace = String::from("src,dst,address,type\n");
        let before = capture - capture % 100 + (capture + 99) % 100;
        for (sender, direction) in [(capture, "outgoing"), (before, "incoming")] {
            let receiver = sender - sender % 100 + (sender + 1) % 100;
            for event in 0..EVENTS {
                let (src, dst, page) =
                    (sender % NODES, receiver % NODES, 100 * sender + event % 100);
                writeln!(trace, "{src},{dst},{:#x},write+request+{direction}", page << 12)?;
            }
        }
        fs::write(directory.join("trace.csv"), trace)?;
        let name = format!("{capture}.hsc");
        Process::hsc(directory, &["run", "trace.csv", "-o", &name]).run()?;
        names.push(name);
    }
    let runs = [&names[..names.len() / 10], &names].map(|names| {
        let arguments = ["report", "--json"].into_iter().chain(names.iter().map(String::as_str));
        Process::hsc(directory, &arguments.collect::<Vec<_>>())
    });
    let what = "`hsc report` on 1000 captures against 100, of 10,000 records each";
    tenfold(what, &side_by_side(runs, ROUNDS)?, CAPTURES / 10 * EVENTS)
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
