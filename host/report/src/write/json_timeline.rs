//! The timeline in a report's JSON.

use std::ops::Range;

use hsc_host::{Kind, Tally, TimeUnit};
use serde::{Serialize, Serializer};

use super::axis::Axis;
use super::json::Hex;
use super::metrics::LatencyJson;
use crate::timeline::Part;
use crate::{Report, Timeline, TimelineColumn};

#[derive(Serialize)]
pub(super) struct TimelineJson<'a> {
    epoch: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    tick_femtoseconds: Option<u64>,
    row_bytes: u64,
    rows: Vec<Hex>,
    columns: Vec<ColumnJson<'a>>,
    regions: Option<Vec<RegionJson<'a>>>,
}

#[derive(Serialize)]
struct RegionJson<'a> {
    name: &'a str,
    parts: Vec<RegionPartJson>,
}

#[derive(Serialize)]
struct RegionPartJson {
    column: usize,
    kind: &'static str,
    #[serde(flatten)]
    tally: TallyJson,
}

#[derive(Serialize)]
struct ColumnJson<'a> {
    first_event: u64,
    events: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<(u64, u64)>,
    cells: &'a [(usize, u64)],
    span: Option<(u64, u64)>,
    parts: Parts<'a>,
}

/// They are written one by one, since there may be half a million.
struct Parts<'a>(&'a Report, &'a [Part]);

#[derive(Serialize)]
struct PartJson {
    row: Option<usize>,
    src: Option<u64>,
    kind: &'static str,
    #[serde(flatten)]
    tally: TallyJson,
}

#[derive(Serialize)]
struct TallyJson {
    count: u64,
    moved_bytes: Option<u64>,
    latency: Option<LatencyJson<u64>>,
}

impl From<Tally> for TallyJson {
    fn from(Tally { count, bytes, latency, .. }: Tally) -> Self {
        Self { count, moved_bytes: bytes, latency: latency.map(Into::into) }
    }
}

impl Serialize for Parts<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.1.iter().map(|part| PartJson {
            row: part.row,
            src: part.src.map(|src| self.0.source_number(src)),
            kind: part.kind.name(),
            tally: part.tally.into(),
        }))
    }
}

impl Report {
    pub(super) fn timeline_json<'a>(&'a self, timeline: &'a Timeline) -> TimelineJson<'a> {
        let Axis { unit, spans, .. } = Axis::of(self, timeline);
        let column = |(column, span): (&'a TimelineColumn, Range<u64>)| ColumnJson {
            first_event: column.events.start,
            events: column.events.end - column.events.start,
            time: column.time,
            cells: &column.cells,
            span: unit.map(|_| (span.start, span.end)),
            parts: Parts(self, &column.parts),
        };
        let part = |&(column, kind, tally): &(usize, Kind, Tally)| RegionPartJson {
            column,
            kind: kind.name(),
            tally: tally.into(),
        };
        let regions = timeline.regions.as_ref().map(|regions| {
            let regions = regions.iter();
            regions
                .map(|it| RegionJson { name: &it.name, parts: it.parts.iter().map(part).collect() })
        });
        TimelineJson {
            epoch: self.epochs.to_string(),
            tick_femtoseconds: match self.facts.time_unit {
                Some(TimeUnit::Femtoseconds(tick)) => Some(tick),
                _ => None,
            },
            row_bytes: timeline.row_bytes,
            rows: timeline.rows.iter().copied().map(Hex).collect(),
            columns: timeline.columns.iter().zip(spans).map(column).collect(),
            regions: regions.map(Iterator::collect),
        }
    }
}
