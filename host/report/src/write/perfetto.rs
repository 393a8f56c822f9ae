//! The timeline as counter tracks, in the JSON trace format that Perfetto reads.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::Range;

use hsc_host::TimeUnit;
use serde::Serialize;

use super::axis::Axis;
use super::json::{InOrder, write_line};
use crate::spans::COARSE_ROW;
use crate::usage::KINDS;
use crate::{Report, Timeline, Usage};

/// What each [`Kind`](hsc_host::Kind) calls its accesses, and its bytes.
const WORDS: [(&str, &str); KINDS.len()] =
    [("accesses", "moved"), ("reads", "read"), ("writes", "written"), ("locks", "locked")];
const FEMTOSECONDS_PER_NANOSECOND: u128 = 1_000_000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Trace<'a> {
    trace_events: Vec<Event<'a>>,
    display_time_unit: &'static str,
}

#[derive(Serialize)]
#[serde(tag = "ph")]
enum Event<'a> {
    #[serde(rename = "M")]
    Metadata { name: &'static str, pid: usize, args: InOrder<'a, String> },
    /// Each key is a track, and keeps its value until the next. `ts` is in microseconds.
    #[serde(rename = "C")]
    Counter { name: &'a str, pid: usize, ts: f64, args: BTreeMap<String, f64> },
}

/// A source or a region, and what it did in the columns where it did anything.
struct Series {
    name: String,
    columns: BTreeMap<usize, Usage>,
}

/// Perfetto counts whole nanoseconds. Ticks of no known length, and events, are taken for those.
struct Clock {
    tick_femtoseconds: u128,
    stands_for: Option<&'static str>,
}

impl Report {
    /// Writes counter tracks by source, and by region if the measurement was given a memory map.
    /// It is an error if there is no [timeline](Self::timeline).
    pub fn write_perfetto(&self, out: impl Write) -> io::Result<()> {
        let missing = || io::Error::new(io::ErrorKind::InvalidInput, "the report has no epochs");
        let timeline = self.timeline.as_ref().ok_or_else(missing)?;
        let axis = Axis::of(self, timeline);
        let clock = Clock::of(axis.unit);
        let stretches = axis.stretches(|time| clock.nanoseconds(time));
        let (sources, regions) = (self.source_series(timeline), region_series(timeline));
        let has_exact_sources = self.has_exact_sources() && timeline.is_whole(&self.usage_of_all());
        let has_exact_regions = has_exact_sources
            && timeline.regions.iter().flatten().all(|region| region.name != COARSE_ROW);
        let groups = [
            (clock.title("Sources", has_exact_sources), sources),
            (clock.title("Regions", has_exact_regions), regions),
        ];
        let mut trace_events = Vec::new();
        for (pid, (title, group)) in (1..).zip(&groups).filter(|(_, it)| !it.1.is_empty()) {
            trace_events.push(Event::Metadata { name: "process_name", pid, args: InOrder(title) });
            for series in group {
                let counter = |(ts, args)| Event::Counter { name: &series.name, pid, ts, args };
                trace_events.extend(series.samples(&stretches, &clock).into_iter().map(counter));
            }
        }
        write_line(out, &Trace { trace_events, display_time_unit: "ns" })
    }

    fn source_series(&self, timeline: &Timeline) -> Vec<Series> {
        let mut sources = BTreeMap::<_, BTreeMap<_, Usage>>::new();
        for (index, column) in timeline.columns.iter().enumerate() {
            for part in &column.parts {
                let usage = sources.entry(part.src).or_default().entry(index).or_default();
                usage.add_record(part.kind, &part.tally);
            }
        }
        let names = sources.keys().map(|src| src.map(|src| self.source_in_words(src)));
        let names = Vec::from_iter(names.map(|name| name.unwrap_or("other sources".to_owned())));
        let series = |((src, columns), name): ((Option<u16>, _), &String)| {
            // Tracks of one name would be one track.
            let is_shared = names.iter().filter(|&other| other == name).count() > 1;
            let id = src.filter(|_| is_shared).map(|src| format!(" (src {src})"));
            Series { name: name.clone() + &id.unwrap_or_default(), columns }
        };
        sources.into_iter().zip(&names).map(series).collect()
    }
}

