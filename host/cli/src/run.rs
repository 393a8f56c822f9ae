//! `hsc run`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use hsc_analysis::{Cache, Engine, Error, Measurement, Plan, Simulation, StaticConfig};
use hsc_host::Epochs;
use hsc_regmap::{Monitors, Profile};

use crate::failure::{say, wrong_call};
use crate::launcher::Process;
use crate::output::OutputFile;
use crate::presentation::{Prepared, Presentation};
use crate::values::{self, one_of};
use crate::{counter_options, counting, files, input, launcher, link, overwrite, watching};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  valgrind --tool=lackey --trace-mem=yes --log-file=ls.lackey ls
  hsc run ls.lackey --granularity 64 --type write
  hsc run ls.lackey --monitors map --addresses 0x4000000+1MiB
  mpirun -n 4 hsc run trace.{rank}.csv -o job.{rank}.hsc")]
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
    #[command(flatten)]
    counters: counter_options::Args,
    #[command(flatten)]
    counting: counting::Args,
    #[command(flatten)]
    watching: watching::Args,
    /// Put a write-back LRU cache for each source in front of the monitor, such as 32KiB,8,64:
    /// reads are then its fills, and writes its write-backs
    #[arg(long, value_name = "SIZE,WAYS,LINE", value_parser = values::cache)]
    cache: Option<Cache>,
    /// Also run FRL_stat, with the events and counters in this file
    #[arg(long, value_name = "STAT.toml")]
    config: Option<PathBuf>,
    /// Flush every so many events (100000), so much time (10us, 5000ticks) or as the trace's
    /// length suggests (auto), which gives the report a time axis [default: with --html or
    /// --perfetto, auto]
    #[arg(long, value_name = "LENGTH")]
    epoch: Option<Epochs>,
    /// Replay as a board would: the trace does not wait, and a serial link of this speed drains
    /// the ring
    #[arg(long, value_name = "BAUD", value_parser = values::number)]
    #[arg(requires = "rate", conflicts_with_all = ["epoch", "perfetto"])]
    link: Option<u64>,
    /// The bus's events a second, for --link
    #[arg(long, value_name = "EVENTS", value_parser = values::number, requires = "link")]
    rate: Option<u64>,
    /// Keep the records in a capture, for `hsc report` and `hsc diff`
    #[arg(short, long, value_name = "CAPTURE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    launcher: launcher::Args,
    /// Write the gateware's ports and states as a waveform
    #[arg(long, value_name = "FILE")]
    vcd: Option<PathBuf>,
    /// Put every signal in the waveform
    #[arg(long, requires = "vcd")]
    vcd_all: bool,
    #[command(flatten)]
    presentation: Presentation,
}

impl Args {
    pub fn execute(mut self) -> Result<()> {
        let process = self.launcher.process()?;
        self.expand_paths(&process)?;
        if self.watching.has_names() && self.input.options().waveform.all_buses {
            let cause = "--all-buses numbers its sources as it reads: give ids, or pick a bus with --prefix";
            return Err(wrong_call("--sources", cause));
        }
        let mut measurement = Measurement::new(self.plan()?);
        let epochs = self.epochs()?;
        let presentation = self.prepare_outputs()?;
        let (mut simulation, config) = (self.simulation()?, self.config()?);
        let mut trace = self.input.open(&self.profile)?;
        measurement.config = config.as_ref();
        measurement.epochs = epochs;
        measurement.regions = presentation.regions();
        measurement.cache = self.cache;
        measurement.follow_sharing = self.output.is_some() || self.presentation.shows_sharing();
        measurement.keep_records = self.presentation.records;
        measurement.max_ranges = self.presentation.max_ranges;
        measurement.only_for_csv = self.presentation.is_plain_csv();
        process.sign(&mut measurement);

        let vcd = self.vcd.as_deref().map(OutputFile::create).transpose()?;
        let capture = self.output.as_deref().map(OutputFile::create).transpose()?;
        simulation.waves = vcd.as_ref().map(OutputFile::writer).transpose()?;
        simulation.capture = capture.as_ref().map(OutputFile::writer).transpose()?;
        let report = simulation.run(&measurement, &mut trace).map_err(|error| {
            match (error, &self.output) {
                (Error::Capture(cause), Some(path)) => {
                    anyhow!("cannot write {}: {cause}", path.display())
                }
                (error, _) => error.into(),
            }
        })?;
        capture.into_iter().chain(vcd).try_for_each(OutputFile::commit)?;
        // Takes the progress bar off the terminal.
        drop(trace);
        self.watching.tell_threads(&report.facts.threads);
        presentation.show(crate::repeat::with_this_command(report))
    }

