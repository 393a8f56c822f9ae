//! The options that choose a monitor's counters, for every command that builds or simulates one.

use anyhow::Result;
use hsc_regmap::{Build, BuildError, Monitors};

use crate::failure::wrong_call;
use crate::values::one_of;

type Named = (&'static str, Monitors);

const MONITORS: &[Named] = &[
    ("dyn", Monitors::Dynamic),
    ("stat", Monitors::Static),
    ("map", Monitors::Map),
    ("both", Monitors::Both),
];

/// `--monitors` alone. A command with another default rewords the help with `mut_arg("monitors")`.
#[derive(clap::Args)]
#[group(id = "counter_list")]
pub struct List {
    /// The counters, joined by commas: FRL_dyn, FRL_stat, FRL_map; `both` is dyn,stat
    /// [default: dyn]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    #[arg(value_parser = one_of(MONITORS, |(name, _)| name))]
    monitors: Vec<Named>,
}

impl List {
    /// The counters that were named, if any were.
    pub fn chosen(&self) -> Option<Monitors> {
        let any = |has: fn(Monitors) -> bool| self.monitors.iter().any(|&(_, set)| has(set));
        Monitors::of(any(Monitors::has_dynamic), any(Monitors::has_static), any(Monitors::has_map))
    }
}

/// `--monitors` and `--map-entries`.
#[derive(clap::Args)]
#[group(id = "counters")]
pub struct Args {
    #[command(flatten)]
    pub list: List,
    /// The entries of FRL_map's table, a power of two [default: 4096]
    #[arg(long, value_name = "N")]
    pub map_entries: Option<u32>,
}

impl Args {
    /// Puts what was given into `build`, and checks all of it.
    pub fn apply(&self, build: &mut Build) -> Result<()> {
        build.monitors = self.list.chosen().unwrap_or(build.monitors);
        build.map_entries = self.map_entries.unwrap_or(build.map_entries);
        if self.map_entries.is_some() && !build.monitors.has_map() {
            let cause = "only FRL_map has a table: add `--monitors map`";
            return Err(wrong_call("--map-entries", cause));
        }
        build.check().map_err(blame)
    }
}

/// Words the error with the option that mends it.
pub fn blame(error: BuildError) -> anyhow::Error {
    let option = match error {
        BuildError::Depth { buffer: "ring", .. } => "--ring-depth",
        BuildError::Depth { .. } => "--fifo-depth",
        BuildError::Width { signal: "id", .. } => "--id-width",
        BuildError::Width { .. } => "--address-width",
        BuildError::DataWidth { .. } => "--data-width",
        BuildError::MapEntries { .. } => "--map-entries",
        BuildError::MapProfile { .. } => "--profile",
        BuildError::MetricsWithoutMap { .. } | BuildError::TapMetrics { .. } => "--metrics",
        BuildError::SourceBits { .. } => "--source-bits",
        BuildError::BurstWidth { .. } => "--burst-width",
        BuildError::Baud { .. } => "--baud",
        _ => return error.into(),
    };
    wrong_call(option, error)
}
