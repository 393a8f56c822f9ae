//! The benchmarks behind `make bench`. Arguments choose among them by name.
//!
//! A missed target is marked and fails nothing, since it may be the machine's. A wrong result fails.

mod core_rate;
mod dumps;
mod engines;
mod fabric;
mod harness;
mod link;
mod map_rate;
mod network;
mod page;
mod patterns;
mod process;
mod rivals;
mod scaling;
mod table;
mod traces;
mod waveforms;

use std::env;
use std::path::Path;

use anyhow::{Result, bail};

type Benchmark = fn(&Path) -> Result<()>;

const BENCHMARKS: &[(&str, Benchmark)] = &[
    ("csv", rivals::duckdb),
    ("ranges", rivals::many_ranges),
    ("lackey", rivals::mawk),
    ("vcd", waveforms::vcd),
    ("fst", waveforms::fst),
    ("scaling", scaling::events),
    ("size", scaling::size),
    ("captures", scaling::captures),
    ("page", page::open),
    ("load", network::load),
    ("place", network::place),
    ("engines", engines::run),
    ("rate", core_rate::run),
    ("map-rate", map_rate::run),
    ("link", link::loss),
    ("hottest", link::hottest),
    ("fabric", fabric::run),
    ("map-fabric", fabric::map),
    ("latency-fabric", fabric::latency),
    ("system-fabric", fabric::system),
];

fn main() -> Result<()> {
    let chosen: Vec<_> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let names: Vec<_> = BENCHMARKS.iter().map(|&(name, _)| name).collect();
    if let Some(unknown) = chosen.iter().find(|word| !names.contains(&word.as_str())) {
        bail!("there is no benchmark `{unknown}`: choose among {}", names.join(", "));
    }
    table::start();
    for (name, benchmark) in BENCHMARKS {
        if chosen.is_empty() || chosen.iter().any(|word| word == name) {
            let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
            benchmark(scratch.path())?;
        }
    }
    Ok(())
}
