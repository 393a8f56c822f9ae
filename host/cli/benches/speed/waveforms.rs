//! `hsc run` on long waveforms, against wellen only loading the signals that `hsc` reads.

use std::env;
use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::dumps::{BUS, Dump, SCOPE};
use crate::process::{Process, side_by_side};
use crate::table::{Target, row};

const ROUNDS: usize = 7;
const MOST_MIB: f64 = 50.0;

/// The bus has more, such as its data, but a count of transfers needs no others.
const SIGNALS: [&str; 10] = [
    "arvalid", "arready", "araddr", "rvalid", "rready", "awvalid", "awready", "awaddr", "bvalid",
    "bready",
];

pub fn vcd(directory: &Path) -> Result<()> {
    run(directory, "vcd", 6.0)
}

pub fn fst(directory: &Path) -> Result<()> {
    run(directory, "fst", 4.0)
}

fn run(directory: &Path, format: &str, least: f64) -> Result<()> {
    let whole = Dump::simulate(directory)?;
    let only_bus = whole.only_bus();
    for (dump, megabytes, is_whole) in [(whole, 500, true), (only_bus, 100, false)] {
        let repeats = dump.write_repeated(&directory.join("long.vcd"), megabytes * 1_000_000)?;
        let file = format!("long.{format}");
        if format == "fst" {
            Process::new(directory, &["vcd2fst", "long.vcd", &file]).run()?;
            File::open(directory.join(&file))?.sync_all()?;
        }
        let megabytes = fs::metadata(directory.join(&file))?.len() as f64 / 1e6;
        let holds = if is_whole { "every signal" } else { "only its bus" };
        let what = format!("{} of PicoRV32 with {holds}, {megabytes:.1} MB", format.to_uppercase());

        let prefix = format!("{SCOPE}.{BUS}");
        let one = Process::hsc(directory, &["run", &file, "--json", "--prefix", &prefix]);
        let all = Process::hsc(directory, &["run", &file, "--json", "--all-buses"]);
        let [one, all, wellen] = side_by_side([one, all, wellen(directory, &file)?], ROUNDS)?;

        let expected = dump.handshakes().map(|count| count * repeats);
        for timing in [&one, &all] {
            ensure!(transfers(&timing.output)? == expected, "{what}: it has {expected:?}");
        }
        let changes = wellen.output.lines().map(str::parse).collect::<Result<Vec<u64>, _>>()?;
        let has_loaded = changes.len() == SIGNALS.len() + 1 && !changes.contains(&0);
        ensure!(has_loaded, "{what}: wellen loaded {changes:?} changes");

        let detail = format!(
            "{:.3} s against {:.3} s and {:.0} MiB; {} transfers",
            one.seconds,
            wellen.seconds,
            wellen.peak_mib,
            expected.iter().sum::<u64>()
        );
        let target = if is_whole { Target::AtLeast(least) } else { Target::None };
        row(what, wellen.seconds / one.seconds, "times wellen's speed", target, detail);
        row("its peak memory", one.peak_mib, "MiB", Target::AtMost(MOST_MIB), "");
        if is_whole {
            let detail = format!("{:.1} MiB", all.peak_mib);
            row("with `--all-buses`", all.seconds, "s", Target::None, detail);
        }
    }
    Ok(())
}

fn wellen(directory: &Path, file: &str) -> Result<Process> {
    let program = env::var("WELLEN_LOAD").context("WELLEN_LOAD is not set: run `make bench`")?;
    let signals = SIGNALS.map(|name| format!("{SCOPE}.{BUS}{name}"));
    let clock = format!("{SCOPE}.clk");
    let words = [&program, file, &clock].into_iter().chain(signals.iter().map(String::as_str));
    Ok(Process::new(directory, &words.collect::<Vec<_>>()))
}

/// The reads and writes of the busiest source, which is the CPU.
fn transfers(report: &str) -> Result<[u64; 2]> {
    let report: Value = serde_json::from_str(report)?;
    ensure!(report["exact"] == true, "the result is not exact: {}", report["notes"]);
    let sources = report["sources"].as_array().context("no sources")?;
    let cpu = sources.iter().max_by_key(|source| source["count"].as_u64()).context("no source")?;
    Ok(["reads", "writes"].map(|key| cpu[key].as_u64().unwrap_or(0)))
}
