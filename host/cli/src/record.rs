//! `hsc record`.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use hsc_analysis::{DeviceAddress, Error, Measurement};
use hsc_host::capture::{CaptureReader, Progress};
use hsc_host::{Capabilities, Driver, Epochs};
use hsc_regmap::uart::FRAME_BITS;

use crate::failure::say;
use crate::{counting, device, device_counters, files, interrupt, launcher, overwrite};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  hsc record --device serial:/dev/ttyUSB1 -o board.hsc --duration 10s --epoch 500ms
  hsc record --device sim:ls.lackey -o ls.hsc --granularity 64
  hsc record --device serial:/dev/ttyUSB1 -o dma.hsc --addresses 0x40000000+64KiB --sources 1
  hsc record --device litex:localhost:1234 --base 0x30000000 -o soc.hsc
  srun hsc record --device pci:03:00.0 -o job.{rank}.hsc --duration 1min")]
pub struct Args {
    #[arg(long, help = device::help("The monitor"))]
    device: DeviceAddress,
    #[command(flatten)]
    place: device::Place,
    /// The capture to write, for `hsc report` and `hsc diff`
    #[arg(short, long, value_name = "CAPTURE")]
    output: PathBuf,
    /// Replace the capture if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    counting: counting::Args,
    #[command(flatten)]
    counters: device_counters::Args,
    /// Also run FRL_stat, with the events and counters in this file
    #[arg(long, value_name = "STAT.toml")]
    config: Option<PathBuf>,
    #[command(flatten)]
    launcher: launcher::Args,
    /// Stop after this time, such as 500ms or 10s [default: at Ctrl-C]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    duration: Option<Duration>,
    /// Flush this often by the host's clock, which gives the report a time axis
    #[arg(long, value_name = "TIME", value_parser = epoch)]
    epoch: Option<Epochs>,
}

impl Args {
    pub fn execute(mut self) -> Result<()> {
        let process = self.launcher.process()?;
        process.expand_output("--output", &mut self.output)?;
        for (option, path) in
            [("--device", self.device.path_mut()), ("--config", self.config.as_mut())]
        {
            path.map_or(Ok(()), |path| process.expand(option, path))?;
        }
        self.check_output()?;
        let connection = self.counters.open(&self.place.on(&self.device))?;
        // A trace waits for the ring, so no link is too slow for it.
        let (baud, is_live) = (connection.baud, connection.trace().is_none());
        let mut driver = Driver::probe(connection)?;
        let monitor = *driver.capabilities();
        let config = device::config(self.config.as_deref(), &monitor)?;
        let plan = self.counters.plan(self.counting.plan(&monitor.profile)?, &driver)?;
        let (mut measurement, uses_map) = (Measurement::new(plan), plan.map().is_some());
        measurement.duration = self.duration;
        measurement.config = config.as_ref();
        measurement.epochs = self.epoch.unwrap_or_default();
        process.sign(&mut measurement);
        measurement.check(&monitor)?;

        let stop = interrupt::flag()?;
        let (file, name) = (self.create_output()?, self.output.display());
        let (mut is_first, mut may_warn) = (true, is_live);
        let advice = |progress: &Progress| match uses_map {
            true => map_advice(&monitor),
            false => advice(progress, &monitor, baud),
        };
        let is_over = |progress: &Progress| {
            if std::mem::take(&mut is_first) {
                say(format_args!("Recording a {} monitor; Ctrl-C stops.", monitor.profile));
            }
            // A full ring costs FRL_map no count.
            let is_slow = progress.link_is_too_slow() && !uses_map;
            if may_warn && (is_slow || !progress.totals.is_exact()) {
                may_warn = false;
                say(format_args!("warning: {}", advice(progress)));
            }
            let is_over = stop.load(Ordering::Relaxed)
                || self.duration.is_some_and(|it| progress.elapsed >= it);
            if let Some(baud) = baud.filter(|_| is_over && uses_map) {
                say(sweep_notice(&monitor, baud));
            }
            is_over
        };
        let progress =
            measurement.record(&mut driver, file, is_over).map_err(|it| self.explain(it))?;
        let Progress { records, elapsed, totals, .. } = progress;
        let seconds = elapsed.as_secs_f64();
        let printed = files::print(|out| {
            writeln!(out, "{name}: {records} records in {seconds:.1} s\n{totals}")
        });
        let facts = driver.bus_mut().trace().unwrap_or_default();
        facts.notes.iter().for_each(|note| say(format_args!("note: {note}")));
        self.counters.watching.tell_threads(&facts.threads);
        if facts.cut_short {
            say("warning: NOT exact: the trace is not whole");
        }
        if !totals.is_exact() {
            let advice = is_live.then(|| advice(&progress));
            say(format_args!("warning: NOT exact: {} events were lost", totals.lost));
            advice.into_iter().for_each(|advice| say(format_args!("hint: {advice}")));
        }
        if progress.coarse > 0 {
            say(format_args!(
                "note: {} of {} events were counted in larger ranges; `hsc report {name}` says where",
                progress.coarse, totals.counted
            ));
        }
        if progress.taps_disagree {
            say(format_args!(
                "warning: NOT exact: the counts by tap do not add up; `hsc report {name}` says how"
            ));
        }
        if progress.static_lost > 0 {
            say(format_args!(
                "warning: NOT exact: FRL_stat missed {} events",
                progress.static_lost
            ));
        }
        // A terminal that has hung up takes no summary, and the capture is none the worse.
        if stop.load(Ordering::Relaxed) { Ok(()) } else { printed }
    }

