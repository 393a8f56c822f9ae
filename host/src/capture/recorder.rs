//! Streams a running monitor into a capture.

use std::io;
use std::time::{Duration, Instant};

use super::flushes::{OpenEpoch, Sweeps};
use super::saved::{FEMTOSECONDS_PER_NANOSECOND, Saved};
use super::{CaptureWriter, Durable, Header, Progress};
use crate::{
    Bus, Claim, Driver, DriverError, Epochs, Mark, Settings, SourceFacts, StaticTables, Totals,
};

const TOTALS_PERIOD: Duration = Duration::from_millis(250);
/// About how long a poll takes at most, where the ring has FRL_map's long records.
const POLL_TIME: Duration = Duration::from_millis(200);

/// Why a recording stopped. What it had written opens as an incomplete capture, with a note on why.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RecorderError {
    /// The monitor, its link or the saving of records failed.
    #[error(transparent)]
    Driver(#[from] DriverError),
    /// The capture's start or end could not be written.
    #[error("cannot write the capture: {0}")]
    Write(io::Error),
    /// The header has epochs that are not of time.
    #[error("a live monitor is flushed by the host's clock: give the epoch as a time, such as 1s")]
    Epochs,
    /// The records do not add up to what the monitor counted.
    #[error(
        "the records hold {recorded} events, but the monitor reports {totals}: check the link, \
         and that nothing else drives the device"
    )]
    Audit {
        /// The sum of the counts in the records of FRL_dyn or FRL_map.
        recorded: u64,
        /// What the monitor reports.
        totals: Totals,
    },
}

/// A recording under way. No record is freed in the ring before it is on the disk.
#[derive(Debug)]
pub struct Recorder<'a, B, W> {
    driver: &'a mut Driver<B>,
    saved: Saved<W>,
    start: Instant,
    progress: Progress,
    totals_due: Duration,
    epoch: Option<OpenEpoch>,
    /// Only if FRL_map counts.
    sweeps: Option<Sweeps>,
    has_tables: bool,
    /// When the caller means to stop, and when it did.
    planned_end: Duration,
    stopped_at: Option<Duration>,
    /// What the last poll drained, and since when the ring has been full.
    last_drained: usize,
    full_since: Option<Duration>,
}

impl<'a, B: Bus, W: Durable> Recorder<'a, B, W> {
    /// Saves the header and any names, resets the monitor, and enables it with the header's settings
    /// and node.
    pub fn start(
        driver: &'a mut Driver<B>,
        header: &Header,
        tables: Option<&StaticTables>,
        out: W,
    ) -> Result<Self, RecorderError> {
        let epoch = match header.epochs {
            Epochs::None => None,
            Epochs::Femtoseconds(length) => {
                Some(OpenEpoch::first(length.get().div_ceil(FEMTOSECONDS_PER_NANOSECOND)))
            }
            _ => return Err(RecorderError::Epochs),
        };
        let monitor = *driver.capabilities();
        monitor.check(header.settings, header.map)?;
        let has_blink_tap = driver.has_blink_tap()?;
        let writer = CaptureWriter::new(out, header).map_err(RecorderError::Write)?;
        let receiver = u16::try_from(header.node).ok().filter(|_| has_blink_tap);
        let mut saved = Saved::new(writer, receiver, epoch.is_some());
        if let Some(map) = header.map {
            saved = saved.with_map(map.range_log2, monitor.metrics);
        }
        if monitor.has_named_taps {
            saved = saved.with_taps(driver.source_names(), driver.taps());
        }
        saved.describe(SourceFacts { metrics: monitor.metrics, ..SourceFacts::default() })?;
        saved.sync().map_err(RecorderError::Write)?;

        let mut recorder = Self {
            driver,
            saved,
            start: Instant::now(),
            progress: Progress::default(),
            totals_due: Duration::ZERO,
            epoch,
            sweeps: header.map.map(|_| Sweeps::rest(Duration::ZERO, Duration::ZERO)),
            has_tables: tables.is_some(),
            planned_end: Duration::MAX,
            stopped_at: None,
            last_drained: 0,
            full_since: None,
        };
        let claim = Claim::Exclusive { node: header.node };
        let settings = Settings { init: header.settings.init.with_enable(true), ..header.settings };
        recorder.noting_failure(|it| {
            Ok(it.driver.start_with(claim, settings, header.map, tables, &mut it.saved)?)
        })?;
        recorder.start = Instant::now();
        Ok(recorder)
    }

    /// Says after what time the caller will [`stop`](Self::stop), so that no poll lasts far beyond it.
    pub fn plan_end(&mut self, elapsed: Duration) {
        self.planned_end = elapsed;
    }

    /// Saves what is in the ring, and the totals and the epoch if they are due. It returns how many
    /// records the ring held, so that a caller can rest when there were few. With FRL_map it saves
    /// what the link carries in a fifth of a second, and waits for no sweep.
    ///
    /// After a reset or a reload of the monitor it fails with [`DriverError::Reset`].
    pub fn poll(&mut self) -> Result<usize, RecorderError> {
        self.noting_failure(Self::save_what_is_due)
    }

