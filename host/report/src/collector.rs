//! Hands records to everything that a report is made from.

use hsc_host::{MapRecord, Mark, Record, RecordSink, SinkError};

use crate::timeline::TimelineBuilder;

/// Takes records alike from a monitor and from a capture.
#[doc(hidden)]
pub struct Collector<'a> {
    pub histogram: &'a mut dyn RecordSink,
    pub timeline: Option<&'a mut TimelineBuilder>,
    pub kept: Option<&'a mut Vec<Record>>,
    pub kept_map: Option<&'a mut Vec<MapRecord>>,
    pub copy: Option<&'a mut dyn RecordSink>,
}

impl RecordSink for Collector<'_> {
    fn accept(&mut self, records: &[Record]) -> Result<(), SinkError> {
        self.histogram.accept(records)?;
        if let Some(kept) = &mut self.kept {
            kept.extend_from_slice(records);
        }
        if let Some(timeline) = &mut self.timeline {
            timeline.add(records);
        }
        self.copy.as_mut().map_or(Ok(()), |copy| copy.accept(records))
    }

    fn accept_map(&mut self, records: &[MapRecord]) -> Result<(), SinkError> {
        self.histogram.accept_map(records)?;
        if let Some(kept) = &mut self.kept_map {
            kept.extend_from_slice(records);
        }
        if let Some(timeline) = &mut self.timeline {
            timeline.add_map(records);
        }
        self.copy.as_mut().map_or(Ok(()), |copy| copy.accept_map(records))
    }

    fn mark(&mut self, mark: Mark<'_>) -> Result<(), SinkError> {
        self.histogram.mark(mark)?;
        match (&mut self.timeline, mark) {
            (Some(timeline), Mark::Epoch(epoch)) => timeline.end_epoch(epoch),
            (Some(timeline), Mark::Metered(records)) => timeline.meter(records),
            _ => {}
        }
        self.copy.as_mut().map_or(Ok(()), |copy| copy.mark(mark))
    }
}
