//! From a device to a capture or a report.

use std::thread;
use std::time::Duration;

use hsc_host::capture::{Durable, Progress, Recorder};
use hsc_host::{Driver, SourceFacts};
use hsc_sim::Position;

use crate::{Connection, Error, Measurement, Merger, Report, StaticConfig};

/// The pause after a poll that found the ring empty.
const REST: Duration = Duration::from_millis(1);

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
        let header = self.header(&monitor, &driver.bus_mut().name);
        let position = driver.bus_mut().position.clone();
        let tables = self.config.map(StaticConfig::tables);
        let mut recorder = Recorder::start(driver, &header, tables, capture)?;
        let (mut described, end) = (SourceFacts::default(), self.duration.unwrap_or(Duration::MAX));
        recorder.plan_end(end);
        loop {
            let progress = recorder.progress();
            let has_ended = position.as_ref().is_some_and(Position::has_ended);
            let is_last = is_over(&progress) || progress.elapsed >= end || has_ended;
            if is_last {
                recorder.stop()?;
            }
            if let Some(facts) = position.as_ref().map(Position::facts)
                && (facts != described || is_last)
            {
                recorder.describe(facts.clone())?;
                described = facts;
            }
            if is_last {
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
        Ok(merger.with_capture(&driver.bus_mut().name, &capture[..])?.finish()?)
    }
}
