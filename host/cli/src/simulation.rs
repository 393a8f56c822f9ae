//! The simulated monitor that `run` and `demo` start, with its waveform file.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use hsc_analysis::{Histogram, Measurement, Plan, Report, StaticConfig};
use hsc_host::capture::CaptureWriter;
use hsc_host::{Driver, Epochs, EventSource, RecordSink};
use hsc_regmap::{Build, Monitors, Profile};
use hsc_sim::{Device, Engine};

use crate::failure::say;
use crate::launcher::Process;
use crate::output::OutputFile;

pub struct Simulation<'a> {
    build: Build,
    engine: Engine,
    config: Option<StaticConfig>,
    /// The waveform's file, and whether it gets every signal.
    waves: Option<(&'a Path, bool)>,
    epochs: Epochs,
    max_ranges: usize,
    /// The capture's file, and the process that it names as its own.
    capture: Option<(&'a Path, Process)>,
}

impl<'a> Simulation<'a> {
    pub fn new(profile: Profile, engine: Engine) -> Self {
        Self {
            build: Build::new(profile),
            engine,
            config: None,
            waves: None,
            epochs: Epochs::None,
            max_ranges: Histogram::MAX_RANGES,
            capture: None,
        }
    }

    pub fn with_waves(profile: Profile, vcd: &'a Path, every_signal: bool) -> Self {
        Self { waves: Some((vcd, every_signal)), ..Self::new(profile, Engine::Rtl) }
    }

    /// Sends the events as packets, through a B-Link tap.
    #[cfg(feature = "gateware")]
    pub fn over_blink(mut self) -> Self {
        self.build.tap = hsc_regmap::Tap::BLink;
        self
    }

    /// The monitor that is simulated.
    #[cfg(feature = "gateware")]
    pub fn build(&self) -> Build {
        self.build
    }

    /// With a configuration, fits FRL_stat beside FRL_dyn.
    pub fn with_config(mut self, config: Option<StaticConfig>) -> Self {
        if config.is_some() {
            self.build.monitors = Monitors::Both;
        }
        Self { config, ..self }
    }

    pub fn with_epochs(self, epochs: Epochs) -> Self {
        Self { epochs, ..self }
    }

    pub fn with_max_ranges(self, max_ranges: usize) -> Self {
        Self { max_ranges, ..self }
    }

    pub fn with_capture(self, path: Option<&'a Path>, process: Process) -> Self {
        Self { capture: path.map(|path| (path, process)), ..self }
    }

    /// Replays a trace. The waveform and the capture appear only if all goes well.
    pub fn measure(
        self,
        plan: &Plan,
        trace: &mut impl EventSource<Error: Send + Sync + 'static>,
        keep_records: bool,
    ) -> Result<Report> {
        let (device, vcd) = match self.waves {
            None => (self.engine.start_with_notice(self.build, say_compiling)?, None),
            Some((path, every_signal)) => {
                let vcd = OutputFile::create(path)?;
                (start_with_waves(self.build, vcd.writer()?, every_signal)?, Some(vcd))
            }
        };
        let mut driver = Driver::probe(device)?;
        let mut measurement = Measurement::new(*plan);
        measurement.config = self.config.as_ref();
        measurement.epochs = self.epochs;
        measurement.keep_records = keep_records;
        measurement.max_ranges = self.max_ranges;
        let (report, capture) = match self.capture {
            None => (measurement.run(&mut driver, trace, None)?, None),
            Some((path, process)) => {
                let cannot_write = || format!("cannot write {}", path.display());
                let mut header = measurement.header(driver.capabilities(), trace.name());
                process.sign(&mut header);
                let file = OutputFile::create(path)?;
                let mut writer =
                    CaptureWriter::new(file.writer()?, &header).with_context(cannot_write)?;
                let copy: &mut dyn RecordSink = &mut writer;
                let report = measurement.run(&mut driver, trace, Some(copy))?;
                writer.finish(report.totals).with_context(cannot_write)?;
                (report, Some(file))
            }
        };
        driver.into_bus().finish()?;
        capture.map_or(Ok(()), OutputFile::commit)?;
        vcd.map_or(Ok(()), OutputFile::commit)?;
        Ok(report)
    }
}

fn say_compiling() {
    say("Compiling this monitor with Verilator; later runs will reuse it...");
}

#[cfg(feature = "gateware")]
fn start_with_waves(
    build: Build,
    vcd: Box<dyn Write>,
    every_signal: bool,
) -> Result<Box<dyn Device>> {
    use hsc_sim::{Detail, RtlDevice, Waves};

    let detail = if every_signal { Detail::EverySignal } else { Detail::PortsAndStates };
    Ok(Box::new(RtlDevice::new(build, Some(Waves::new(vcd, detail)))?))
}

#[cfg(not(feature = "gateware"))]
fn start_with_waves(_: Build, _: Box<dyn Write>, _: bool) -> Result<Box<dyn Device>> {
    Err(hsc_sim::EngineError::NoGateware.into())
}
