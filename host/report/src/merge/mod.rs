//! From captures to one report.

mod ends;
mod error;
mod roll;

use std::io::Read;

use hsc_host::capture::{CaptureId, CaptureReader, Header};
use hsc_host::{Epochs, MapRecord, Record, RecordSink, SourceFacts, Totals};
use rustc_hash::FxHashMap;

use self::ends::{Ends, Joined, Receivers, SentTimeline};
pub use self::error::{Clash, MergeError};
use self::roll::Roll;
use crate::collector::Collector;
use crate::dump::UNTOLD_IN_1_1;
use crate::timeline::TimelineBuilder;
use crate::{Histogram, Plan, Report, Size};

const GUESSED_ENDS: &str = "Counts without a destination cannot be matched between the two ends, \
                            so for their sources only the end that saw more stands.";

/// Sums captures one after the other, in time linear in their size.
///
/// What one capture saw leave its source and another saw arrive counts once.
pub struct Merger {
    keep_records: bool,
    max_ranges: usize,
    names: FxHashMap<CaptureId, String>,
    roll: Roll,
    sum: Option<Sum>,
}

struct Sum {
    first_name: String,
    first: Header,
    plan: Plan,
    ends: Ends,
    /// Of all records, and of the senders' alone.
    timelines: Option<(TimelineBuilder, TimelineBuilder)>,
    record_count: u64,
    records: Vec<Record>,
    map_records: Vec<MapRecord>,
    /// The events in FRL_map's records.
    mapped: u64,
    static_lost: u64,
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
        Self {
            keep_records,
            max_ranges,
            names: FxHashMap::default(),
            roll: Roll::default(),
            sum: None,
        }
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
            .and_then(|plan| header.map.map_or(Ok(plan), |map| plan.with_map(map.scope)))
            .map_err(|cause| MergeError::Plan(name.to_owned(), cause))?
            .with_types(header.settings.init.types())
            .with_split(header.settings.split);
        let mut histogram = Histogram::new(&plan).with_limit(self.max_ranges);
        let sum = self.sum.get_or_insert_with(|| Sum::new(name, &header, plan, &histogram));
        sum.admit(name, &header, plan)?;
        self.roll.add(name, &header);

        let (mut kept, mut kept_map) = self.keep_records.then(Default::default).unzip();
        let (timeline, sent) = sum.timelines.as_mut().map(|(all, sent)| (all, sent)).unzip();
        let mut sent =
            sent.map(|builder| SentTimeline { builder, receivers: Receivers::default() });
        let copy = sent.as_mut().map(|sent| sent as &mut dyn RecordSink);
        let mut sink = Collector {
            histogram: &mut histogram,
            timeline,
            kept: kept.as_mut(),
            kept_map: kept_map.as_mut(),
            copy,
        };
        let summary = reader.read_into(&mut sink).map_err(unreadable)?;
        if let Some((all, sent)) = &mut sum.timelines {
            all.end_capture();
            sent.end_capture();
        }
        if let Some(offset) = summary.cut_at {
            sum.complete = false;
            let note = format!("The capture is cut off: it was read up to byte {offset}.");
            sum.notes.push((name.to_owned(), note));
        }
        for (total, counter) in sum.counters.iter_mut().zip(header.counters.iter().flatten()) {
            *total += histogram.static_sum(counter.parts);
        }
        sum.add_totals(name, summary.totals)?;
        sum.mapped = (sum.mapped.checked_add(histogram.mapped()).filter(|&it| it <= u64::MAX / 2))
            .ok_or_else(|| MergeError::Overflow(name.to_owned(), "events"))?;
        sum.static_lost = sum.static_lost.saturating_add(histogram.static_lost());
        let receivers = Receivers::of(&summary.facts);
        let sources = sum.add_facts(name, summary.facts, histogram.has_ranges())?;
        let renumber = |src: u16| sources.get(usize::from(src)).copied().unwrap_or(src);
        sum.record_count += histogram.records();
        for ((src, place), usage) in histogram.entries() {
            let Ends { sent, received } = &mut sum.ends;
            let view = if receivers.receive(src, place.map(|it| it.dst)) { received } else { sent };
            view.add((renumber(src), place), &usage)?;
        }
        sum.records.extend(kept.into_iter().flatten().map(|mut record| {
            if let Record::Dynamic(record) = &mut record {
                record.src = renumber(record.src);
            }
            record
        }));
        sum.map_records.extend(kept_map.into_iter().flatten().map(|mut record| {
            record.src = renumber(record.src);
            record
        }));
        Ok(self)
    }

    /// The report of all captures.
    pub fn finish(self) -> Result<Report, MergeError> {
        let mut sum = self.sum.ok_or(MergeError::Empty)?;
        let captures = self.names.len();
        let note = |(name, note)| if captures == 1 { note } else { format!("{name}: {note}") };
        sum.facts.notes = sum.notes.into_iter().map(note).chain(self.roll.notes()).collect();

        let Joined { histogram, twice, is_guess } = sum.ends.join(sum.plan.settings().window)?;
        // Only a capture that says it has no FRL_dyn can hold more in its records than it counted.
        let seen_twice = twice.min(sum.totals.counted);
        sum.totals.seen -= seen_twice;
        sum.totals.counted -= seen_twice;
        let timeline = sum.timelines.map(|(all, sent)| if seen_twice == 0 { all } else { sent });
        let Header { profile, source, epochs, counters, .. } = sum.first;
        let report = Report {
            name: if captures == 1 { source } else { format!("{captures} captures") },
            complete: sum.complete && !is_guess,
            map_records: sum.map_records,
            static_lost: sum.static_lost,
            epochs,
            timeline: timeline.map(TimelineBuilder::finish),
            counters: counters
                .map(|names| names.into_iter().map(|it| it.name).zip(sum.counters).collect()),
            records: self.keep_records.then_some(sum.records),
            record_count: sum.record_count,
            seen_twice,
            ..Report::new(profile, sum.plan, sum.totals, histogram)
        };
        sum.facts.notes.extend((seen_twice > 0).then(|| note_on_both_ends(&report)));
        sum.facts.notes.extend(is_guess.then(|| GUESSED_ENDS.to_owned()));
        Ok(report.with_facts(sum.facts))
    }
}

