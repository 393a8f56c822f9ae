//! Hands records to everything that a report is made from.

use hsc_host::{Mark, Record, RecordSink, SinkError};

use crate::timeline::TimelineBuilder;

/// Takes records alike from a monitor and from a capture.
#[doc(hidden)]
pub struct Collector<'a> {
    pub histogram: &'a mut dyn RecordSink,
    pub timeline: Option<&'a mut TimelineBuilder>,
    pub kept: Option<&'a mut Vec<Record>>,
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

    fn mark(&mut self, mark: Mark<'_>) -> Result<(), SinkError> {
        if let (Some(timeline), Mark::Epoch(epoch)) = (&mut self.timeline, mark) {
            timeline.end_epoch(epoch);
        }
        self.copy.as_mut().map_or(Ok(()), |copy| copy.mark(mark))
    }
}
