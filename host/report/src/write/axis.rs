//! How long each column lasts, which every rate is divided by.

use std::ops::Range;

use hsc_host::{Epochs, TimeUnit};

use crate::{Report, Timeline, TimelineColumn};

pub(crate) struct Axis {
    /// Without one, the spans are numbers of events.
    pub unit: Option<TimeUnit>,
    /// One for each column, rising, with no overlap. The last is not empty.
    pub spans: Vec<Range<u64>>,
    /// Whether the end of the run left the last column so short that its rates are mostly noise.
    has_stub: bool,
}

impl Axis {
    pub fn of(report: &Report, timeline: &Timeline) -> Self {
        let unit = report.facts.time_unit;
        let (unit, spans) = match unit.and_then(|unit| times(timeline, report.epochs, unit)) {
            Some(spans) => (unit, spans),
            None => {
                let mut spans = Vec::from_iter(timeline.columns.iter().map(|it| it.events.clone()));
                spans.last_mut().into_iter().for_each(fill);
                (None, spans)
            }
        };
        let is_stub = |before: &Range<u64>, last: &Range<u64>| {
            before.end == last.start && last.end - last.start < (before.end - before.start) / 4
        };
        let has_stub = matches!(&spans[..], [.., before, last] if is_stub(before, last))
            && matches!(&timeline.columns[..], [.., before, last] if is_stub(&before.events, &last.events));
        Self { unit, spans, has_stub }
    }

    /// The columns of each stretch that can be shown, and its span. A column that is too short
    /// for `place` to tell its ends apart joins the next, and a stub the one before.
    pub fn stretches(&self, place: impl Fn(u64) -> u128) -> Vec<(Range<usize>, Range<u64>)> {
        let (mut stretches, mut first) = (Vec::new(), 0);
        for (index, span) in self.spans.iter().enumerate() {
            let start = self.spans[first].start;
            let left = self.spans.len() - index - 1;
            if left == 0 || (place(span.end) > place(start) && !(left == 1 && self.has_stub)) {
                stretches.push((first..index + 1, start..span.end));
                first = index + 1;
            }
        }
        stretches
    }
}

/// There are none if the columns do not follow each other in time.
fn times(timeline: &Timeline, epochs: Epochs, unit: TimeUnit) -> Option<Vec<Range<u64>>> {
    let columns = &timeline.columns[..];
    // The records of an epoch that was cut off have no time.
    let timed = match columns {
        [timed @ .., TimelineColumn { time: None, .. }] => timed,
        all => all,
    };
    let times: Vec<_> = timed.iter().map(|column| column.time).collect::<Option<_>>()?;
    let (start, end) = (times.first()?.0, end_of(timed, &times));
    let mut spans = match (epochs, unit) {
        (Epochs::Ticks(length), _) => on_grid(timed, start, length.get(), 1),
        (Epochs::Femtoseconds(length), TimeUnit::Femtoseconds(tick)) => {
            on_grid(timed, start, length.get(), tick)
        }
        _ if timeline.is_sum || !times.is_sorted_by_key(|time| time.0) => return None,
        _ => {
            let ends = times[1..].iter().map(|next| next.0).chain([end]);
            times.iter().zip(ends).map(|(time, end)| time.0..end).collect()
        }
    };
    let last = spans.last_mut()?;
    if timed.len() == columns.len() {
        last.end = last.end.min(end);
        fill(last);
    } else {
        fill(last);
        let cut_off = last.end..last.end.saturating_add(last.end - last.start);
        spans.push(cut_off);
    }
    spans.last().is_some_and(|last| !last.is_empty()).then_some(spans)
}

/// Epochs of time last from one multiple of their length to the next, and a recording's may end late.
fn on_grid(columns: &[TimelineColumn], start: u64, length: u64, tick: u64) -> Vec<Range<u64>> {
    let time_of = |step: u64| {
        let ticks = (u128::from(step) * u128::from(length)).div_ceil(tick.max(1).into());
        u64::try_from(ticks).unwrap_or(u64::MAX)
    };
    let span = |before: &mut u64, column: &TimelineColumn| {
        let start = time_of(column.steps.start).max(*before);
        *before = time_of(column.steps.end).max(column.time?.1).max(start);
        Some(start..*before)
    };
    columns.iter().scan(start, span).collect()
}

/// The last event is given the mean distance between those before it: in its column, if time
/// passes there, and else in the whole run.
fn end_of(columns: &[TimelineColumn], times: &[(u64, u64)]) -> u64 {
    let last = columns.len() - 1;
    let distance = |from: usize| {
        let distances = (columns[last].events.end - columns[from].events.start).saturating_sub(1);
        times[last].1.saturating_sub(times[from].0).checked_div(distances).filter(|&it| it > 0)
    };
    times[last].1.saturating_add(distance(last).or(distance(0)).unwrap_or(1))
}

fn fill(span: &mut Range<u64>) {
    span.end = span.end.max(span.start.saturating_add(1));
}
