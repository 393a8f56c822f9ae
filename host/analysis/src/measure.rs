//! The whole way from a trace to its report.

use std::path::Path;
use std::time::Duration;

use hsc_host::capture::{CounterName, Header};
use hsc_host::{
    Bus, Cache, Capabilities, Driver, DriverError, Epochs, EventSink, EventSource, Link,
    RecordSink, Replay, ReplayError, Window,
};
use hsc_regmap::{Monitors, Profile};
use hsc_report::internal::{Collector, TimelineBuilder};

use crate::aside::aside;
use crate::front::Front;
use crate::told::Told;
use crate::{Error, Histogram, MemoryMap, NamedCounter, Plan, Report, Size, StaticConfig};

/// What to count, and what to keep of it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Measurement<'a> {
    /// What to count.
    pub plan: Plan,
    /// What FRL_stat counts, if it is to run.
    pub config: Option<&'a StaticConfig>,
    /// When to flush. With epochs the report has a timeline.
    pub epochs: Epochs,
    /// The regions by which the timeline is also summed, for [`Report::write_perfetto`].
    pub regions: Option<&'a MemoryMap>,
    /// Whether the report holds the records too, so that memory grows with their number.
    pub keep_records: bool,
    /// In a replay, the cache that each source has in front of the monitor.
    pub cache: Option<Cache>,
    /// Whether a replay counts the [handovers](Report::handovers) of shared ranges. It does by
    /// default, which takes time if the input tells sources apart.
    pub follow_sharing: bool,
    /// More distinct ranges are an error.
    pub max_ranges: usize,
    /// How long a [recording](Self::record) counts at most.
    pub duration: Option<Duration>,
    /// The process's rank in a parallel job, for a capture.
    pub rank: Option<u32>,
    /// The number of ranks in that job.
    pub ranks: Option<u32>,
    /// The node that the monitor sits on, for a capture and a B-Link tap.
    pub node: u32,
    /// Whether a replay's report is [only for CSV](Report::only_for_csv).
    #[doc(hidden)]
    pub only_for_csv: bool,
}

/// All types, in aligned pages of 4 KiB.
impl Default for Measurement<'_> {
    fn default() -> Self {
        let pages = Plan::new(&Profile::WIDE, Size(4096), Window::Aligned);
        Self::new(pages.expect("every profile counts aligned pages"))
    }
}

impl Measurement<'_> {
    /// The plan's counter alone, flushed only at the end.
    pub fn new(plan: Plan) -> Self {
        let max_ranges = Histogram::MAX_RANGES;
        Self {
            plan,
            config: None,
            epochs: Epochs::None,
            regions: None,
            keep_records: false,
            cache: None,
            follow_sharing: true,
            max_ranges,
            duration: None,
            rank: None,
            ranks: None,
            node: 0,
            only_for_csv: false,
        }
    }

    /// Whether this monitor has the counters that it needs, and can take its settings.
    pub fn check(&self, monitor: &Capabilities) -> Result<(), Error> {
        self.admit(monitor)
    }

    pub(crate) fn admit<E>(&self, monitor: &Capabilities) -> Result<(), Error<E>> {
        monitor.check(self.plan.settings(), self.plan.map())?;
        let fitted = monitor.monitors;
        match self.config {
            None if !monitor.counts_ranges() => Err(Error::NoCounters),
            Some(_) if !fitted.has_static() => Err(DriverError::NoStatic.into()),
            _ if fitted.has_map() && !fitted.has_dynamic() && self.plan.map().is_none() => {
                Err(Error::NoDynamic)
            }
            _ => Ok(()),
        }
    }

    /// The header for a new capture of this measurement.
    pub fn header(&self, monitor: &Capabilities, source: &str) -> Header {
        let counter = |counter: &NamedCounter| CounterName {
            name: counter.name.clone(),
            parts: counter.parts.iter().fold(0, |parts, part| parts | 1 << part.get()),
        };
        let mut header = Header::new(monitor.profile, monitor.monitors, self.plan.settings());
        header.map = self.plan.map();
        let (fitted, has_map) = (monitor.monitors, monitor.monitors.has_map());
        match Monitors::of(fitted.has_dynamic(), fitted.has_static(), false) {
            // An idle FRL_map leaves no trace, so that readers from before it open the capture.
            Some(others) if has_map && header.map.is_none() => header.monitors = others,
            _ => header.set_record_format(monitor.record_format),
        }
        header.granularity = self.plan.granularity().0;
        (header.rank, header.ranks, header.node) = (self.rank, self.ranks, self.node);
        (header.epochs, header.cache) = (self.epochs, self.cache);
        header.source = without_directories(source);
        header.counters = self.config.map(|config| config.counters().iter().map(counter).collect());
        header
    }

    /// Replays a trace through a monitor and sums its records. `copy` gets them too.
    pub fn run<B: Bus + EventSink, S: EventSource>(
        &self,
        driver: &mut Driver<B>,
        source: &mut S,
        mut copy: Option<&mut dyn RecordSink>,
    ) -> Result<Report, ReplayError<S::Error>> {
        let mut source = self.front(source, driver.bus_mut().link().is_some());
        let mut timeline =
            (self.epochs != Epochs::None).then(|| TimelineBuilder::new(&self.plan, self.regions));
        let mut replay = Replay::new(self.plan.settings());
        replay.tables = self.config.map(StaticConfig::tables);
        (replay.epochs, replay.map) = (self.epochs, self.plan.map());
        let mut histogram = Histogram::new(&self.plan).with_limit(self.max_ranges);
        let (mut kept, mut kept_map) = self.keep_records.then(Default::default).unzip();
        // With poor locality, summing the records takes as long as making them.
        let replayed = aside(&mut histogram, |histogram| {
            let copy = copy.as_deref_mut().map(|copy| copy as &mut dyn RecordSink);
            let (timeline, kept, kept_map) = (timeline.as_mut(), kept.as_mut(), kept_map.as_mut());
            let collector = Collector { histogram, timeline, kept, kept_map, copy };
            replay.run(driver, &mut source, &mut Told::new(collector))
        });
        let totals = replayed.map_err(DriverError::from)??;

        let name = without_directories(source.name());
        let mut facts = source.facts();
        facts.notes.extend(driver.bus_mut().link().map(Link::note));
        // Before the ranges are listed, so that the two are not in memory together.
        let learnt = source.finish();
        copy.map_or(Ok(()), |copy| learnt.tell(copy)).map_err(DriverError::from)?;

        let new = if self.only_for_csv { Report::only_for_csv } else { Report::new };
        let mut report = new(driver.capabilities().profile, self.plan, totals, histogram);
        report.name = name;
        report.epochs = self.epochs;
        report.timeline = timeline.map(TimelineBuilder::finish);
        report.counters = self.config.map(|config| config.sum(&driver.static_totals()));
        (report.records, report.map_records) = (kept, kept_map.unwrap_or_default());
        (report.cache, report.cache_use) = (self.cache, learnt.cache_use);
        report.handovers = learnt.handovers;
        Ok(report.with_facts(facts))
    }

    fn front<'a, S: EventSource>(&self, source: &'a mut S, has_link: bool) -> Front<'a, S> {
        let front = Front::new(source, self.max_ranges);
        match self.cache {
            Some(cache) => front.with_cache(cache, &self.plan),
            // Behind a link, nobody knows which of the events the monitor has counted.
            None if self.follow_sharing && !has_link => front.following(&self.plan),
            None => front,
        }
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