    fn save_what_is_due(&mut self) -> Result<usize, RecorderError> {
        // Half of it, since saving and freeing the records take time too.
        let left = self.planned_end.saturating_sub(self.start.elapsed());
        let drained = match self.driver.capabilities().monitors.has_map() {
            true => self.driver.drain_for(POLL_TIME.min(left / 2), &mut self.saved)?,
            false => self.driver.drain(&mut self.saved)?,
        };
        let fill = self.driver.ring_fill();
        let now = self.start.elapsed();
        // The last poll's records kept their places while these arrived.
        if fill + self.last_drained >= self.driver.capabilities().ring_depth as usize {
            let full_for = now - *self.full_since.get_or_insert(now);
            self.progress.longest_full = self.progress.longest_full.max(Some(full_for));
        } else {
            self.full_since = None;
        }
        self.last_drained = drained;

        if now >= self.planned_end {
            return Ok(fill);
        }
        self.flush_if_due(now)?;
        if now >= self.totals_due {
            self.totals_due = now + TOTALS_PERIOD;
            let totals = self.driver.measured()?;
            if totals != std::mem::replace(&mut self.progress.totals, totals) {
                self.saved.note(Mark::Totals(totals))?;
                self.note_static_lost()?;
            }
        }
        Ok(fill)
    }

    fn flush_if_due(&mut self, now: Duration) -> Result<(), DriverError> {
        let ends_epoch = self.epoch.is_some_and(|open| open.is_over(now));
        match self.sweeps {
            None if ends_epoch => {
                self.driver.flush(&mut self.saved)?;
                self.end_epoch()?;
            }
            Some(Sweeps::Resting { until }) if ends_epoch || now >= until => {
                self.driver.start_sweep(&mut self.saved)?;
                self.sweeps = Some(Sweeps::Running { since: now, ends_epoch });
            }
            Some(Sweeps::Running { since, ends_epoch }) if self.driver.is_swept()? => {
                self.sweeps = Some(Sweeps::rest(since, now));
                if ends_epoch {
                    self.end_epoch()?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Follows a look at the totals.
    fn note_static_lost(&mut self) -> Result<(), DriverError> {
        let missed = if self.has_tables { self.driver.static_lost()? } else { 0 };
        if missed != std::mem::replace(&mut self.progress.static_lost, missed) {
            self.saved.note(Mark::StaticLost(missed))?;
        }
        Ok(())
    }

    /// The time for which the monitor has counted.
    fn elapsed(&self) -> Duration {
        self.stopped_at.unwrap_or_else(|| self.start.elapsed())
    }

    /// How it has gone so far.
    pub fn progress(&self) -> Progress {
        let Saved { records, coarse, .. } = self.saved;
        Progress { elapsed: self.elapsed(), records, coarse, ..self.progress }
    }

    /// Saves what is known of the traffic's source. The times of epochs stay the host's, and
    /// later records of FRL_map keep only the metrics that the source tells.
    pub fn describe(&mut self, facts: SourceFacts) -> Result<(), RecorderError> {
        Ok(self.saved.describe(facts)?)
    }

    /// Disables the monitor, so that a last [`describe`](Self::describe) covers all of its traffic.
    pub fn stop(&mut self) -> Result<(), RecorderError> {
        self.noting_failure(Self::disable)
    }

    fn disable(&mut self) -> Result<(), RecorderError> {
        self.driver.disable(&mut self.saved)?;
        self.stopped_at = Some(self.elapsed());
        Ok(())
    }

    /// Disables and flushes the monitor, checks the records against its totals, and closes the capture.
    pub fn finish(mut self) -> Result<Progress, RecorderError> {
        let totals = self.noting_failure(Self::finish_and_audit)?;
        self.driver.drop_guard();
        let progress = Progress { totals, ..self.progress() };
        self.saved.finish(totals).map(|()| progress).map_err(RecorderError::Write)
    }

    fn finish_and_audit(&mut self) -> Result<Totals, RecorderError> {
        self.disable()?;
        if self.sweeps.is_some() {
            // A capture that is cut off in the long last sweep then knows how much it lacks.
            self.saved.note(Mark::Totals(self.driver.measured()?))?;
        }
        self.driver.flush(&mut self.saved)?;
        self.end_epoch()?;
        let (totals, breach) = match self.driver.audit(None) {
            Ok(totals) => (totals, None),
            Err(DriverError::TapLaw { breach, totals }) => (totals, Some(breach)),
            Err(DriverError::Audit { recorded, totals }) => {
                return Err(RecorderError::Audit { recorded, totals });
            }
            Err(error) => return Err(error.into()),
        };
        if self.driver.capabilities().has_named_taps {
            self.saved.close_taps(self.driver.measured_taps(), breach.as_ref())?;
            self.progress.taps_disagree = breach.is_some();
        }
        self.note_static_lost()?;
        Ok(totals)
    }

    /// Takes a step. If that fails, the capture says why it ends.
    fn noting_failure<T>(
        &mut self,
        step: impl FnOnce(&mut Self) -> Result<T, RecorderError>,
    ) -> Result<T, RecorderError> {
        let error = match step(self) {
            Ok(done) => return Ok(done),
            Err(RecorderError::Driver(error)) => self.driver.blame(error).into(),
            Err(error) => error,
        };
        let seconds = self.start.elapsed().as_secs_f64();
        self.saved.note_failure(format!(
            "The recording broke off after {seconds:.1} s, and more may be lost than its totals \
             say: {error}."
        ));
        Err(error)
    }

    fn end_epoch(&mut self) -> Result<(), DriverError> {
        let (now, records) = (self.elapsed(), self.saved.records);
        let Some(open) = &mut self.epoch else { return Ok(()) };
        let totals = (records > open.records_before).then(|| self.driver.measured()).transpose()?;
        let ended = open.end(now, totals.map(|totals| (records, totals.seen)));
        ended.map_or(Ok(()), |epoch| self.saved.note(Mark::Epoch(epoch)))
    }
}
