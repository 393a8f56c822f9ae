//! The report as one HTML page, with no script and nothing to fetch.

mod grid;
mod heat_map;
mod scale;
mod tables;
mod text;

use std::io::{self, Write};

use hsc_host::Totals;

use super::findings::{Cell, Finding};
use crate::insights::Insights;
use crate::{Range, Report};
pub use scale::Scale;
pub use tables::write_finding;
pub use text::{Escaped, grouped};

/// The most rows in a table. With the heat map's limits, it bounds the size of the page.
pub const ROWS: usize = 100;

/// Writes the frame of a self-contained page around its body.
pub fn write_page<W: Write>(
    title: &str,
    out: &mut W,
    body: impl FnOnce(&mut W) -> io::Result<()>,
) -> io::Result<()> {
    write!(
        out,
        "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n\
         <meta name=viewport content=\"width=device-width\">\n\
         <meta http-equiv=Content-Security-Policy \
         content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{title} · HSC</title>\n<style>\n{}</style>\n<h1>{title}</h1>\n",
        include_str!("style.css"),
        title = Escaped(title),
    )?;
    body(out)?;
    writeln!(out, "</html>")
}

/// Writes a report's page, with more at its end.
pub fn write_html_with<W: Write>(
    report: &Report,
    out: &mut W,
    more: impl FnOnce(&mut W) -> io::Result<()>,
) -> io::Result<()> {
    let title = if report.name.is_empty() { "Memory accesses" } else { &report.name };
    write_page(title, out, |out| report.write_body(out).and_then(|()| more(out)))
}

impl Report {
    /// Writes a self-contained page.
    pub fn write_html(&self, mut out: impl Write) -> io::Result<()> {
        write_html_with(self, &mut out, |_| Ok(()))
    }

    fn write_body(&self, out: &mut impl Write) -> io::Result<()> {
        self.write_totals(out)?;
        if !self.ranges.is_empty() {
            heat_map::write(self, out)?;
            if let Some(symbols) = self.symbol_finding(ROWS) {
                tables::write_finding(&symbols, &[], out)?;
            }
            self.write_hot_ranges(out)?;
        }
        if let Some(counters) = &self.counters {
            let row =
                |(name, count): &(String, u64)| vec![Cell::Text(name.clone()), Cell::Count(*count)];
            let (summary, headings) = ("what FRL_stat counted".to_owned(), ["counter", "count"]);
            let counters = Finding::new("Counters", summary, &headings, (counters, ROWS), row);
            tables::write_finding(&counters, &[], out)?;
        }
        let insights = Insights::of(self);
        tables::write_matrix(&insights.matrix, out)?;
        for finding in self.advice(&insights, ROWS) {
            tables::write_finding(&finding, &[], out)?;
        }
        Ok(())
    }

    fn write_totals(&self, out: &mut impl Write) -> io::Result<()> {
        let Totals { seen, counted, filtered, lost } = self.totals;
        let [seen, counted, filtered, lost] = [seen, counted, filtered, lost].map(grouped);
        let (class, verdict) =
            if self.is_exact() { ("good", "exact") } else { ("bad", "NOT exact") };
        writeln!(
            out,
            "<p class=law>seen <b>{seen}</b> = counted <b>{counted}</b> + filtered \
             <b>{filtered}</b> + lost <b>{lost}</b> <b class={class}>({verdict})</b></p>"
        )?;
        let mut summary = Vec::new();
        self.write_summary(&mut summary)?;
        for line in String::from_utf8_lossy(&summary).lines() {
            writeln!(out, "<p>{}</p>", Escaped(line))?;
        }
        let cut = "The input is not complete: an unknown number of events may be missing.";
        let notes = (!self.complete).then_some(cut).into_iter();
        notes
            .chain(self.facts.notes.iter().map(String::as_str))
            .try_for_each(|note| writeln!(out, "<p class=note>{}</p>", Escaped(note)))
    }

    fn write_hot_ranges(&self, out: &mut impl Write) -> io::Result<()> {
        let is_split = self.plan.settings().split;
        let kinds = ["reads", "writes", "locks"];
        let has_locks = self.ranges.iter().any(|range| range.locks > 0);
        let kinds = &kinds[..2 * usize::from(is_split) + usize::from(has_locks)];
        let row = |range: &Range| {
            let mut cells = vec![
                Cell::figure(range.address),
                Cell::figure(self.source_number(range.src)),
                Cell::figure(range.dst),
            ];
            let counts = [range.count, range.reads, range.writes, range.locks];
            cells.extend(counts[..=kinds.len()].iter().copied().map(Cell::Count));
            cells.extend([Cell::Count(range.records), Cell::figure(self.share(range.count))]);
            self.with_symbol(cells, range.address.get(), range.bytes)
        };
        let headings = [&["address", "src", "dst", "count"], kinds, &["records", "share"]].concat();
        // Above the table, whose end can be a hundred rows away.
        let mut summary = "the most accessed first; JSON and CSV have them all".to_owned();
        summary.extend(self.skew().map(|warning| format!(". {}", warning.trim_end_matches('.'))));
        let headings = self.headings(&headings);
        let finding = Finding::new("Hot ranges", summary, &headings, (&self.ranges, ROWS), row);
        let bars: Vec<u64> = self.ranges.iter().take(ROWS).map(|range| range.count).collect();
        tables::write_finding(&finding, &bars, out)
    }
}
