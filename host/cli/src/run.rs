//! `hsc run`.

use std::path::PathBuf;

use anyhow::Result;
use hsc_analysis::{Plan, PlanError, Size, StaticConfig};
use hsc_host::{TypeMask, Window};
use hsc_regmap::Profile;
use hsc_sim::Engine;

use crate::failure::wrong_call;
use crate::simulation::Simulation;
use crate::values::{self, one_of};
use crate::{files, input};

/// The ranges in a table, unless `--top` says otherwise.
pub const TOP: usize = 20;

#[derive(clap::Args)]
#[command(after_help = "Example:
  valgrind --tool=lackey --trace-mem=yes --log-file=ls.lackey ls
  hsc run ls.lackey --granularity 64 --type write")]
pub struct Args {
    #[command(flatten)]
    input: input::Args,
    /// The size of the monitor
    #[arg(long, default_value = "wide", value_parser = values::profile())]
    profile: Profile,
    /// The fast model, or the gateware clock by clock: in RustHDL, or its Verilog compiled
    /// [default: model; with --vcd, rtl]
    #[arg(long, value_parser = one_of(Engine::ALL, Engine::name))]
    engine: Option<Engine>,
    /// The size of a range, such as 64, 4KiB or 2MiB
    #[arg(long, value_name = "BYTES", default_value = "4096")]
    granularity: Size,
    /// Start a range at a multiple of its size, or (classic only) at the first address seen
    #[arg(long, default_value = "aligned")]
    #[arg(value_parser = one_of(&[Window::Aligned, Window::Anchored], Window::name))]
    window: Window,
    /// Count only these types, joined by `,` or `+`: read, write, lock, move, fetch, request,
    /// response, outgoing, incoming
    #[arg(long = "type", value_name = "NAMES", default_value = "all")]
    types: TypeMask,
    /// Count reads, writes and locks together, in fewer entries
    #[arg(long)]
    no_split: bool,
    /// Also run FRL_stat, with the events and counters in this file
    #[arg(long, value_name = "STAT.toml")]
    config: Option<PathBuf>,
    /// Also list the monitor's records, in ring order
    #[arg(long)]
    records: bool,
    /// The number of ranges in the table; JSON has them all
    #[arg(long, value_name = "N", default_value_t = TOP)]
    top: usize,
    /// Write the gateware's ports and states as a waveform
    #[arg(long, value_name = "FILE")]
    vcd: Option<PathBuf>,
    /// Put every signal in the waveform
    #[arg(long, requires = "vcd")]
    vcd_all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let plan = self.plan()?;
        let simulation = self.simulation()?.with_config(self.config()?);
        let mut trace = self.input.open(&self.profile)?;
        let report =
            simulation.measure(&plan, &mut trace, self.records).map_err(input::with_hint)?;
        files::print(|out| match self.json {
            true => report.write_json(out),
            false => report.write_text(self.top, out),
        })
    }

    fn plan(&self) -> Result<Plan> {
        match Plan::new(&self.profile, self.granularity, self.window) {
            Ok(plan) => Ok(plan.with_types(self.types).with_split(!self.no_split)),
            Err(error @ PlanError::CannotAnchor(_)) => Err(wrong_call("--window", error)),
            Err(error) => Err(wrong_call("--granularity", error)),
        }
    }

    fn config(&self) -> Result<Option<StaticConfig>> {
        let Some(path) = &self.config else { return Ok(None) };
        if files::is_standard(path) && files::is_standard(&self.input.trace) {
            return Err(wrong_call("--config", "standard input holds the trace: name a file"));
        }
        let (name, input) = files::open(path)?;
        Ok(Some(StaticConfig::read(&name, input, &self.profile)?))
    }

    fn simulation(&self) -> Result<Simulation<'_>> {
        let Some(vcd) = &self.vcd else {
            return Ok(Simulation::new(self.profile, self.engine.unwrap_or_default()));
        };
        if self.engine == Some(Engine::Model) {
            return Err(wrong_call("--vcd", "the model has no signals: use --engine rtl"));
        }
        if self.engine == Some(Engine::Verilator) {
            return Err(wrong_call("--vcd", "that engine writes no waveform: use --engine rtl"));
        }
        if files::is_standard(vcd) {
            return Err(wrong_call("--vcd", "standard output holds the report: name a file"));
        }
        let is_vcd = |input: &PathBuf| {
            vcd.canonicalize().is_ok_and(|vcd| input.canonicalize().is_ok_and(|input| input == vcd))
        };
        if is_vcd(&self.input.trace) {
            return Err(wrong_call("--vcd", "that would overwrite the trace: name another file"));
        }
        if self.config.as_ref().is_some_and(is_vcd) {
            return Err(wrong_call(
                "--vcd",
                "that would overwrite the configuration: name another file",
            ));
        }
        Ok(Simulation::with_waves(self.profile, vcd, self.vcd_all))
    }
}
