//! Bytes and latencies as keys of JSON, columns of CSV and cells of a table.

use hsc_host::{Kind, Latency, Tally};
use hsc_regmap::Metrics;
use serde::Serialize;

use super::findings::Cell;
use crate::Usage;

/// The cell for what is not known.
pub(super) const UNKNOWN: &str = "-";

/// `T` is a number, or in a diff its change.
#[derive(Serialize)]
pub struct MetricsJson<T> {
    read_bytes: Option<T>,
    written_bytes: Option<T>,
    moved_bytes: Option<T>,
    read_latency: Option<LatencyJson<T>>,
    write_latency: Option<LatencyJson<T>>,
    latency: Option<LatencyJson<T>>,
}

#[derive(Serialize)]
pub(super) struct LatencyJson<T> {
    count: T,
    sum: T,
    max: T,
    waited: T,
}

impl From<Latency> for LatencyJson<u64> {
    fn from(latency: Latency) -> Self {
        let [count, sum, max, waited] = numbers(latency);
        Self { count, sum, max, waited }
    }
}

impl<T> MetricsJson<T> {
    /// A key is null unless every side knows it.
    pub(super) fn of_sides<const N: usize>(sides: [&Usage; N], join: fn([u64; N]) -> T) -> Self {
        let sides = sides.map(tallies);
        let bytes = |part: usize| Some(join(known(sides.map(|side| side[part].bytes))?));
        let latency = |part: usize| {
            let sides = known(sides.map(|side| side[part].latency))?.map(numbers);
            let [count, sum, max, waited] = std::array::from_fn(|at| join(sides.map(|it| it[at])));
            Some(LatencyJson { count, sum, max, waited })
        };
        let [read_bytes, written_bytes, moved_bytes] = std::array::from_fn(bytes);
        let [read_latency, write_latency, latency] = std::array::from_fn(latency);
        Self { read_bytes, written_bytes, moved_bytes, read_latency, write_latency, latency }
    }
}

impl From<&Usage> for MetricsJson<u64> {
    fn from(usage: &Usage) -> Self {
        Self::of_sides([usage], |[number]| number)
    }
}

/// For the metrics of the reads, the writes and all accesses.
fn tallies(usage: &Usage) -> [Tally; 3] {
    match usage.all() {
        // The usual case, and there may be millions.
        all @ Tally { bytes: None, .. } => [all; 3],
        all => [usage.of(Kind::Read), usage.of(Kind::Write), all],
    }
}

fn numbers(latency: Latency) -> [u64; 4] {
    [latency.count, latency.sum, latency.max, latency.waited]
}

fn known<T: Default, const N: usize>(sides: [Option<T>; N]) -> Option<[T; N]> {
    sides.iter().all(Option::is_some).then(|| sides.map(Option::unwrap_or_default))
}

/// Each heading after a comma.
pub(super) fn csv_headings(metrics: Metrics) -> String {
    let mut headings = String::new();
    if metrics.has_bytes() {
        headings += ",read_bytes,written_bytes,moved_bytes";
    }
    for key in ["read_latency", "write_latency", "latency"].iter().filter(|_| metrics.has_latency())
    {
        headings += &format!(",{key}_count,{key}_sum,{key}_max,{key}_waited");
    }
    headings
}

/// The cells under [`csv_headings`].
pub(super) fn csv_cells(
    metrics: Metrics,
    usage: &Usage,
) -> impl Iterator<Item = Option<u64>> + use<> {
    let tallies = tallies(usage);
    let bytes = tallies.into_iter().filter(move |_| metrics.has_bytes()).map(|it| it.bytes);
    let latencies = tallies.into_iter().filter(move |_| metrics.has_latency());
    bytes.chain(latencies.flat_map(|it| it.latency.map_or([None; 4], |it| numbers(it).map(Some))))
}

/// A column of a table for people: its heading, and its cell.
pub(super) type Figure = (&'static str, fn(&Usage) -> String);

/// The columns that a row of ranges or symbols gains.
pub(super) fn figures(metrics: Metrics) -> &'static [Figure] {
    const ALL: [Figure; 3] = [
        ("moved", |usage| size(usage.all().bytes)),
        ("latency", |usage| clocks(usage.mean_latency())),
        ("max", |usage| longest(&usage.all())),
    ];
    &ALL[..usize::from(metrics.has_bytes()) + 2 * usize::from(metrics.has_latency())]
}

pub(super) fn headings(metrics: Metrics) -> impl Iterator<Item = &'static str> {
    figures(metrics).iter().map(|&(heading, _)| heading)
}

pub(super) fn cells(metrics: Metrics, usage: Usage) -> impl Iterator<Item = Cell> {
    figures(metrics).iter().map(move |(_, cell)| Cell::Figure(cell(&usage)))
}

pub(super) fn or_unknown(value: Option<impl ToString>) -> String {
    value.map_or_else(|| UNKNOWN.to_owned(), |value| value.to_string())
}

pub(super) fn size(bytes: Option<u64>) -> String {
    or_unknown(bytes.map(rounded_size))
}

pub(super) fn clocks(mean: Option<f64>) -> String {
    or_unknown(mean.map(|mean| format!("{mean:.1}")))
}

pub(super) fn longest(tally: &Tally) -> String {
    or_unknown(tally.latency.filter(|it| it.count > 0).map(|it| it.max))
}

pub(super) fn percent(part: u64, whole: u64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}

/// Rounds down, so that only the whole reads as 100%.
pub fn percent_resolved(resolved: u64, counted: u64) -> String {
    percent((u128::from(resolved) * 1000 / u128::from(counted.max(1))) as u64, 1000)
}

/// In the largest unit that fits, to one decimal.
pub(super) fn rounded_size(bytes: u64) -> String {
    let power = bytes.max(1).ilog2() / 10;
    let number = format!("{:.1}", bytes as f64 / (1u64 << (10 * power)) as f64);
    let unit = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][power as usize];
    format!("{} {unit}", number.trim_end_matches(".0"))
}
