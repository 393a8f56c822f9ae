//! The whole way from a trace to its report.

use hsc_host::{
    Bus, Driver, EventSink, EventSource, Record, RecordSink, ReplayError, SinkError, replay,
};

use crate::{Histogram, Plan, Report};

/// Replays a trace through a monitor and sums its records.
///
/// With `keep_records` the report holds the records too, so memory grows with their number.
pub fn measure<B: Bus + EventSink, S: EventSource>(
    driver: &mut Driver<B>,
    plan: &Plan,
    source: &mut S,
    keep_records: bool,
) -> Result<Report, ReplayError<S::Error>> {
    let mut sink = Collector { histogram: Histogram::new(plan), kept: keep_records.then(Vec::new) };
    let totals = replay(driver, plan.settings(), source, &mut sink)?;
    let mut report = Report::new(driver.capabilities().profile, *plan, totals, sink.histogram);
    report.records = sink.kept;
    Ok(report)
}

struct Collector {
    histogram: Histogram,
    kept: Option<Vec<Record>>,
}

impl RecordSink for Collector {
    fn accept(&mut self, records: &[Record]) -> Result<(), SinkError> {
        if let Some(kept) = &mut self.kept {
            kept.extend_from_slice(records);
        }
        self.histogram.accept(records)
    }
}
