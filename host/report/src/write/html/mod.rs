//! The report as one HTML page, with nothing to fetch.

mod data;
mod explorer;
mod lanes;
mod packed;
mod scale;
mod script;
mod tables;
mod text;

use std::io::{self, Write};

use hsc_host::Totals;
use hsc_host::text::printable;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use self::lanes::Lanes;
use super::findings::{Cell, Finding};
use super::metrics;
use crate::insights::Insights;
use crate::{Range, Report};
pub use scale::Scale;
pub use text::grouped;

/// The most rows in a table, but for the script's table of all ranges.
pub const ROWS: usize = 100;

/// Writes the frame of a self-contained page around its body.
pub fn write_page(title: &str, body: Markup, out: impl Write) -> io::Result<()> {
    write_frame(title, body, None, out)
}

fn write_frame(
    title: &str,
    body: Markup,
    script: Option<&str>,
    mut out: impl Write,
) -> io::Result<()> {
    let permission = script.map(script::permission).unwrap_or_default();
    let policy = format!("default-src 'none'; style-src 'unsafe-inline'{permission}");
    let page = html! {
        (DOCTYPE)
        // Left open, so that a script can follow.
        (PreEscaped("<html lang=\"en\">"))
        meta charset="utf-8";
        meta name="viewport" content="width=device-width";
        meta http-equiv="Content-Security-Policy" content=(policy);
        title { (title) " · HSC" }
        style {
            (PreEscaped(include_str!("style.css")))
            @if script.is_some() { (PreEscaped(include_str!("explorer.css"))) }
        }
        h1 { (title) }
        (body)
    };
    // A page may be shown in a terminal too.
    page.0.lines().try_for_each(|line| writeln!(out, "{}", printable(line)))
}

/// Writes a report's page, with more at its end.
pub fn write_report_page(report: &Report, more: Markup, mut out: impl Write) -> io::Result<()> {
    let title = if report.name.is_empty() { "Memory accesses" } else { &report.name };
    let lanes = (!report.sources.is_empty()).then(|| Lanes::of(report));
    let body = html! {
        (report.totals_html())
        @if let Some(lanes) = &lanes { (explorer::figure(report, lanes)) (explorer::table()) }
        (report.findings_html()) (more)
    };
    let Some(lanes) = lanes else { return write_page(title, body, out) };
    let (data, script) = (data::json(report, &lanes)?, script::text());
    write_frame(title, body, Some(&script), &mut out)?;
    writeln!(out, "<script type=\"application/json\" id=\"data\">{data}</script>")?;
    writeln!(out, "<script type=\"module\">{script}</script>")
}

impl Report {
    /// Writes a self-contained page.
    pub fn write_html(&self, out: impl Write) -> io::Result<()> {
        write_report_page(self, html! {}, out)
    }

    fn totals_html(&self) -> Markup {
        let Totals { seen, counted, filtered, lost } = self.totals;
        let [seen, counted, filtered, lost] = [seen, counted, filtered, lost].map(grouped);
        let cut = "The input is not complete: an unknown number of events may be missing.";
        let mut notes = Vec::from_iter((!self.complete).then(|| cut.to_owned()));
        notes.extend(self.notes());
        let (class, verdict) =
            if self.is_exact() { ("good", "exact") } else { ("bad", "NOT exact") };
        html! {
            p.law {
                "seen " b { (seen) } " = counted " b { (counted) } " + filtered " b { (filtered) }
                " + lost " b { (lost) } " " b class=(class) { "(" (verdict) ")" }
            }
            p.summary { (self.summary()) }
            @if !notes.is_empty() { p.note { @for note in &notes { span { (note) } " " } } }
        }
    }

    fn findings_html(&self) -> Markup {
        let counters = self.counters.as_deref().map(|counters| {
            let row =
                |(name, count): &(String, u64)| vec![Cell::Text(name.clone()), Cell::Count(*count)];
            let (summary, headings) = ("what FRL_stat counted".to_owned(), ["counter", "count"]);
            Finding::new("Counters", summary, &headings, (counters, ROWS), row)
        });
        let insights = Insights::of(self);
        let sources = html! { @for finding in self.source_findings(ROWS) { (finding.html(&[])) } };
        html! {
            @if self.puts_sources_first() { (sources) }
            @if !self.ranges.is_empty() {
                @if !self.puts_sources_first() { (sources) }
                @for finding in self.name_findings(ROWS) { (finding.html(&[])) }
                section #hottest { (self.hot_ranges_html()) }
            }
            // A page gets passed on, and the paths in a command may be private.
            @if let Some(coarse) = self.coarse_finding(ROWS, None) { (coarse.html(&[])) }
            @if let Some(counters) = counters { (counters.html(&[])) }
            @if insights.matrix.has_traffic_to_compare() { (tables::matrix(self, &insights.matrix)) }
            @for finding in self.advice(&insights, ROWS) { (finding.html(&[])) }
        }
    }

    fn hot_ranges_html(&self) -> Markup {
        let is_split = self.plan.settings().split;
        let kinds = ["reads", "writes", "locks"];
        let has_locks = self.ranges.iter().any(|range| range.locks > 0);
        let kinds = &kinds[..2 * usize::from(is_split) + usize::from(has_locks)];
        let row = |range: &Range| {
            let mut cells = vec![
                Cell::figure(range.address),
                self.source_cell(range.src),
                Cell::figure(range.dst),
            ];
            cells.push(Cell::Count(range.count));
            cells.extend(self.at_most(range).filter(|_| self.shows_bounds()).map(Cell::Count));
            let counts = [range.reads, range.writes, range.locks];
            cells.extend(counts[..kinds.len()].iter().copied().map(Cell::Count));
            cells.extend([Cell::Count(range.records), Cell::figure(self.share(range.count))]);
            cells.extend(metrics::cells(self.metrics(), self.usage(range)));
            self.with_names(cells, Some((range.address.get(), range.bytes)))
        };
        let mut headings = vec!["address", "src", "dst", "count"];
        headings.extend(self.shows_bounds().then_some("at most"));
        headings.extend(kinds.iter().chain(&["records", "share"]));
        headings.extend(metrics::headings(self.metrics()));
        // Above the table, whose end can be a hundred rows away.
        let mut summary = format!("{}; JSON and CSV have them all", self.order_in_words());
        summary.extend((!self.has_exact_ranges()).then(|| format!("; {}", self.bounds_in_words())));
        summary.extend(self.skew().map(|warning| format!(". {}", warning.trim_end_matches('.'))));
        let headings = self.headings(&headings);
        let finding = Finding::new("Hot ranges", summary, &headings, (&self.ranges, ROWS), row);
        let bars: Vec<u64> =
            self.ranges.iter().take(ROWS).map(|range| self.weight(range)).collect();
        finding.html(&bars)
    }
}
