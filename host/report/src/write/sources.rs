//! Who moved the bytes and who is slow, as tables for the terminal and the page.

use hsc_host::{Kind, Tally};

use super::findings::{Cell, Finding};
use super::metrics::{clocks, longest, or_unknown, percent, percent_resolved, size};
use crate::usage::{KINDS, mean_latency};
use crate::{Report, Source};

const CLOCKS: &str =
    "in bus clocks, the slowest first; waiting is the part before a request was taken";

/// Whether it is shown, its heading, and its cell.
type SourceColumn<'a> = (bool, &'static str, &'a dyn Fn(&Source) -> Cell);

impl Report {
    /// There are none if they would only repeat exact ranges.
    pub(super) fn source_findings(&self, top: usize) -> Vec<Finding> {
        if self.sources.is_empty() || self.has_exact_ranges() && !self.metrics().has_bytes() {
            return Vec::new();
        }
        let latency = self.metrics().has_latency().then(|| self.latency_finding(top));
        [self.totals_finding(top)].into_iter().chain(latency).collect()
    }

    /// A part of all bytes, if both are known.
    pub(super) fn share_of_bytes(&self, bytes: Option<u64>) -> String {
        or_unknown(bytes.zip(self.usage_of_all().all().bytes).map(|(it, all)| percent(it, all)))
    }

    fn totals_finding(&self, top: usize) -> Finding {
        let count = |source: &Source, kind| Cell::Count(source.usage.count_of(kind));
        let bytes = |source: &Source, kind| Cell::Figure(size(source.usage.of(kind).bytes));
        let has = |kind| self.sources.iter().any(|source| source.usage.count_of(kind) > 0);
        let (is_split, has_bytes) =
            (has(Kind::Read) || has(Kind::Write), self.metrics().has_bytes());
        let columns: [SourceColumn; 11] = [
            (true, "src", &|it| Cell::figure(self.source_number(it.src))),
            (true, "count", &|it| Cell::Count(it.usage.count())),
            (true, "share", &|it| Cell::Figure(self.share(it.usage.count()))),
            (is_split, "reads", &|it| count(it, Kind::Read)),
            (is_split, "writes", &|it| count(it, Kind::Write)),
            (has(Kind::Lock), "locks", &|it| count(it, Kind::Lock)),
            (has_bytes, "moved", &|it| Cell::Figure(size(it.usage.all().bytes))),
            (has_bytes, "of bytes", &|it| Cell::Figure(self.share_of_bytes(it.usage.all().bytes))),
            (has_bytes && is_split, "read", &|it| bytes(it, Kind::Read)),
            (has_bytes && is_split, "written", &|it| bytes(it, Kind::Write)),
            (!self.coarse.is_empty(), "resolved", &|it| {
                Cell::Figure(percent_resolved(it.resolved, it.usage.count()))
            }),
        ];
        let shown = || columns.iter().filter(|(is_shown, ..)| *is_shown);
        let headings: Vec<_> = shown().map(|&(_, heading, _)| heading).collect();
        let row = |source: &Source| shown().map(|(.., cell)| cell(source)).collect();
        let mut summary = match self.has_exact_sources() {
            true => "these totals are exact".to_owned(),
            false => "these totals are lower bounds".to_owned(),
        };
        if let Some(bytes) = self.usage_of_all().all().bytes {
            summary += &format!("; {} moved in all", size(Some(bytes)));
        }
        Finding::new("Sources", summary, &headings, (&self.sources, top), row)
    }

    fn latency_finding(&self, top: usize) -> Finding {
        type Row = (u16, Kind, Tally);
        let kinds =
            |source: &Source| KINDS.map(|it| (source.src, it, source.usage.kinds[it as usize]));
        let mut rows: Vec<Row> = self.sources.iter().flat_map(kinds).collect();
        rows.retain(|(.., tally)| tally.count > 0);
        let mean = |(.., tally): &Row| mean_latency(tally).unwrap_or(-1.0);
        rows.sort_by(|one, other| mean(other).total_cmp(&mean(one)));
        let row = |(src, kind, tally): &Row| {
            let waiting =
                tally.latency.filter(|it| it.count > 0).map(|it| percent(it.waited, it.sum));
            let timed = tally.latency.map(|timed| match timed.count == tally.count {
                true => timed.count.to_string(),
                false => format!("{} of {}", timed.count, tally.count),
            });
            vec![
                Cell::figure(self.source_number(*src)),
                Cell::Text(kind.name().to_owned()),
                Cell::Figure(clocks(mean_latency(tally))),
                Cell::Figure(longest(tally)),
                Cell::Figure(or_unknown(waiting)),
                Cell::Figure(or_unknown(timed)),
            ]
        };
        let headings = ["src", "kind", "mean", "max", "waiting", "timed"];
        Finding::new("Latency", CLOCKS.to_owned(), &headings, (&rows, top), row)
    }
}