fn region_series(timeline: &Timeline) -> Vec<Series> {
    let regions = timeline.regions.iter().flatten();
    let series = regions.map(|region| {
        let mut columns = BTreeMap::<_, Usage>::new();
        for (column, kind, tally) in &region.parts {
            columns.entry(*column).or_default().add_record(*kind, tally);
        }
        Series { name: region.name.clone(), columns }
    });
    series.collect()
}

impl Series {
    /// One for each change, with zeros for each pause and after the end.
    fn samples(
        &self,
        stretches: &[(Range<usize>, Range<u64>)],
        clock: &Clock,
    ) -> Vec<(f64, BTreeMap<String, f64>)> {
        let all = self.sum(0..usize::MAX);
        let idle = clock.values(&all, &Usage::default(), 1);
        let mut samples = Vec::new();
        for (index, (columns, span)) in stretches.iter().enumerate() {
            let [start, end] = [span.start, span.end].map(|time| clock.nanoseconds(time));
            let values = clock.values(&all, &self.sum(columns.clone()), span.end - span.start);
            samples.push((start, values));
            if stretches.get(index + 1).is_none_or(|next| clock.nanoseconds(next.1.start) > end) {
                samples.push((end.max(start + 1), idle.clone()));
            }
        }
        samples.dedup_by(|later, earlier| later.1 == earlier.1);
        samples.into_iter().map(|(time, values)| (time as f64 / 1000.0, values)).collect()
    }

    fn sum(&self, columns: Range<usize>) -> Usage {
        let mut sum = Usage::default();
        self.columns.range(columns).for_each(|(_, usage)| sum.add(usage));
        sum
    }
}

impl Clock {
    fn of(unit: Option<TimeUnit>) -> Self {
        let (tick_femtoseconds, stands_for) = match unit {
            Some(TimeUnit::Femtoseconds(tick)) => (tick.max(1).into(), None),
            Some(_) => (FEMTOSECONDS_PER_NANOSECOND, Some("tick")),
            None => (FEMTOSECONDS_PER_NANOSECOND, Some("event")),
        };
        Self { tick_femtoseconds, stands_for }
    }

    fn nanoseconds(&self, ticks: u64) -> u128 {
        u128::from(ticks) * self.tick_femtoseconds / FEMTOSECONDS_PER_NANOSECOND
    }

    /// The file gets passed on, so what its reader must know is in the name of a group of tracks.
    fn title(&self, what: &str, is_exact: bool) -> [(String, String); 1] {
        let unit = self.stands_for.map(|unit| format!(", 1 ns for each {unit}"));
        let verdict = if is_exact { "" } else { " (NOT exact: rates are lower bounds)" };
        [("name".to_owned(), format!("{what}{}{verdict}", unit.unwrap_or_default()))]
    }

    /// A counter cannot be unknown for a while, so it has no track unless `all` knows its metric.
    fn values(&self, all: &Usage, usage: &Usage, ticks: u64) -> BTreeMap<String, f64> {
        let microseconds = ticks as f64 * self.tick_femtoseconds as f64 / 1e9;
        let (per, bytes_per) = match self.stands_for {
            Some(unit) => (format!("per 1000 {unit}s"), format!("bytes per 1000 {unit}s")),
            None => ("per us".to_owned(), "MB/s".to_owned()),
        };
        let mut values = BTreeMap::new();
        for ((all, tally), (accesses, moved)) in all.kinds.iter().zip(usage.kinds).zip(WORDS) {
            if all.count > 0 {
                values.insert(format!("{accesses} {per}"), tally.count as f64 / microseconds);
                let rate = all.bytes.and(tally.bytes).map(|bytes| bytes as f64 / microseconds);
                values.extend(rate.map(|rate| (format!("{moved} {bytes_per}"), rate)));
            }
        }
        let latency = all.mean_latency().map(|_| usage.mean_latency().unwrap_or(0.0));
        values.extend(latency.map(|mean| ("mean latency in clocks".to_owned(), mean)));
        values
    }
}
