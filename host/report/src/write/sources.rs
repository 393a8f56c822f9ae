//! Who moved the bytes and who is slow, as tables for the terminal and the page.

use hsc_host::{Kind, Tally};

use super::findings::{Cell, Finding};
use super::metrics::{clocks, longest, or_unknown, percent, percent_resolved, size};
use super::taps::clock_cell;
use crate::names::{has_names, label, shown};
use crate::usage::{KINDS, mean_latency};
use crate::{Report, Source};

const CLOCKS: &str =
    "in bus clocks, the slowest first; waiting is the part before a request was taken";
const OWN_CLOCKS: &str =
    "in each bus's own clocks, the most first; waiting is the part before a request was taken";

/// Whether it is shown, its heading, and its cell.
type SourceColumn<'a> = (bool, &'static str, &'a dyn Fn(&Source) -> Cell);

impl Report {
    /// The taps, the sources and their latencies, unless those would only repeat exact ranges.
    pub(super) fn source_findings(&self, top: usize) -> Vec<Finding> {
        let sources = self.listed_sources();
        let adds_something = self.puts_sources_first() || self.metrics().has_bytes();
        let totals =
            (adds_something && !sources.is_empty()).then(|| self.totals_finding(&sources, top));
        let latency = self.metrics().has_latency().then(|| self.latency_finding(top));
        [self.taps_finding(top), totals, latency].into_iter().flatten().collect()
    }

    pub(super) fn puts_sources_first(&self) -> bool {
        has_names(&self.facts) || !self.has_exact_ranges()
    }

    pub(super) fn has_names(&self) -> bool {
        !self.facts.names.is_empty()
    }

    /// What a table calls the source with this [number](Self::source_number).
    pub(super) fn label(&self, number: u64) -> String {
        label(&self.facts.names, number)
    }

    pub(super) fn source_cell(&self, src: u16) -> Cell {
        let label = self.label(self.source_number(src));
        if self.has_names() { Cell::Text(label) } else { Cell::Figure(label) }
    }

    /// A part of all bytes, if both are known.
    pub(super) fn share_of_bytes(&self, bytes: Option<u64>) -> String {
        or_unknown(bytes.zip(self.usage_of_all().all().bytes).map(|(it, all)| percent(it, all)))
    }

    fn totals_finding(&self, sources: &[Source], top: usize) -> Finding {
        let count = |source: &Source, kind| Cell::Count(source.usage.count_of(kind));
        let bytes = |source: &Source, kind| Cell::Figure(size(source.usage.of(kind).bytes));
        let has = |kind| self.sources.iter().any(|source| source.usage.count_of(kind) > 0);
        let (is_split, has_bytes) =
            (has(Kind::Read) || has(Kind::Write), self.metrics().has_bytes());
        let columns: [SourceColumn; 13] = [
            (true, "src", &|it| Cell::figure(self.source_number(it.src))),
            (self.has_names(), "name", &|it| {
                Cell::Text(shown(self.source_name(it.src).unwrap_or("")))
            }),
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
                let count = Some(it.usage.count()).filter(|&count| count > 0);
                Cell::Figure(or_unknown(count.map(|count| percent_resolved(it.resolved, count))))
            }),
            (sources.len() > self.sources.len(), "", &|it| {
                Cell::Text(if self.is_idle(it) { "idle" } else { "" }.to_owned())
            }),
        ];
        let chosen = || columns.iter().filter(|(is_shown, ..)| *is_shown);
        let headings: Vec<_> = chosen().map(|&(_, heading, _)| heading).collect();
        let row = |source: &Source| chosen().map(|(.., cell)| cell(source)).collect();
        let mut summary = match self.has_exact_sources() {
            true => "these totals are exact".to_owned(),
            false => "these totals are lower bounds".to_owned(),
        };
        if let Some(bytes) = self.usage_of_all().all().bytes {
            summary += &format!("; {} moved in all", size(Some(bytes)));
        }
        Finding::new("Sources", summary, &headings, (sources, top), row)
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
            let mut cells = vec![
                self.source_cell(*src),
                Cell::Text(kind.name().to_owned()),
                Cell::Figure(clocks(mean_latency(tally))),
                Cell::Figure(longest(tally)),
                Cell::Figure(or_unknown(waiting)),
                Cell::Figure(or_unknown(timed)),
            ];
            let tap = || self.facts.taps.iter().find(|tap| tap.sources.contains(src));
            let clock = || clock_cell(tap().and_then(|tap| tap.clock.as_deref()));
            cells.extend(self.facts.has_several_clocks().then(clock));
            cells
        };
        let mut headings = vec!["src", "kind", "mean", "max", "waiting", "timed"];
        headings.extend(self.facts.has_several_clocks().then_some("clock"));
        let summary = if self.facts.has_several_clocks() { OWN_CLOCKS } else { CLOCKS };
        Finding::new("Latency", summary.to_owned(), &headings, (&rows, top), row)
    }
}
