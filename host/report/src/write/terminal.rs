//! The report for a terminal.

use std::io::{self, Write};

use hsc_host::TypeMask;

use super::findings::Finding;
use super::metrics::{self, or_unknown};
use super::notes::write_notes;
use super::table::{Column, plural, write_table};
use crate::{Order, Range, Report};

const BAR_CELLS: u128 = 16;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

impl Report {
    /// Writes the counting law's line, the `top` hottest ranges and sources, and any taps, counters
    /// and records. The sources come first if they have names, or if the ranges are not exact.
    pub fn write_text(&self, top: usize, mut out: impl Write) -> io::Result<()> {
        let verdict = if self.is_exact() { "exact" } else { "NOT exact" };
        writeln!(out, "{} ({verdict})", self.totals)?;
        writeln!(out, "{}", self.summary())?;
        write_notes(&self.notes(), &mut out)?;

        let sources = self.source_findings(top);
        let (before, after) =
            sources.split_at(if self.puts_sources_first() { sources.len() } else { 0 });
        write_all(before, &mut out)?;
        self.write_ranges(top, &mut out)?;
        write_all(self.coarse_finding(top, self.command.as_deref()).as_slice(), &mut out)?;
        write_all(after, &mut out)?;
        self.write_findings(top, &mut out)?;
        if let Some(counters) = &self.counters {
            let columns = [
                Column::text("counter", |(name, _): &(String, u64)| name.clone()),
                Column::number("count", |&(_, count): &(String, u64)| count),
            ];
            writeln!(out)?;
            write_table(&mut out, &columns, counters.iter())?;
        }
        if let Some(records) = self.kept_records() {
            writeln!(out)?;
            records.write_text(out)?;
        }
        Ok(())
    }

    fn write_ranges(&self, top: usize, out: &mut impl Write) -> io::Result<()> {
        let (shown, rest) = self.ranges.split_at(top.min(self.ranges.len()));
        if !shown.is_empty() {
            writeln!(out)?;
            if !self.has_exact_ranges() {
                writeln!(out, "Ranges: {}", self.bounds_in_words())?;
            } else if self.puts_sources_first() {
                writeln!(out, "Ranges: {}", self.order_in_words())?;
            }
            write_table(out, &self.columns(), shown.iter())?;
        }
        if !rest.is_empty() {
            let share = match self.order {
                Order::Bytes => {
                    let bytes = rest.iter().map(|range| self.usage(range).all().bytes);
                    let sum = bytes.reduce(|sum, more| Some(sum?.saturating_add(more?))).flatten();
                    format!("{} of the bytes", self.share_of_bytes(sum))
                }
                _ => format!("{} of the count", self.share(rest.iter().map(|it| it.count).sum())),
            };
            writeln!(out, "and {} with {share}", plural(rest.len() as u64, "more range"))?;
        }
        let warning = self.skew().filter(|_| !self.sources.is_empty());
        warning.map_or(Ok(()), |warning| writeln!(out, "{warning}"))
    }

    /// Whether a table of ranges has a column of upper bounds.
    pub(super) fn shows_bounds(&self) -> bool {
        !self.has_exact_ranges() && self.bound(None, 0).is_some()
    }

    pub(super) fn order_in_words(&self) -> &'static str {
        match self.order {
            Order::Count => "the most accessed first",
            Order::Bytes => "the most bytes first",
            Order::Latency => "the slowest first",
        }
    }

    pub(super) fn bounds_in_words(&self) -> String {
        let bounds = match self.shows_bounds() {
            true => "each true count lies between count and at most",
            false => "each count is a lower bound",
        };
        let rest = if self.metrics().has_bytes() { "; the other columns are of count" } else { "" };
        format!("{bounds}{rest}")
    }

    pub(super) fn summary(&self) -> String {
        let settings = self.plan.settings();
        let summary = format!(
            "{} of {}, from {} of profile {}",
            plural(self.ranges.len() as u64, &format!("{} range", settings.window.name())),
            self.plan.granularity(),
            plural(self.record_count, "record"),
            self.profile,
        );
        match settings.init.types() {
            TypeMask::ALL => summary,
            types => format!("{summary}, type {types}"),
        }
    }

    fn columns(&self) -> Vec<Column<'_, Range>> {
        let mut columns = vec![
            Column::number("address", |range: &Range| range.address),
            Column::source(self.has_names(), |range: &Range| {
                self.label(self.source_number(range.src))
            }),
            Column::number("dst", |range: &Range| range.dst),
            Column::number("count", |range: &Range| range.count),
        ];
        if self.shows_bounds() {
            columns.push(Column::number("at most", |range| or_unknown(self.at_most(range))));
        }
        if self.plan.settings().split {
            columns.push(Column::number("reads", |range: &Range| range.reads));
            columns.push(Column::number("writes", |range: &Range| range.writes));
        }
        if self.ranges.iter().any(|range| range.locks > 0) {
            columns.push(Column::number("locks", |range: &Range| range.locks));
        }
        columns.push(Column::number("share", |range: &Range| self.share(range.count)));
        for &(heading, cell) in metrics::figures(self.metrics()) {
            columns.push(Column::number(heading, move |range| cell(&self.usage(range))));
            if heading == "moved" && self.order == Order::Bytes {
                let share = |range: &Range| self.share_of_bytes(self.usage(range).all().bytes);
                columns.push(Column::number("of bytes", share));
            }
        }
        let hottest = self.ranges.first().map_or(0, |range| self.weight(range));
        columns.push(Column::text("", move |range: &Range| bar(self.weight(range), hottest)));
        for spans in self.all_spans() {
            let name = |range: &Range| spans.name(range.address.get(), range.bytes);
            columns
                .push(Column::text(spans.grouping.noun(), move |it| name(it).unwrap_or_default()));
        }
        columns
    }

    /// The length of a range's bar, which shows what the ranges are sorted by.
    pub(super) fn weight(&self, range: &Range) -> u64 {
        self.order.weight(&self.usage(range)).unwrap_or(0)
    }

    pub(super) fn share(&self, count: u64) -> String {
        metrics::percent(count, self.totals.counted)
    }
}

fn write_all(findings: &[Finding], out: &mut impl Write) -> io::Result<()> {
    findings.iter().try_for_each(|finding| finding.write_text(out))
}

/// Rounds up, so that every range that was touched shows.
fn bar(count: u64, hottest: u64) -> String {
    let eighths = (u128::from(count) * BAR_CELLS * 8).div_ceil(hottest.max(1).into()) as usize;
    "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
}
