//! From captures to one report.

use std::io::Read;

use hsc_host::capture::{CaptureError, CaptureId, CaptureReader, Header};
use hsc_host::{Epochs, Record, SourceFacts, Totals};
use hsc_regmap::Profile;
use rustc_hash::FxHashMap;

use crate::measure::Collector;
use crate::timeline::TimelineBuilder;
use crate::{Histogram, Plan, PlanError, Report, Size, TooManyRanges};

/// Why captures give no report.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MergeError {
    /// One cannot be read.
    #[error("{0}: {1}")]
    Capture(String, CaptureError),
    /// One has ranges that no monitor counts.
    #[error("{0}: {1}")]
    Plan(String, PlanError),
    /// Two are copies of one capture.
    #[error("{0} and {1} are the same capture, which would count twice: leave one out")]
    Twice(String, String),
    /// Two were not counted alike.
    #[error(transparent)]
    Clash(#[from] Clash),
    /// Together they have too many ranges.
    #[error(transparent)]
    Ranges(#[from] TooManyRanges),
    /// Together they have more of something than a report can number.
    #[error("with {0}, the captures have more {1} than a report holds: report fewer at once")]
    Overflow(String, &'static str),
    /// None was added.
    #[error("a report needs at least one capture")]
    Empty,
}

/// Two captures were not counted alike.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{} has {setting} {}, but {} has {}: make both with the same settings",
    names[0], values[0], names[1], values[1]
)]
pub struct Clash {
    setting: &'static str,
    names: [String; 2],
    values: [String; 2],
}

impl Clash {
    fn check(setting: &'static str, names: [&str; 2], values: [String; 2]) -> Result<(), Self> {
        match values[0] == values[1] {
            true => Ok(()),
            false => Err(Self { setting, names: names.map(str::to_owned), values }),
        }
    }

    /// Checks the settings that decide what a range and a record are.
    pub(crate) fn between(names: [&str; 2], sides: [(Profile, Plan); 2]) -> Result<(), Self> {
        let settings = sides.map(|(_, plan)| plan.settings());
        Self::check("profile", names, sides.map(|(profile, _)| profile.to_string()))?;
        Self::check("granularity", names, sides.map(|(_, plan)| plan.granularity().to_string()))?;
        Self::check("window", names, settings.map(|it| it.window.name().to_owned()))?;
        Self::check("type", names, settings.map(|it| it.init.types().to_string()))?;
        Self::check("split", names, settings.map(|it| if it.split { "on" } else { "off" }.into()))
    }
}

/// Sums captures one after the other, in time linear in their size.
pub struct Merger {
    keep_records: bool,
    max_ranges: usize,
    names: FxHashMap<CaptureId, String>,
    sum: Option<Sum>,
}

struct Sum {
    first_name: String,
    first: Header,
    plan: Plan,
    histogram: Histogram,
    timeline: Option<TimelineBuilder>,
    records: Vec<Record>,
    totals: Totals,
    facts: SourceFacts,
    /// The source id of each thread in `facts`.
    sources: FxHashMap<u64, u16>,
    counters: Vec<u64>,
    /// Each with its capture's name.
    notes: Vec<(String, String)>,
    complete: bool,
}

impl Merger {
    /// With `keep_records` the report holds the records too, one capture's after the other's.
    pub fn new(keep_records: bool, max_ranges: usize) -> Self {
        Self { keep_records, max_ranges, names: FxHashMap::default(), sum: None }
    }

    /// Reads a capture and adds it. Messages call it `name`.
    pub fn with_capture(mut self, name: &str, input: impl Read) -> Result<Self, MergeError> {
        let unreadable = |cause| MergeError::Capture(name.to_owned(), cause);
        let reader = CaptureReader::open(input).map_err(unreadable)?;
        let header = reader.header().clone();
        if let Some(earlier) = self.names.insert(header.id, name.to_owned()) {
            return Err(MergeError::Twice(earlier, name.to_owned()));
        }
        let plan = Plan::new(&header.profile, Size(header.granularity), header.settings.window)
            .map_err(|cause| MergeError::Plan(name.to_owned(), cause))?
            .with_types(header.settings.init.types())
            .with_split(header.settings.split);
        let empty = Histogram::new(&plan).with_limit(self.max_ranges);
        let sum = self.sum.get_or_insert_with(|| Sum::new(name, &header, plan, empty.clone()));
        sum.admit(name, &header, plan)?;

        let (mut histogram, mut kept) = (empty, self.keep_records.then(Vec::new));
        let timeline = sum.timeline.as_mut();
        let mut sink =
            Collector { histogram: &mut histogram, timeline, kept: kept.as_mut(), copy: None };
        let summary = reader.read_into(&mut sink).map_err(unreadable)?;
        sum.timeline.iter_mut().for_each(TimelineBuilder::end_capture);
        if let Some(offset) = summary.cut_at {
            sum.complete = false;
            let note = format!("The capture is cut off: it was read up to byte {offset}.");
            sum.notes.push((name.to_owned(), note));
        }
        for (total, counter) in sum.counters.iter_mut().zip(header.counters.iter().flatten()) {
            *total += histogram.static_sum(counter.parts);
        }
        sum.add_totals(name, summary.totals)?;
        let sources = sum.add_facts(name, summary.facts, histogram.has_ranges())?;
        let renumber = |src: u16| sources.get(usize::from(src)).copied().unwrap_or(src);
        sum.histogram.absorb(histogram, renumber)?;
        sum.records.extend(kept.into_iter().flatten().map(|mut record| {
            if let Record::Dynamic(record) = &mut record {
                record.src = renumber(record.src);
            }
            record
        }));
        Ok(self)
    }

