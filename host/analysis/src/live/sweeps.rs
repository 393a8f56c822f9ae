//! Gets FRL_map's counts, which only a sweep brings, without holding the periods up.

use std::mem::take;
use std::time::{Duration, Instant};

use hsc_host::{Bus, Driver, DriverError, RecordSink};

/// About how long one drain may keep the link.
pub(super) const PIECE: Duration = Duration::from_millis(50);

/// The periods between two sweeps.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stretch {
    pub time: Duration,
    /// The events that the totals counted in them.
    pub counted: u64,
    /// Whether one of them lost events, or had a reset.
    pub has_gap: bool,
    /// Whether a trace had ended before the sweep.
    pub is_last: bool,
    /// It began before the watch did, so its counts are in no period.
    pub is_before_watch: bool,
}

impl Stretch {
    /// The time that so many events take at its rate.
    ///
    /// A slow sweep also brings what came while it ran, which the next then lacks. Over the plain
    /// time, the first sweep on a serial line would show many times the true rates.
    pub fn time_for(&self, events: u64) -> Duration {
        let seconds = self.time.as_secs_f64() * (events as f64 / self.counted as f64);
        Duration::try_from_secs_f64(seconds).ok().filter(|_| events > 0).unwrap_or(self.time)
    }
}

#[derive(Debug, Default)]
pub(super) struct Sweeps {
    /// Since the last sweep started.
    pub open: Stretch,
    /// Whether a sweep has brought the last counts of a trace.
    pub has_all: bool,
    /// What the running sweep covers.
    running: Option<Stretch>,
}

impl Sweeps {
    /// What the running sweep covers, once all its records have come.
    pub fn ended(&mut self, driver: &mut Driver<impl Bus>) -> Result<Option<Stretch>, DriverError> {
        let has_ended = self.running.is_some() && driver.is_swept()?;
        let ended = self.running.take_if(|_| has_ended);
        self.has_all |= ended.is_some_and(|it| it.is_last);
        Ok(ended)
    }

    /// Starts a sweep, unless one is running, and gives it this long. `None` waits for its end.
    pub fn start(
        &mut self,
        driver: &mut Driver<impl Bus>,
        wait: Option<Duration>,
        sink: &mut dyn RecordSink,
    ) -> Result<(), DriverError> {
        if self.running.is_some() {
            return Ok(());
        }
        self.running = Some(take(&mut self.open));
        let Some(wait) = wait else { return driver.flush(sink) };
        let start = Instant::now();
        driver.start_sweep(sink)?;
        while start.elapsed() < wait && !driver.is_swept()? {
            driver.drain_for(PIECE.min(wait), sink)?;
        }
        Ok(())
    }
}
