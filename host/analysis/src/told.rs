//! Keeps FRL_map from claiming more than its events told.

use hsc_host::{MapRecord, Mark, Record, RecordSink, SinkError};
use hsc_regmap::Metrics;

/// Passes everything on. Once the source has stopped telling bytes or latency, the table's sums of
/// those cover only some of their events, so they are taken out of its records.
pub(crate) struct Told<S> {
    sink: S,
    metrics: Metrics,
    records: Vec<MapRecord>,
}

impl<S> Told<S> {
    pub fn new(sink: S) -> Self {
        Self { sink, metrics: Metrics::Latency, records: Vec::new() }
    }
}

impl<S: RecordSink> RecordSink for Told<S> {
    fn accept(&mut self, records: &[Record]) -> Result<(), SinkError> {
        self.sink.accept(records)
    }

    fn accept_map(&mut self, records: &[MapRecord]) -> Result<(), SinkError> {
        self.records.clear();
        self.records.extend(records.iter().map(|record| record.with_at_most(self.metrics)));
        self.sink.accept_map(&self.records)
    }

    fn mark(&mut self, mark: Mark<'_>) -> Result<(), SinkError> {
        if let Mark::Facts(facts) = mark {
            self.metrics = facts.metrics;
        }
        self.sink.mark(mark)
    }
}
