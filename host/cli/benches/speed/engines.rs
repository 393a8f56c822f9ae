//! The two engines that run the gateware, against each other.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::process::{Process, side_by_side};
use crate::table::{Target, row};
use crate::traces::{self, Locality};

const ROUNDS: usize = 3;

pub fn run(directory: &Path) -> Result<()> {
    let replay =
        |engine| Process::hsc(directory, &["run", "trace.csv", "--csv", "--engine", engine]);
    traces::write_csv(&directory.join("trace.csv"), 1, Locality::Good)?;
    let first = replay("verilator").run()?;
    row("`verilator`'s first run, which compiles", first.seconds, "s", Target::None, "");

    // Each record costs PCI cycles, so fewer events take as long.
    for (locality, events) in [(Locality::Good, 500_000), (Locality::Poor, 100_000)] {
        traces::write_csv(&directory.join("trace.csv"), events, locality)?;
        let [rtl, verilator, model] =
            side_by_side(["rtl", "verilator", "model"].map(replay), ROUNDS)?;
        ensure!(rtl.output == model.output && verilator.output == model.output, "engines disagree");
        row(
            format!("`--engine verilator`, {events} events, {}", locality.name()),
            rtl.seconds / verilator.seconds,
            "times `rtl`'s speed",
            Target::AtLeast(100.0),
            format!("{:.3} s against {:.1} s", verilator.seconds, rtl.seconds),
        );
    }
    Ok(())
}
