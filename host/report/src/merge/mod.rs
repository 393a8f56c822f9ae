//! From captures to one report.

mod ends;
mod error;
mod front;
mod named;
mod roll;
mod sum;

use std::io::Read;

use hsc_host::capture::{CaptureId, CaptureReader, Header};
use hsc_host::{Record, RecordSink};
use rustc_hash::FxHashMap;

use self::ends::{Ends, Joined, Receivers, SentTimeline};
pub use self::error::{Clash, MergeError};
use self::front::{Finder, FrontSum};
use self::named::Named;
use self::roll::Roll;
use self::sum::Sum;
use crate::collector::Collector;
use crate::timeline::TimelineBuilder;
use crate::{Histogram, MemoryMap, Plan, Report, Size};

const GUESSED_ENDS: &str = "Counts without a destination cannot be matched between the two ends, \
                            so for their sources only the end that saw more stands.";
const RENUMBERED: &str = "Its sources are summed by name, so some have other numbers here.";

/// Sums captures one after the other, in time linear in their size.
///
/// What one capture saw leave its source and another saw arrive counts once. Sources that have
/// names meet by those, whatever their ids.
pub struct Merger {
    keep_records: bool,
    max_ranges: usize,
    names: FxHashMap<CaptureId, String>,
    roll: Roll,
    named: Named,
    front: FrontSum,
    regions: Option<MemoryMap>,
    sum: Option<Sum>,
}

impl Merger {
    /// With `keep_records` the report holds the records too, one capture's after the other's.
    pub fn new(keep_records: bool, max_ranges: usize) -> Self {
        Self {
            keep_records,
            max_ranges,
            names: FxHashMap::default(),
            roll: Roll::default(),
            named: Named::default(),
            front: FrontSum::default(),
            regions: None,
            sum: None,
        }
    }

    /// Also sums the timeline by these regions, for [`Report::write_perfetto`]. It has no effect
    /// after the first capture.
    #[must_use]
    pub fn with_regions(self, regions: MemoryMap) -> Self {
        Self { regions: Some(regions), ..self }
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
        let sum = self.sum.get_or_insert_with(|| {
            Sum::new(name, &header, plan, &histogram, self.regions.as_ref())
        });
        sum.admit(name, &header, plan)?;
        self.roll.add(name, &header);

        let (mut kept, mut kept_map) = self.keep_records.then(Default::default).unzip();
        let mut timelines = sum.timelines.as_ref().map(|(all, _)| (all.emptied(), all.emptied()));
        let (timeline, sent) = timelines.as_mut().map(|(all, sent)| (all, sent)).unzip();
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
        let mut finder = Finder::new(&mut sink);
        let mut summary = reader.read_into(&mut finder).map_err(unreadable)?;
        let found = finder.found;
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
        let moved = self.named.add(name, &plan, &mut summary, &histogram)?;
        if !moved.is_empty() {
            sum.notes.push((name.to_owned(), RENUMBERED.to_owned()));
        }
        let receivers = Receivers::of(&summary.facts);
        let sources = sum.add_facts(name, summary.facts, histogram.has_ranges())?;
        let renumber =
            |src: u16| sources.get(usize::from(src)).or(moved.get(&src)).copied().unwrap_or(src);
        self.front.add(found, summary.cut_at.is_some(), renumber);
        if let Some(((all, sent), own)) = sum.timelines.as_mut().zip(timelines) {
            all.absorb(own.0, renumber);
            sent.absorb(own.1, renumber);
        }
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
        self.named.finish(&mut sum.facts, seen_twice);
        sum.totals.seen -= seen_twice;
        sum.totals.counted -= seen_twice;
        let timeline = sum.timelines.map(|(all, sent)| if seen_twice == 0 { all } else { sent });
        let Header { profile, source, epochs, counters, cache, .. } = sum.first;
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
            cache,
            cache_use: self.front.cache_use(),
            handovers: self.front.handovers,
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

/// The ranks of the captures so far.
pub fn roll_of(merger: &Merger) -> &Roll {
    &merger.roll
}
