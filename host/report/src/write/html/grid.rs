//! The timeline, made coarse enough for every cell to be seen.

use hsc_host::TimeUnit;

use super::text::grouped;
use crate::{Report, TimelineColumn};

const MOST_BANDS: usize = 96;
const MOST_COLUMNS: usize = 128;

pub(super) struct Grid {
    /// A power of two.
    pub band_bytes: u64,
    /// Those that were touched, by rising address.
    pub bands: Vec<Band>,
    /// The start and end of each column, in words. There is at least one.
    pub spans: Vec<[String; 2]>,
    /// What the spans measure.
    pub unit: &'static str,
}

pub(super) struct Band {
    pub address: u64,
    /// One for each column.
    pub counts: Vec<u64>,
}

impl Grid {
    /// Without a timeline, the whole run is one column.
    pub fn of(report: &Report) -> Self {
        let Some(timeline) = report.timeline.as_ref().filter(|it| !it.columns.is_empty()) else {
            let cells = report.ranges.iter().map(|range| (range.address.get(), 0, range.count));
            let spans = vec![[0, report.totals.seen].map(grouped)];
            return Self::binned(cells.collect(), report.plan.granularity().0, spans, "events");
        };
        let merged = timeline.columns.len().div_ceil(MOST_COLUMNS);
        let cells = timeline.columns.iter().enumerate().flat_map(|(index, column)| {
            let cells = column.cells.iter();
            cells.map(move |&(row, count)| (timeline.rows[row].get(), index / merged, count))
        });
        let groups = timeline.columns.chunks(merged);
        let times: Option<Vec<[u64; 2]>> = groups.clone().map(time_of).collect();
        let (spans, unit) = match (times, report.facts.time_unit) {
            (Some(times), Some(TimeUnit::Femtoseconds(tick))) => {
                (times.iter().map(|span| span.map(|it| duration(it, tick))).collect(), "time")
            }
            (Some(times), _) => (times.iter().map(|span| span.map(grouped)).collect(), "ticks"),
            (None, _) => (groups.map(|group| events_of(group).map(grouped)).collect(), "events"),
        };
        Self::binned(cells.collect(), timeline.row_bytes, spans, unit)
    }

    /// Takes an address, a column and a count for each cell.
    fn binned(
        mut cells: Vec<(u64, usize, u64)>,
        row_bytes: u64,
        spans: Vec<[String; 2]>,
        unit: &'static str,
    ) -> Self {
        cells.sort_unstable();
        let bands_at = |shift: u32| cells.chunk_by(move |a, b| a.0 >> shift == b.0 >> shift);
        let mut shift = row_bytes.ilog2();
        while bands_at(shift).nth(MOST_BANDS).is_some() {
            shift += 1;
        }
        let band = |cells: &[(u64, usize, u64)]| {
            let mut counts = vec![0; spans.len()];
            cells.iter().for_each(|&(_, column, count)| counts[column] += count);
            Band { address: cells[0].0 >> shift << shift, counts }
        };
        Self { band_bytes: 1 << shift, bands: bands_at(shift).map(band).collect(), spans, unit }
    }
}

fn events_of(group: &[TimelineColumn]) -> [u64; 2] {
    [group[0].events.start, group[group.len() - 1].events.end]
}

fn time_of(group: &[TimelineColumn]) -> Option<[u64; 2]> {
    let times = group.iter().filter_map(|column| column.time);
    Some([times.clone().map(|time| time.0).min()?, times.map(|time| time.1).max()?])
}

/// Keeps six decimals, since a short trace may start late on its clock.
fn duration(ticks: u64, tick_femtoseconds: u64) -> String {
    let femtoseconds = u128::from(ticks) * u128::from(tick_femtoseconds);
    let power = (femtoseconds.max(1).ilog10() / 3).min(5);
    let number = format!("{:.6}", femtoseconds as f64 / 1000f64.powi(power as i32));
    let unit = ["fs", "ps", "ns", "µs", "ms", "s"][power as usize];
    format!("{} {unit}", number.trim_end_matches('0').trim_end_matches('.'))
}
