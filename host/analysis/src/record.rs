//! From a device to a capture or a report.

use std::thread;
use std::time::Duration;

use hsc_host::capture::{Durable, Progress, Recorder};
use hsc_host::{Driver, SourceFacts};
use hsc_sim::Position;

use crate::{Connection, Error, Measurement, Merger, Report, StaticConfig};

/// The pause after a poll that found the ring empty.
const REST: Duration = Duration::from_millis(1);

/// Until its end, a trace's reader has seen more than the monitor.
fn facts_of(position: &Position) -> SourceFacts {
    let (has_ended, mut facts) = (position.has_ended(), position.facts());
    if !has_ended {
        facts.forget_tap_totals();
    }
    facts
}

impl Measurement<'_> {
    /// Resets a device, and streams it into a capture until `is_over` says so, the duration has
    /// passed or a simulated device's trace ends. `is_over` is asked once the monitor counts, and after each poll.
    pub fn record(
        &self,
        driver: &mut Driver<Connection>,
        capture: impl Durable,
        mut is_over: impl FnMut(&Progress) -> bool,
    ) -> Result<Progress, Error> {
        let monitor = *driver.capabilities();
        self.check(&monitor)?;
        let header = Self { cache: None, ..*self }.header(&monitor, &driver.bus_mut().name);
        let position = driver.bus_mut().position.clone();
        let tables = self.config.map(StaticConfig::tables);
        let mut recorder = Recorder::start(driver, &header, tables, capture)?;
        let end = self.duration.unwrap_or(Duration::MAX);
        recorder.plan_end(end);
        let mut described = None;
        let mut describe = |recorder: &mut Recorder<_, _>| {
            let news = position.as_ref().map(facts_of).filter(|it| described.as_ref() != Some(it));
            news.map_or(Ok(()), |facts| recorder.describe(described.insert(facts).clone()))
        };
        loop {
            let progress = recorder.progress();
            let has_ended = position.as_ref().is_some_and(Position::has_ended);
            let is_last = is_over(&progress) || progress.elapsed >= end || has_ended;
            // Ahead of the records of the events that the trace has just read.
            describe(&mut recorder)?;
            if is_last {
                recorder.stop()?;
                describe(&mut recorder)?;
                return Ok(recorder.finish()?);
            }
            if recorder.poll()? == 0 && position.is_none() {
                thread::sleep(REST);
            }
        }
    }

    /// Reports on a [recording](Self::record) of at most this length, which is held in memory.
    pub fn run_for(
        &self,
        driver: &mut Driver<Connection>,
        time: Duration,
    ) -> Result<Report, Error> {
        let mut capture = Vec::new();
        Self { duration: Some(time), ..*self }.record(driver, &mut capture, |_| false)?;
        let merger = Merger::new(self.keep_records, self.max_ranges);
        let merger = self.regions.cloned().into_iter().fold(merger, Merger::with_regions);
        Ok(merger.with_capture(&driver.bus_mut().name, &capture[..])?.finish()?)
    }
}