    fn plan(&self) -> Result<Plan> {
        let plan = self.counting.plan(&self.profile)?;
        self.watching.refuse_pins()?;
        // No input names its sources before it is read.
        let names = (&BTreeMap::new(), &[][..]);
        if self.needs_map()? { self.watching.plan(plan, &self.profile, names) } else { Ok(plan) }
    }

    fn epochs(&self) -> Result<Epochs> {
        let Presentation { html, perfetto, .. } = &self.presentation;
        match self.epoch {
            Some(Epochs::None) if perfetto.is_some() => {
                Err(wrong_call("--perfetto", "it needs a time axis: leave out --epoch none"))
            }
            Some(epochs) => Ok(epochs),
            None if (html.is_some() || perfetto.is_some()) && self.link.is_none() => {
                Ok(Epochs::Automatic)
            }
            None => Ok(Epochs::None),
        }
    }

    fn needs_map(&self) -> Result<bool> {
        self.watching.needs_map(self.counters.list.chosen())
    }

    fn expand_paths(&mut self, process: &Process) -> Result<()> {
        let Presentation { programs, memory_map, html, perfetto, .. } = &mut self.presentation;
        process.expand("TRACE", &mut self.input.trace)?;
        for (option, path) in [("--config", &mut self.config), ("--memory-map", memory_map)] {
            path.iter_mut().try_for_each(|path| process.expand(option, path))?;
        }
        programs.elf.iter_mut().try_for_each(|path| process.expand("--elf", path))?;
        for (option, path) in [
            ("--output", &mut self.output),
            ("--vcd", &mut self.vcd),
            ("--html", html),
            ("--perfetto", perfetto),
        ] {
            path.iter_mut().try_for_each(|path| process.expand_output(option, path))?;
        }
        Ok(())
    }

    fn prepare_outputs(&self) -> Result<Prepared<'_>> {
        let mut files =
            vec![("trace", Some(&*self.input.trace)), ("configuration", self.config.as_deref())];
        files.extend(self.presentation.inputs());
        for (option, what, path) in
            [("--vcd", "waveform", &self.vcd), ("--output", "capture", &self.output)]
        {
            overwrite::refuse(option, path.as_deref(), &files)?;
            files.push((what, path.as_deref()));
        }
        self.presentation.prepare(&files)
    }

    fn config(&self) -> Result<Option<StaticConfig>> {
        let Some(path) = &self.config else { return Ok(None) };
        if files::is_standard(path) && files::is_standard(&self.input.trace) {
            return Err(wrong_call("--config", "standard input holds the trace: name a file"));
        }
        let (name, input) = files::open(path)?;
        Ok(Some(StaticConfig::read(&name, input, &self.profile)?))
    }

    fn simulation(&self) -> Result<Simulation> {
        if self.vcd.is_some() && self.engine == Some(Engine::Model) {
            return Err(wrong_call("--vcd", "the model has no signals: use --engine rtl"));
        }
        if self.vcd.is_some() && self.engine == Some(Engine::Verilator) {
            return Err(wrong_call("--vcd", "that engine writes no waveform: use --engine rtl"));
        }
        let mut simulation = Simulation::new(self.profile);
        if self.needs_map()? {
            simulation.build.monitors = Monitors::Map;
        }
        self.counters.apply(&mut simulation.build)?;
        if simulation.build.monitors == Monitors::Static && self.config.is_none() {
            return Err(<Error>::NoCounters.into());
        }
        simulation.engine = self.engine.unwrap_or_default();
        simulation.link = link::chosen(self.link, self.rate)?;
        if self.link.is_some() && (self.vcd.is_some() || simulation.engine != Engine::Model) {
            return Err(wrong_call("--link", "it needs --engine model, which writes no --vcd"));
        }
        simulation.every_signal = self.vcd_all;
        simulation.on_compile =
            || say("Compiling this monitor with Verilator; later runs will reuse it...");
        Ok(simulation)
    }
}
