//! Streams a running monitor into a capture.

use std::io;
use std::time::{Duration, Instant};

use super::saved::{FEMTOSECONDS_PER_NANOSECOND, Saved};
use super::{CaptureWriter, Durable, Header};
use crate::{
    Bus, Claim, Driver, DriverError, Epoch, Epochs, Mark, Settings, SourceFacts, StaticTables,
    Totals,
};

const TOTALS_PERIOD: Duration = Duration::from_millis(250);
/// A ring that is full for less than this has met a burst.
const LONG_FULL: Duration = Duration::from_secs(1);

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
        /// The sum of the counts in FRL_dyn's records.
        recorded: u64,
        /// What the monitor reports.
        totals: Totals,
    },
}

/// How a recording has gone so far.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// The time since the monitor was enabled.
    pub elapsed: Duration,
    /// The records that are saved.
    pub records: u64,
    /// The totals at the last look.
    pub totals: Totals,
    /// The longest time for which the ring filled as fast as it was drained, if it ever did.
    pub longest_full: Option<Duration>,
}

impl Progress {
    /// The records saved in a second, on average.
    pub fn record_rate(&self) -> f64 {
        self.records as f64 / self.elapsed.as_secs_f64().max(f64::MIN_POSITIVE)
    }

    /// Whether the ring has stayed full, or has been full and events were lost.
    pub fn link_is_too_slow(&self) -> bool {
        self.longest_full.is_some_and(|time| time >= LONG_FULL || !self.totals.is_exact())
    }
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
    /// What the last poll drained, and since when the ring has been full.
    last_drained: usize,
    full_since: Option<Duration>,
}

#[derive(Clone, Copy, Debug)]
struct OpenEpoch {
    /// The length of a step and the epoch's start, in nanoseconds.
    length: u64,
    start: u64,
    step: u64,
    records_before: u64,
    seen_before: u64,
}

impl<'a, B: Bus, W: Durable> Recorder<'a, B, W> {
    /// Saves the header, resets the monitor, and enables it with the header's settings and node.
    pub fn start(
        driver: &'a mut Driver<B>,
        header: &Header,
        tables: Option<&StaticTables>,
        out: W,
    ) -> Result<Self, RecorderError> {
        let epoch = match header.epochs {
            Epochs::None => None,
            Epochs::Femtoseconds(length) => {
                let length = length.get().div_ceil(FEMTOSECONDS_PER_NANOSECOND);
                Some(OpenEpoch { length, start: 0, step: 0, records_before: 0, seen_before: 0 })
            }
            _ => return Err(RecorderError::Epochs),
        };
        let has_blink_tap = driver.has_blink_tap()?;
        let mut writer = CaptureWriter::new(out, header).map_err(RecorderError::Write)?;
        writer.sync().map_err(RecorderError::Write)?;
        let receiver = u16::try_from(header.node).ok().filter(|_| has_blink_tap);
        let mut saved = Saved::new(writer, receiver, epoch.is_some());
        saved.describe(SourceFacts::default())?;

        let mut recorder = Self {
            driver,
            saved,
            start: Instant::now(),
            progress: Progress::default(),
            totals_due: Duration::ZERO,
            epoch,
            last_drained: 0,
            full_since: None,
        };
        let claim = Claim::Exclusive { node: header.node };
        let settings = Settings { init: header.settings.init.with_enable(true), ..header.settings };
        recorder
            .noting_failure(|it| Ok(it.driver.start(claim, settings, tables, &mut it.saved)?))?;
        recorder.start = Instant::now();
        Ok(recorder)
    }

    /// Saves what is in the ring, and the totals and the epoch if they are due. It returns how many
    /// records the ring held, so that a caller can rest when there were few.
    ///
    /// After a reset or a reload of the monitor it fails with [`DriverError::Reset`].
    pub fn poll(&mut self) -> Result<usize, RecorderError> {
        self.noting_failure(Self::save_what_is_due)
    }

    fn save_what_is_due(&mut self) -> Result<usize, RecorderError> {
        let drained = self.driver.drain(&mut self.saved)?;
        let now = self.start.elapsed();
        // The last poll's records kept their places while these arrived.
        if drained + self.last_drained >= self.driver.capabilities().ring_depth as usize {
            let full_for = now - *self.full_since.get_or_insert(now);
            self.progress.longest_full = self.progress.longest_full.max(Some(full_for));
        } else {
            self.full_since = None;
        }
        self.last_drained = drained;

        if self.epoch.is_some_and(|open| now.as_nanos() as u64 / open.length > open.step) {
            self.driver.flush(&mut self.saved)?;
            self.end_epoch()?;
        }
        if now >= self.totals_due {
            self.totals_due = now + TOTALS_PERIOD;
            let totals = self.driver.measured()?;
            if totals != std::mem::replace(&mut self.progress.totals, totals) {
                self.saved.note(Mark::Totals(totals))?;
            }
        }
        Ok(drained)
    }

    /// How it has gone so far.
    pub fn progress(&self) -> Progress {
        Progress { elapsed: self.start.elapsed(), records: self.saved.records, ..self.progress }
    }

    /// Saves what is known of the traffic's source. The times of epochs stay the host's.
    pub fn describe(&mut self, facts: SourceFacts) -> Result<(), RecorderError> {
        Ok(self.saved.describe(facts)?)
    }

    /// Disables the monitor, so that a last [`describe`](Self::describe) covers all of its traffic.
    pub fn stop(&mut self) -> Result<(), RecorderError> {
        self.noting_failure(|recorder| Ok(recorder.driver.disable(&mut recorder.saved)?))
    }

    /// Disables and flushes the monitor, checks the records against its totals, and closes the capture.
    pub fn finish(mut self) -> Result<Progress, RecorderError> {
        let totals = self.noting_failure(Self::finish_and_audit)?;
        self.driver.drop_guard();
        let progress = Progress { totals, ..self.progress() };
        self.saved.finish(totals).map(|()| progress).map_err(RecorderError::Write)
    }

    fn finish_and_audit(&mut self) -> Result<Totals, RecorderError> {
        self.driver.finish(&mut self.saved)?;
        self.end_epoch()?;
        self.driver.audit(None).map_err(|error| match error {
            DriverError::Audit { recorded, totals } => RecorderError::Audit { recorded, totals },
            error => error.into(),
        })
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
        let Some(open) = self.epoch else { return Ok(()) };
        let now = self.start.elapsed().as_nanos() as u64;
        let steps = (now / open.length).saturating_sub(open.step).max(1);
        let mut next = OpenEpoch { start: now, step: open.step + steps, ..open };
        if self.saved.records > open.records_before {
            (next.records_before, next.seen_before) =
                (self.saved.records, self.driver.measured()?.seen);
            let events = next.seen_before.saturating_sub(open.seen_before);
            let time = Some((open.start, now));
            self.saved.note(Mark::Epoch(Epoch { step: open.step, steps, events, time }))?;
        }
        self.epoch = Some(next);
        Ok(())
    }
}
