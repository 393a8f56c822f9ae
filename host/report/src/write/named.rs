//! The tables that group a report by region and by symbol.

use super::findings::{Cell, Finding};
use super::metrics;
use crate::spans::{Grouping, NamedCount};
use crate::{Coarse, Report};

const COARSE: &str = "What is in (coarse) may belong to any row, so each is a lower bound.";
const MIXED_CLOCKS: &str = "A row's latency mixes the clocks of all buses that touched it.";
/// The most sources that a row names.
const SOURCES: usize = 3;

impl Report {
    /// The caches' totals, and the tables by region and by symbol, as far as it has those. Behind
    /// caches these are tables of misses, which hold all that the others would.
    pub(super) fn name_findings(&self, top: usize) -> Vec<Finding> {
        let table = |by| self.miss_finding(by, top).or_else(|| self.finding_by(by, top));
        self.cache_finding(top)
            .into_iter()
            .chain(Grouping::ALL.into_iter().filter_map(table))
            .collect()
    }

    /// The regions or the symbols that these bytes overlap, or nothing.
    pub(super) fn name_by(&self, grouping: Grouping, place: Option<(u64, u64)>) -> Option<String> {
        let (address, bytes) = place?;
        self.spans(grouping)?.name(address, bytes)
    }

    /// Headings for rows that went through `with_names`.
    pub(super) fn headings(&self, headings: &[&'static str]) -> Vec<&'static str> {
        headings.iter().copied().chain(self.all_spans().map(|it| it.grouping.noun())).collect()
    }

    /// Adds a cell for each kind of name that the report has.
    pub(super) fn with_names(&self, mut cells: Vec<Cell>, place: Option<(u64, u64)>) -> Vec<Cell> {
        let names = self.all_spans().map(|spans| self.name_by(spans.grouping, place));
        cells.extend(names.map(|name| Cell::Text(name.unwrap_or_default())));
        cells
    }

    fn finding_by(&self, grouping: Grouping, top: usize) -> Option<Finding> {
        let (counts, has_sources) = (self.counts_by(grouping)?, self.sources.len() > 1);
        let row = |row: &NamedCount| {
            let count = row.sum.usage.count();
            let mut cells = vec![Cell::Count(count), Cell::figure(self.share(count))];
            cells.extend(metrics::cells(self.metrics(), row.sum.usage));
            cells.extend(has_sources.then(|| Cell::Text(self.busiest_sources(row))));
            cells.push(Cell::Text(row.name.clone()));
            cells
        };
        let mut headings = vec!["count", "share"];
        headings.extend(metrics::headings(self.metrics()).chain(has_sources.then_some("sources")));
        headings.push(grouping.noun());
        let title = if grouping == Grouping::Region { "Regions" } else { "Symbols" };
        let summary = self.order_in_words().to_owned();
        let mut finding = Finding::new(title, summary, &headings, (&counts, top), row);
        finding.remarks.extend(attribution(grouping, counts.iter().take(top)));
        finding.remarks.extend((!self.coarse.is_empty()).then(|| COARSE.to_owned()));
        let mixes_clocks = (self.metrics().has_latency() && self.facts.has_several_clocks())
            && counts.iter().take(top).any(|row| row.sum.by_source.len() > 1);
        finding.remarks.extend(mixes_clocks.then(|| MIXED_CLOCKS.to_owned()));
        finding.remarks.extend(self.skew());
        Some(finding)
    }

    /// Such as `dma 90.0%, cpu 10.0%`.
    fn busiest_sources(&self, row: &NamedCount) -> String {
        let counts =
            row.sum.by_source.iter().map(|(&src, it)| (self.source_number(src), it.count()));
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(src, count)| (std::cmp::Reverse(count), src));
        let share = |&(src, count): &(u64, u64)| match counts.len() {
            1 => self.label(src),
            _ => format!("{}: {}", self.label(src), metrics::percent(count, row.sum.usage.count())),
        };
        let more = (counts.len() > SOURCES).then(|| format!("{} more", counts.len() - SOURCES));
        Vec::from_iter(counts.iter().take(SOURCES).map(share).chain(more)).join(", ")
    }
}

/// How to read a table that has a row for several names.
pub(super) fn attribution<'a, T: 'a>(
    grouping: Grouping,
    mut rows: impl Iterator<Item = &'a NamedCount<T>>,
) -> Option<String> {
    rows.any(|row| row.parts > 1).then(|| {
        format!(
            "A row with + sums the ranges that hold several {}s, and is in no other row; a smaller \
             --granularity tells them apart.",
            grouping.noun()
        )
    })
}

/// The first byte and the size, unless it may be anywhere.
pub(super) fn place_of(coarse: &Coarse) -> Option<(u64, u64)> {
    Some((coarse.address()?.get(), coarse.bytes()?))
}
