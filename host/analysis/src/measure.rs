//! The whole way from a trace to its report.

use hsc_host::{
    Bus, Driver, EventSink, EventSource, Record, RecordSink, ReplayError, SinkError, Totals,
    replay, replay_static,
};
use hsc_regmap::Profile;

use crate::{Histogram, Plan, Report, StaticConfig};

/// Replays a trace through a monitor and sums its records.
///
/// With `keep_records` the report holds the records too, so memory grows with their number.
pub fn measure<B: Bus + EventSink, S: EventSource>(
    driver: &mut Driver<B>,
    plan: &Plan,
    source: &mut S,
    keep_records: bool,
) -> Result<Report, ReplayError<S::Error>> {
    let mut sink = Collector::new(plan, keep_records);
    let totals = replay(driver, plan.settings(), source, &mut sink)?;
    Ok(sink.into_report(driver.capabilities().profile, plan, totals))
}

/// Like [`measure`], with FRL_stat loaded. The report has the configuration's counters too.
pub fn measure_static<B: Bus + EventSink, S: EventSource>(
    driver: &mut Driver<B>,
    plan: &Plan,
    config: &StaticConfig,
    source: &mut S,
    keep_records: bool,
) -> Result<Report, ReplayError<S::Error>> {
    let mut sink = Collector::new(plan, keep_records);
    let totals = replay_static(driver, plan.settings(), config.tables(), source, &mut sink)?;
    let mut report = sink.into_report(driver.capabilities().profile, plan, totals);
    report.counters = Some(config.sum(&driver.static_totals()));
    Ok(report)
}

struct Collector {
    histogram: Histogram,
    kept: Option<Vec<Record>>,
}

impl Collector {
    fn new(plan: &Plan, keep_records: bool) -> Self {
        Self { histogram: Histogram::new(plan), kept: keep_records.then(Vec::new) }
    }

    fn into_report(self, profile: Profile, plan: &Plan, totals: Totals) -> Report {
        Report { records: self.kept, ..Report::new(profile, *plan, totals, self.histogram) }
    }
}

impl RecordSink for Collector {
    fn accept(&mut self, records: &[Record]) -> Result<(), SinkError> {
        if let Some(kept) = &mut self.kept {
            kept.extend_from_slice(records);
        }
        self.histogram.accept(records)
    }
}
