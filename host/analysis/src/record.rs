//! From a device to a capture or a report.

use std::thread;
use std::time::Duration;

use hsc_host::capture::{Durable, Progress, Recorder};
use hsc_host::{Capabilities, Driver, DriverError, SourceFacts};
use hsc_sim::Position;

use crate::{Connection, Error, Measurement, Merger, Report, StaticConfig};

/// The pause after a poll that found the ring empty.
const REST: Duration = Duration::from_millis(1);

impl Measurement<'_> {
    /// Whether this monitor has the counters that it needs.
    pub fn check(&self, monitor: &Capabilities) -> Result<(), Error> {
        match self.config {
            None if !monitor.monitors.has_dynamic() => Err(Error::NoCounters),
            Some(_) if !monitor.monitors.has_static() => Err(DriverError::NoStatic.into()),
            _ => Ok(()),
        }
    }

    /// Resets a device, and streams it into a capture until `is_over` says so or a simulated
    /// device's trace ends. `is_over` is asked once the monitor counts, and after each poll.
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
        let mut described = SourceFacts::default();
        loop {
            let is_last =
                is_over(&recorder.progress()) || position.as_ref().is_some_and(Position::has_ended);
            if is_last {
                recorder.stop()?;
            }
            if let Some(facts) = position.as_ref().map(Position::facts)
                && facts != described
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
        self.record(driver, &mut capture, |progress| progress.elapsed >= time)?;
        let merger = Merger::new(self.keep_records, self.max_ranges);
        Ok(merger.with_capture(&driver.bus_mut().name, &capture[..])?.finish()?)
    }
}
