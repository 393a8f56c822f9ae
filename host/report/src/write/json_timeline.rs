//! The timeline in a report's JSON.

use hsc_host::TimeUnit;
use serde::Serialize;

use super::json::Hex;
use crate::{Report, Timeline};

#[derive(Serialize)]
pub(super) struct TimelineJson<'a> {
    epoch: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    tick_femtoseconds: Option<u64>,
    row_bytes: u64,
    rows: Vec<Hex>,
    columns: Vec<ColumnJson<'a>>,
}

#[derive(Serialize)]
struct ColumnJson<'a> {
    first_event: u64,
    events: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<(u64, u64)>,
    cells: &'a [(usize, u64)],
}

impl Report {
    pub(super) fn timeline_json<'a>(&self, timeline: &'a Timeline) -> TimelineJson<'a> {
        let columns = timeline.columns.iter().map(|column| ColumnJson {
            first_event: column.events.start,
            events: column.events.end - column.events.start,
            time: column.time,
            cells: &column.cells,
        });
        TimelineJson {
            epoch: self.epochs.to_string(),
            tick_femtoseconds: match self.facts.time_unit {
                Some(TimeUnit::Femtoseconds(tick)) => Some(tick),
                _ => None,
            },
            row_bytes: timeline.row_bytes,
            rows: timeline.rows.iter().copied().map(Hex).collect(),
            columns: columns.collect(),
        }
    }
}
