//! The caches' miss rates, as tables and as JSON.

use hsc_host::CacheCounts;
use serde::Serialize;

use super::findings::{Cell, Finding};
use super::metrics::{or_unknown, percent};
use super::named::attribution;
use super::table::plural;
use crate::Report;
use crate::spans::{Grouping, NamedCount};

const HEADINGS: [&str; 4] = ["accesses", "misses", "miss rate", "write-backs"];
const UNKNOWN: &str = "its miss rates are unknown, since a capture is cut off or there are more \
                       ranges than --max-ranges";
const NOT_COHERENT: &str = "No source's write takes a line from another's cache, so sharing would \
                            add misses.";

#[derive(Serialize)]
pub(super) struct CacheJson {
    bytes: u64,
    ways: u64,
    line: u64,
    #[serde(flatten)]
    counts: CountsJson,
    sources: Option<Vec<RowJson>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    regions: Option<Vec<RowJson>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symbols: Option<Vec<RowJson>>,
}

#[derive(Serialize)]
struct RowJson {
    #[serde(flatten)]
    key: Key,
    #[serde(flatten)]
    counts: CountsJson,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Key {
    Src(u64),
    Name(String),
}

#[derive(Serialize)]
struct CountsJson {
    accesses: Option<u64>,
    fills: Option<u64>,
    write_backs: Option<u64>,
    dirty: Option<u64>,
    miss_rate: Option<f64>,
}

impl From<Option<CacheCounts>> for CountsJson {
    fn from(counts: Option<CacheCounts>) -> Self {
        Self {
            accesses: counts.map(|it| it.accesses),
            fills: counts.map(|it| it.fills),
            write_backs: counts.map(|it| it.write_backs),
            dirty: counts.map(|it| it.dirty),
            miss_rate: counts.and_then(|it| it.miss_rate()),
        }
    }
}

impl Report {
    pub(super) fn cache_json(&self) -> Option<CacheJson> {
        let cache = self.cache?;
        let row = |key, counts| RowJson { key, counts: Some(counts).into() };
        let named = |it: NamedCount<CacheCounts>| row(Key::Name(it.name), it.sum);
        let [regions, symbols] =
            Grouping::ALL.map(|it| Some(self.misses_by(it)?.into_iter().map(named).collect()));
        let of_source = |(src, counts)| row(Key::Src(src), counts);
        Some(CacheJson {
            bytes: cache.bytes(),
            ways: cache.ways(),
            line: cache.line(),
            counts: self.cache_counts().into(),
            sources: self.misses_by_source().map(|rows| rows.into_iter().map(of_source).collect()),
            regions,
            symbols,
        })
    }

    /// The totals, with the sources if there are several.
    pub(super) fn cache_finding(&self, top: usize) -> Option<Finding> {
        self.cache?;
        let (Some(all), Some(sources)) = (self.cache_counts(), self.misses_by_source()) else {
            return Some(Finding { title: "Cache", summary: UNKNOWN.into(), ..Finding::default() });
        };
        let CacheCounts { accesses, fills, write_backs, dirty, .. } = all;
        let summary = format!(
            "{fills} of {accesses} accesses miss ({}), with {}; {} dirty at the end",
            miss_rate(&all),
            plural(write_backs, "write-back"),
            plural(dirty, "line"),
        );
        if sources.len() < 2 {
            return Some(Finding { title: "Cache", summary, ..Finding::default() });
        }
        let row = |(src, counts): &(u64, CacheCounts)| cells(counts, self.label(*src));
        let headings = [&HEADINGS[..], &["src"]].concat();
        let mut finding = Finding::new("Cache", summary, &headings, (&sources, top), row);
        finding.remarks.push(NOT_COHERENT.to_owned());
        Some(finding)
    }

    pub(super) fn miss_finding(&self, grouping: Grouping, top: usize) -> Option<Finding> {
        let rows = self.misses_by(grouping)?;
        let headings = [&HEADINGS[..], &[grouping.noun()]].concat();
        let summary = format!("by {}, the most first", grouping.noun());
        let row = |row: &NamedCount<CacheCounts>| cells(&row.sum, row.name.clone());
        let mut finding = Finding::new("Misses", summary, &headings, (&rows, top), row);
        finding
            .remarks
            .extend(attribution(grouping, rows.iter().take(top)).into_iter().chain(self.skew()));
        Some(finding)
    }
}

pub(super) fn miss_rate(counts: &CacheCounts) -> String {
    or_unknown(counts.miss_rate().map(|_| percent(counts.fills, counts.accesses)))
}

fn cells(counts: &CacheCounts, name: String) -> Vec<Cell> {
    let [accesses, fills, write_backs] =
        [counts.accesses, counts.fills, counts.write_backs].map(Cell::Count);
    vec![accesses, fills, Cell::Figure(miss_rate(counts)), write_backs, Cell::Text(name)]
}
