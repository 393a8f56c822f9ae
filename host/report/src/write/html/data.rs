//! Every range and the timeline, for the page's script. `script/data.js` has the same types.

use hsc_host::TimeUnit;
use hsc_host::text::printable;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::lanes::Lanes;
use super::packed::{Packed, Tallies};
use crate::spans::Spans;
use crate::usage::KINDS;
use crate::write::axis::Axis;
use crate::{Range, Report, Timeline};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    has_exact_ranges: bool,
    has_exact_sources: bool,
    has_bytes: bool,
    has_latency: bool,
    counted: u64,
    lanes: &'a [String],
    ranges: Ranges,
    timeline: Option<Columns>,
}

/// By rising address, then source and destination.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Ranges {
    length: usize,
    bytes: u64,
    /// What each half of an address adds to the one before, the lower in `unit`s and wrapping.
    high: Packed,
    low: Packed,
    unit: u32,
    dst: Packed,
    /// What `at_most` adds to the count.
    slack: Option<Packed>,
    /// The label and the lane of each.
    sources: Vec<(String, usize)>,
    names: Vec<Names>,
    /// An index into `sources`, above a bit for each kind that has one of `tallies`.
    who: Packed,
    tallies: Tallies,
}

/// A column of text, in which each text is stored once.
#[derive(Default, Serialize)]
struct Names {
    heading: &'static str,
    texts: Vec<String>,
    index: Packed,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Columns {
    is_whole: bool,
    unit: &'static str,
    /// As text, like the other numbers that may need all 64 bits.
    tick_femtoseconds: String,
    row_shift: u32,
    rows: Vec<String>,
    columns: Vec<Column>,
    row: Packed,
    /// The lane, times the number of kinds, plus the kind.
    who: Packed,
    tallies: Tallies,
}

#[derive(Serialize)]
struct Column {
    start: String,
    end: String,
    /// How many of `tallies` it has.
    parts: usize,
}

/// JSON that can stand in a `script` element, whatever the names in it.
pub(super) fn json(report: &Report, lanes: &Lanes) -> serde_json::Result<String> {
    let timeline = report.timeline.as_ref().filter(|timeline| !timeline.columns.is_empty());
    let data = Data {
        has_exact_ranges: report.has_exact_ranges(),
        has_exact_sources: report.has_exact_sources(),
        has_bytes: report.metrics().has_bytes(),
        has_latency: report.metrics().has_latency(),
        counted: report.totals.counted,
        lanes: &lanes.labels,
        ranges: Ranges::of(report, lanes),
        timeline: timeline.map(|timeline| Columns::of(report, timeline, lanes)),
    };
    Ok(serde_json::to_string(&data)?.replace('<', "\\u003c"))
}

impl Ranges {
    fn of(report: &Report, lanes: &Lanes) -> Self {
        let mut sorted = report.ranges.clone();
        sorted.sort_unstable_by_key(|it| (it.address, report.source_number(it.src), it.dst));
        let bits = sorted.iter().fold(1 << 31, |bits, range| bits | range.address.get() as u32);
        let mut ranges = Self {
            length: sorted.len(),
            bytes: report.plan.granularity().0,
            unit: 1 << bits.trailing_zeros(),
            slack: report.shows_bounds().then(Packed::default),
            names: report.all_spans().map(|spans| Names::of(spans, &sorted)).collect(),
            ..Self::default()
        };
        let (mut before, mut sources) = (0, FxHashMap::default());
        for range in &sorted {
            let address = range.address.get();
            ranges.high.push((address >> 32) - (before >> 32));
            ranges.low.push(((address - before) as u32 / ranges.unit).into());
            before = address;
            ranges.dst.push(range.dst.into());
            if let Some(slack) = &mut ranges.slack {
                slack.push(report.at_most(range).map_or(0, |most| most - range.count));
            }
            let mut kinds = 0;
            for (kind, tally) in report.usage(range).kinds.iter().enumerate() {
                if tally.count > 0 {
                    kinds |= 1 << kind;
                    ranges.tallies.push(tally);
                }
            }
            let source = *sources.entry(range.src).or_insert_with(|| {
                let label = report.label(report.source_number(range.src));
                ranges.sources.push((label, lanes.of_source(Some(range.src))));
                ranges.sources.len() as u64 - 1
            });
            ranges.who.push(source << KINDS.len() | kinds);
        }
        ranges
    }
}

impl Names {
    fn of(spans: &Spans, ranges: &[Range]) -> Self {
        let mut names = Self { heading: spans.grouping.noun(), ..Self::default() };
        let mut indices = FxHashMap::default();
        for same in ranges.chunk_by(|one, other| one.address == other.address) {
            let index = spans.name(same[0].address.get(), same[0].bytes).map(|text| {
                *indices.entry(text).or_insert_with_key(|text| {
                    names.texts.push(printable(text));
                    names.texts.len() as u64 - 1
                })
            });
            same.iter().for_each(|_| names.index.push_optional(index));
        }
        names
    }
}

impl Columns {
    fn of(report: &Report, timeline: &Timeline, lanes: &Lanes) -> Self {
        let axis = Axis::of(report, timeline);
        let (unit, tick) = match axis.unit {
            Some(TimeUnit::Femtoseconds(tick)) => ("time", tick),
            Some(_) => ("ticks", 1),
            None => ("events", 1),
        };
        let (mut row, mut who, mut tallies): (Packed, Packed, Tallies) = Default::default();
        let columns = axis.stretches(u128::from).into_iter().map(|(columns, span)| {
            let earlier = tallies.length;
            for part in timeline.columns[columns].iter().flat_map(|column| &column.parts) {
                row.push_optional(part.row.map(|row| row as u64));
                who.push((lanes.of_source(part.src) * KINDS.len() + part.kind as usize) as u64);
                tallies.push(&part.tally);
            }
            let [start, end] = [span.start, span.end].map(|time| time.to_string());
            Column { start, end, parts: tallies.length - earlier }
        });
        Self {
            is_whole: timeline.is_whole(&report.usage_of_all()),
            unit,
            tick_femtoseconds: tick.to_string(),
            row_shift: timeline.row_bytes.ilog2(),
            rows: timeline.rows.iter().map(ToString::to_string).collect(),
            columns: columns.collect(),
            row,
            who,
            tallies,
        }
    }
}
