//! Where drained records go.

use std::error::Error;

use crate::{CacheUse, Epoch, Handovers, MapRecord, Record, SourceFacts, Totals};

/// Takes the records that a [`Driver`](crate::Driver) drains.
pub trait RecordSink {
    /// Takes the next records, in ring order.
    ///
    /// The driver frees them in the ring only after this returns `Ok`. After an error the next
    /// drain brings the same records again.
    fn accept(&mut self, records: &[Record]) -> Result<(), SinkError>;

    /// Takes the next records of FRL_map in the same way. By default they are refused.
    fn accept_map(&mut self, _records: &[MapRecord]) -> Result<(), SinkError> {
        Err(SinkError::new(NoMapRecords))
    }

    /// Takes what became known after the records so far. By default it is ignored.
    fn mark(&mut self, _mark: Mark<'_>) -> Result<(), SinkError> {
        Ok(())
    }
}

/// What goes to a [`RecordSink`] between records.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Mark<'a> {
    /// The totals since the start. Some counted events may still be in the monitor's entries.
    Totals(Totals),
    /// The monitor was flushed, and the records since the last epoch are this one's.
    Epoch(Epoch),
    /// What the source says about itself now. It replaces what it said before.
    Facts(&'a SourceFacts),
    /// The bytes and latencies of events that are in FRL_dyn's records so far, summed by the host.
    /// Each event is in one such mark, so its counts repeat the records' and add nothing.
    Metered(&'a [MapRecord]),
    /// The events that FRL_stat has missed beside another counter, since the start.
    StaticLost(u64),
    /// What the caches in front of the monitor did. Several such marks add up.
    CacheUse(&'a [CacheUse]),
    /// The ranges that passed between sources. Several such marks add up, and an empty one says
    /// that the order of the events was followed.
    Handovers(&'a [Handovers]),
}

#[derive(Debug, thiserror::Error)]
#[error("this sink takes no records of FRL_map: use one that implements `accept_map`")]
struct NoMapRecords;

impl RecordSink for (Vec<Record>, Vec<MapRecord>) {
    fn accept(&mut self, records: &[Record]) -> Result<(), SinkError> {
        self.0.accept(records)
    }

    fn accept_map(&mut self, records: &[MapRecord]) -> Result<(), SinkError> {
        self.1.extend_from_slice(records);
        Ok(())
    }
}

impl RecordSink for Vec<Record> {
    fn accept(&mut self, records: &[Record]) -> Result<(), SinkError> {
        self.extend_from_slice(records);
        Ok(())
    }
}

/// A [`RecordSink`] could not keep its records.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct SinkError(Box<dyn Error + Send + Sync>);

impl SinkError {
    /// Wraps the sink's own error.
    pub fn new(cause: impl Error + Send + Sync + 'static) -> Self {
        Self(Box::new(cause))
    }
}