    fn explain(&self, error: Error) -> anyhow::Error {
        let name = self.output.display();
        let opens = self.output.is_file()
            && File::open(&self.output).is_ok_and(|file| CaptureReader::open(file).is_ok());
        match opens {
            true => anyhow!("{error}\n{name} is incomplete: `hsc report {name}` shows what it has"),
            false => anyhow!("{name}: {error}"),
        }
    }

    fn check_output(&self) -> Result<()> {
        let others = [("device", self.device.path()), ("configuration", self.config.as_deref())];
        overwrite::refuse("--output", Some(&self.output), &others)?;
        if self.output.exists() && !self.force {
            bail!("{} exists: name another file, or use --force", self.output.display());
        }
        Ok(())
    }

    fn create_output(&self) -> Result<File> {
        let path = &self.output;
        let file = if self.force { File::create(path) } else { File::create_new(path) };
        let file = file.with_context(|| format!("cannot create {}", path.display()))?;
        // A new name outlasts a power cut only once its directory is saved, where that can be done.
        let directory = path.parent().filter(|parent| *parent != Path::new(""));
        let _ = File::open(directory.unwrap_or(Path::new("."))).and_then(|it| it.sync_all());
        Ok(file)
    }
}

/// What to do about a full ring or lost events.
fn advice(progress: &Progress, monitor: &Capabilities, baud: Option<u32>) -> String {
    if progress.longest_full.is_none() {
        return format!(
            "events are lost though the ring has room: they overrun the FIFO ({} deep) or do not \
             fit profile {}; build the monitor with a deeper FIFO or a wider profile",
            monitor.fifo_depth, monitor.profile
        );
    }
    let faster = baud.map(|baud| format!("a baud rate above {baud}, ")).unwrap_or_default();
    let map =
        if monitor.monitors.has_map() { " With --monitors map no count is lost." } else { "" };
    format!(
        "the link is too slow: it saves {:.0} records a second, and the ring is full.{map} Make fewer \
         records with a larger --granularity (up to 4096), a narrower --type or --no-split; or \
         build the monitor with {faster}a profile with more entries than {}'s {}, or a ring \
         deeper than {}",
        progress.record_rate(),
        monitor.profile,
        monitor.profile.entries,
        monitor.ring_depth
    )
}

/// FRL_map loses only what never reaches it.
fn map_advice(monitor: &Capabilities) -> String {
    format!(
        "events are lost before FRL_map: they do not fit profile {}, or the bus is faster than the \
         monitor's clock; build the monitor with a wider profile or a faster clock",
        monitor.profile
    )
}

fn sweep_notice(monitor: &Capabilities, baud: u32) -> String {
    let records = monitor.map_entries + monitor.ring_depth;
    let bits = records * 4 * monitor.record_format.words as u32 * FRAME_BITS;
    format!("Stopping; a full table takes about {} s to read.", bits.div_ceil(baud))
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let units = [("ms", 1e-3), ("s", 1.0), ("min", 60.0), ("m", 60.0), ("h", 3600.0), ("", 1.0)];
    let seconds = |&(unit, length): &(&str, f64)| {
        Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * length)
    };
    (units.iter().find_map(seconds).and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()))
        .filter(|time| !time.is_zero())
        .ok_or("give a time above 0, such as 500ms, 10s, 5min or 2h")
}

fn epoch(text: &str) -> Result<Epochs, &'static str> {
    // To `hsc run` a bare number means events, so it must not mean seconds here.
    (duration(text).ok().filter(|_| text.ends_with(char::is_alphabetic)))
        .and_then(|time| format!("{}ms", time.as_millis()).parse().ok())
        .ok_or("give a time from 1ms to 5h, such as 500ms")
}

#[cfg(test)]
mod tests {
    use hsc_regmap::{Build, Profile};

    use super::*;

    #[test]
    fn advice_blames_the_link_only_if_the_ring_was_full() {
        let model = hsc_sim::Model::new(Build::new(Profile::SOC)).unwrap();
        let monitor = *Driver::probe(model).unwrap().capabilities();
        let mut progress = Progress::default();
        (progress.records, progress.elapsed) = (150, Duration::from_secs(2));
        assert!(advice(&progress, &monitor, Some(9600)).contains("overrun the FIFO (256 deep)"));
        progress.longest_full = Some(Duration::ZERO);
        let text = advice(&progress, &monitor, Some(9600));
        for part in ["too slow", "75 records a second", "--granularity", "above 9600", "than 256"] {
            assert!(text.contains(part), "{text}");
        }
    }
}
