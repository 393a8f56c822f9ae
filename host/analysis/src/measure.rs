//! The whole way from a trace to its report.

use std::path::Path;

use hsc_host::capture::{CounterName, Header};
use hsc_host::{
    Bus, Capabilities, Driver, DriverError, Epochs, EventSink, EventSource, Mark, Record,
    RecordSink, Replay, ReplayError, SinkError,
};

use crate::aside::aside;
use crate::timeline::TimelineBuilder;
use crate::{Histogram, NamedCounter, Plan, Report, StaticConfig};

/// How to measure a trace.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Measurement<'a> {
    /// What to count.
    pub plan: Plan,
    /// What FRL_stat counts, if it is to run.
    pub config: Option<&'a StaticConfig>,
    /// When to flush. With epochs the report has a timeline.
    pub epochs: Epochs,
    /// Whether the report holds the records too, so that memory grows with their number.
    pub keep_records: bool,
    /// More distinct ranges are an error.
    pub max_ranges: usize,
}

impl Measurement<'_> {
    /// FRL_dyn alone, flushed only at the end.
    pub fn new(plan: Plan) -> Self {
        let max_ranges = Histogram::MAX_RANGES;
        Self { plan, config: None, epochs: Epochs::None, keep_records: false, max_ranges }
    }

    /// The header for a new capture of this measurement.
    pub fn header(&self, monitor: &Capabilities, source: &str) -> Header {
        let counter = |counter: &NamedCounter| CounterName {
            name: counter.name.clone(),
            parts: counter.parts.iter().fold(0, |parts, part| parts | 1 << part.get()),
        };
        let mut header = Header::new(monitor.profile, monitor.monitors, self.plan.settings());
        header.granularity = self.plan.granularity().0;
        header.epochs = self.epochs;
        header.source = without_directories(source);
        header.counters = self.config.map(|config| config.counters().iter().map(counter).collect());
        header
    }

    /// Replays a trace through a monitor and sums its records. `copy` gets them too.
    pub fn run<B: Bus + EventSink, S: EventSource>(
        &self,
        driver: &mut Driver<B>,
        source: &mut S,
        copy: Option<&mut dyn RecordSink>,
    ) -> Result<Report, ReplayError<S::Error>> {
        let mut timeline =
            (self.epochs != Epochs::None).then(|| TimelineBuilder::new(self.plan.granularity().0));
        let mut replay = Replay::new(self.plan.settings());
        replay.tables = self.config.map(StaticConfig::tables);
        replay.epochs = self.epochs;
        let mut histogram = Histogram::new(&self.plan).with_limit(self.max_ranges);
        let mut kept = self.keep_records.then(Vec::new);
        // With poor locality, summing the records takes as long as making them.
        let replayed = aside(&mut histogram, |histogram| {
            let copy = copy.map(|copy| copy as &mut dyn RecordSink);
            let (timeline, kept) = (timeline.as_mut(), kept.as_mut());
            replay.run(driver, source, &mut Collector { histogram, timeline, kept, copy })
        });
        let totals = replayed.map_err(DriverError::from)??;

        let report = Report {
            name: without_directories(source.name()),
            epochs: self.epochs,
            timeline: timeline.map(TimelineBuilder::finish),
            counters: self.config.map(|config| config.sum(&driver.static_totals())),
            records: kept,
            ..Report::new(driver.capabilities().profile, self.plan, totals, histogram)
        };
        Ok(report.with_facts(source.facts()))
    }
}

/// Replays a trace through a monitor and sums its records.
///
/// With `keep_records` the report holds the records too, so memory grows with their number.
pub fn measure<B: Bus + EventSink, S: EventSource>(
    driver: &mut Driver<B>,
    plan: &Plan,
    source: &mut S,
    keep_records: bool,
) -> Result<Report, ReplayError<S::Error>> {
    Measurement { keep_records, ..Measurement::new(*plan) }.run(driver, source, None)
}

/// Like [`measure`], with FRL_stat loaded. The report has the configuration's counters too.
pub fn measure_static<B: Bus + EventSink, S: EventSource>(
    driver: &mut Driver<B>,
    plan: &Plan,
    config: &StaticConfig,
    source: &mut S,
    keep_records: bool,
) -> Result<Report, ReplayError<S::Error>> {
    let config = Some(config);
    Measurement { config, keep_records, ..Measurement::new(*plan) }.run(driver, source, None)
}

/// Captures and pages get passed on, and a directory's name may be private.
fn without_directories(name: &str) -> String {
    Path::new(name).file_name().map_or(name.into(), |name| name.to_string_lossy().into_owned())
}

/// Takes records alike from a monitor and from a capture.
pub(crate) struct Collector<'a> {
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
