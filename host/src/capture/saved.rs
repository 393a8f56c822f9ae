//! A recording's end of the capture.

use std::collections::BTreeMap;
use std::io;

use hsc_regmap::Metrics;

use super::{CaptureWriter, Durable};
use crate::{
    DriverError, MapRecord, Mark, Record, RecordSink, SinkError, SourceFacts, TapBreach, TapFacts,
    TimeUnit, Totals,
};

pub(super) const FEMTOSECONDS_PER_NANOSECOND: u64 = 1_000_000;

/// A sink that accepts only what has reached the disk.
#[derive(Debug)]
pub(super) struct Saved<W> {
    writer: CaptureWriter<W>,
    pub records: u64,
    /// The events in FRL_map's records that are wider than was asked for.
    pub coarse: u64,
    range_log2: u8,
    /// The most that the records tell.
    metrics: Metrics,
    /// The node of a B-Link tap, which sees what other nodes send there.
    receiver: Option<u16>,
    time_unit: Option<TimeUnit>,
    facts: SourceFacts,
    /// Whether the names and taps in `facts` are the monitor's, which no source replaces.
    has_own_taps: bool,
    /// Whether the capture's last facts tell of a failure.
    has_failed: bool,
}

impl<W: Durable> Saved<W> {
    pub fn new(writer: CaptureWriter<W>, receiver: Option<u16>, timed: bool) -> Self {
        let time_unit = timed.then_some(TimeUnit::Femtoseconds(FEMTOSECONDS_PER_NANOSECOND));
        let facts = SourceFacts::default();
        let (range_log2, metrics) = (0, Metrics::Count);
        Self {
            writer,
            records: 0,
            coarse: 0,
            range_log2,
            metrics,
            receiver,
            time_unit,
            facts,
            has_own_taps: false,
            has_failed: false,
        }
    }

    /// For the records of FRL_map, with these ranges and metrics.
    pub fn with_map(self, range_log2: u8, metrics: Metrics) -> Self {
        Self { range_log2, metrics, ..self }
    }

    /// For a monitor with named taps, whose totals are known only at the end.
    pub fn with_taps(mut self, names: &BTreeMap<u16, String>, taps: &[TapFacts]) -> Self {
        (self.facts.names, self.facts.taps) = (names.clone(), taps.to_vec());
        self.facts.forget_tap_totals();
        Self { has_own_taps: true, ..self }
    }

    pub fn sync(&mut self) -> io::Result<()> {
        self.writer.sync()
    }

    pub fn note(&mut self, mark: Mark<'_>) -> Result<(), DriverError> {
        Ok(self.writer.mark(mark)?)
    }

    pub fn describe(&mut self, mut facts: SourceFacts) -> Result<(), DriverError> {
        facts.receivers.extend(self.receiver);
        if self.has_own_taps {
            (facts.names, facts.taps) = (self.facts.names.clone(), self.facts.taps.clone());
        }
        let metrics = facts.metrics.min(self.metrics);
        self.facts = SourceFacts { time_unit: self.time_unit, metrics, ..facts };
        Ok(self.writer.mark(Mark::Facts(&self.facts))?)
    }

    /// Saves the taps' final totals, or what is wrong with them.
    pub fn close_taps(
        &mut self,
        taps: Vec<TapFacts>,
        breach: Option<&TapBreach>,
    ) -> Result<(), DriverError> {
        self.facts.taps = taps;
        breach.into_iter().for_each(|breach| self.facts.note_breach(breach));
        Ok(self.writer.mark(Mark::Facts(&self.facts))?)
    }

    pub fn note_failure(&mut self, note: String) {
        let mut facts = self.facts.clone();
        facts.notes.push(note);
        self.has_failed = true;
        // The failure may be the disk's own, and it is that one which the caller needs.
        if self.note(Mark::Facts(&facts)).is_ok() {
            let _ = self.writer.sync();
        }
    }

    fn keep(&mut self, records: usize) -> Result<(), SinkError> {
        self.writer.sync().map_err(super::writer::cannot_write)?;
        self.records += records as u64;
        Ok(())
    }

    /// Ends the capture. A failure that the recording got over leaves no note.
    pub fn finish(mut self, totals: Totals) -> io::Result<()> {
        if self.has_failed {
            self.writer.mark(Mark::Facts(&self.facts)).map_err(io::Error::other)?;
        }
        self.writer.finish(totals)?.sync()
    }
}

impl<W: Durable> RecordSink for Saved<W> {
    fn accept(&mut self, records: &[Record]) -> Result<(), SinkError> {
        self.writer.accept(records)?;
        self.keep(records.len())
    }

    fn accept_map(&mut self, records: &[MapRecord]) -> Result<(), SinkError> {
        // A simulated bus may have stopped telling what its table sums.
        let told: Vec<_> = records.iter().map(|it| it.with_at_most(self.facts.metrics)).collect();
        self.writer.accept_map(&told)?;
        self.keep(records.len())?;
        let is_coarse = |it: &&MapRecord| it.place.is_none_or(|it| it.bytes_log2 > self.range_log2);
        let coarse = records.iter().filter(is_coarse).map(|record| record.tally.count);
        self.coarse = coarse.fold(self.coarse, u64::saturating_add);
        Ok(())
    }
}