    /// The report of all captures.
    pub fn finish(self) -> Result<Report, MergeError> {
        let mut sum = self.sum.ok_or(MergeError::Empty)?;
        let captures = self.names.len();
        let note = |(name, note)| if captures == 1 { note } else { format!("{name}: {note}") };
        sum.facts.notes = sum.notes.into_iter().map(note).collect();
        let Header { profile, source, epochs, counters, .. } = sum.first;
        let report = Report {
            name: if captures == 1 { source } else { format!("{captures} captures") },
            complete: sum.complete,
            epochs,
            timeline: sum.timeline.map(TimelineBuilder::finish),
            counters: counters
                .map(|names| names.into_iter().map(|it| it.name).zip(sum.counters).collect()),
            records: self.keep_records.then_some(sum.records),
            ..Report::new(profile, sum.plan, sum.totals, sum.histogram)
        };
        Ok(report.with_facts(sum.facts))
    }
}

impl Sum {
    fn new(name: &str, header: &Header, plan: Plan, histogram: Histogram) -> Self {
        let has_epochs = header.epochs != Epochs::None;
        Self {
            first_name: name.to_owned(),
            first: header.clone(),
            plan,
            histogram,
            timeline: has_epochs.then(|| TimelineBuilder::new(header.granularity)),
            records: Vec::new(),
            totals: Totals::default(),
            facts: SourceFacts::default(),
            sources: FxHashMap::default(),
            counters: vec![0; header.counters.as_ref().map_or(0, Vec::len)],
            notes: Vec::new(),
            complete: true,
        }
    }

    fn admit(&mut self, name: &str, header: &Header, plan: Plan) -> Result<(), Clash> {
        let names = [self.first_name.as_str(), name];
        let counters = |header: &Header| {
            let names = header.counters.iter().flatten().map(|counter| &counter.name);
            format!("{:?}", names.collect::<Vec<_>>())
        };
        let headers = [&self.first, header];
        Clash::between(names, [(self.first.profile, self.plan), (header.profile, plan)])?;
        Clash::check("FRL_dyn", names, headers.map(|it| it.monitors.has_dynamic().to_string()))?;
        Clash::check("counters", names, headers.map(counters))?;
        if header.epochs != self.first.epochs {
            self.drop_timeline(name, "epochs");
        }
        Ok(())
    }

    fn drop_timeline(&mut self, name: &str, cause: &str) {
        if self.timeline.take().is_some() {
            let note = format!("Its {cause} differ from the first's, so the sum has no timeline.");
            self.notes.push((name.to_owned(), note));
        }
    }

    fn add_totals(&mut self, name: &str, more: Totals) -> Result<(), MergeError> {
        // The other three are parts of this one.
        self.totals.seen = (self.totals.seen.checked_add(more.seen))
            .ok_or_else(|| MergeError::Overflow(name.to_owned(), "events"))?;
        self.totals.counted += more.counted;
        self.totals.filtered += more.filtered;
        self.totals.lost += more.lost;
        Ok(())
    }

    /// Gives the sum's source id for each of the capture's, if it names threads.
    fn add_facts(
        &mut self,
        name: &str,
        facts: SourceFacts,
        has_ranges: bool,
    ) -> Result<Vec<u16>, MergeError> {
        if has_ranges && self.histogram.has_ranges() {
            let kind = |facts: &SourceFacts| match facts.threads.is_empty() {
                true => "by id".to_owned(),
                false => "by thread".to_owned(),
            };
            Clash::check("sources", [&self.first_name, name], [&self.facts, &facts].map(kind))?;
        }
        match (self.facts.time_unit, facts.time_unit) {
            (Some(ours), Some(theirs)) if ours != theirs => self.drop_timeline(name, "time units"),
            (ours, theirs) => self.facts.time_unit = ours.or(theirs),
        }
        self.facts.cut_short |= facts.cut_short;
        self.notes.extend(facts.notes.into_iter().map(|note| (name.to_owned(), note)));
        let source = |&thread: &u64| {
            let next = u16::try_from(self.facts.threads.len())
                .map_err(|_| MergeError::Overflow(name.to_owned(), "threads"))?;
            Ok(*self.sources.entry(thread).or_insert_with(|| {
                self.facts.threads.push(thread);
                next
            }))
        };
        facts.threads.iter().filter(|_| has_ranges).map(source).collect()
    }
}
