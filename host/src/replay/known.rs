//! Keeps FRL_map from passing off a part of the bytes or the latencies as all of them.

use hsc_regmap::Metrics;

use crate::{MapRecord, Mark, Record, RecordSink, SinkError};

/// A monitor counts an event without a cost as one of no bytes. So once the source has said that it
/// knows less, FRL_map's records lose those metrics on their way to the sink.
pub(super) struct Known<'a> {
    sink: &'a mut dyn RecordSink,
    metrics: Metrics,
}

impl<'a> Known<'a> {
    pub fn new(sink: &'a mut dyn RecordSink, metrics: Metrics) -> Self {
        Self { sink, metrics }
    }
}

impl RecordSink for Known<'_> {
    fn accept(&mut self, records: &[Record]) -> Result<(), SinkError> {
        self.sink.accept(records)
    }

    fn accept_map(&mut self, records: &[MapRecord]) -> Result<(), SinkError> {
        if records.iter().all(|record| record.tally.metrics() <= self.metrics) {
            return self.sink.accept_map(records);
        }
        let limited = |it: &MapRecord| MapRecord { tally: it.tally.limited(self.metrics), ..*it };
        self.sink.accept_map(&records.iter().map(limited).collect::<Vec<_>>())
    }

    fn mark(&mut self, mark: Mark<'_>) -> Result<(), SinkError> {
        if let Mark::Facts(facts) = mark {
            self.metrics = self.metrics.min(facts.metrics);
        }
        self.sink.mark(mark)
    }
}