fn note_on_both_ends(report: &Report) -> String {
    let mut note =
        format!("Both ends saw {} of these events, which count once.", report.seen_twice);
    if report.timeline.is_some() {
        note += " The timeline has only what the senders saw.";
    }
    if report.records.is_some() || report.counters.is_some() {
        note += " Records and static counters are each monitor's own.";
    }
    note
}

impl Sum {
    fn new(name: &str, header: &Header, plan: Plan, empty: &Histogram) -> Self {
        let timeline = || TimelineBuilder::new(header.granularity);
        Self {
            first_name: name.to_owned(),
            first: header.clone(),
            plan,
            ends: Ends { sent: empty.emptied(), received: empty.emptied() },
            timelines: (header.epochs != Epochs::None).then(|| (timeline(), timeline())),
            record_count: 0,
            records: Vec::new(),
            map_records: Vec::new(),
            mapped: 0,
            static_lost: 0,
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
        let has_ranges = |it: &Header| it.monitors.has_dynamic() || it.monitors.has_map();
        Clash::check("FRL_dyn or FRL_map", names, headers.map(|it| has_ranges(it).to_string()))?;
        Clash::check("counters", names, headers.map(counters))?;
        if header.epochs != self.first.epochs {
            self.drop_timeline(name, "epochs");
        }
        Ok(())
    }

    fn drop_timeline(&mut self, name: &str, cause: &str) {
        if self.timelines.take().is_some() {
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
        let is_first = !self.ends.sent.has_ranges() && !self.ends.received.has_ranges();
        if is_first {
            self.facts.tells_sources_apart = facts.tells_sources_apart;
            self.facts.metrics = facts.metrics;
        } else if has_ranges {
            self.facts.metrics = self.facts.metrics.min(facts.metrics);
            self.facts.tells_sources_apart =
                match (self.facts.tells_sources_apart, facts.tells_sources_apart) {
                    (Some(false), _) | (_, Some(false)) => Some(false),
                    (ours, theirs) => ours.and(theirs),
                };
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
        self.facts.cut_short |= facts.cut_short || facts.notes.iter().any(|it| it == UNTOLD_IN_1_1);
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

/// The ranks of the captures so far.
pub fn roll_of(merger: &Merger) -> &Roll {
    &merger.roll
}
