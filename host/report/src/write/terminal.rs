//! The report for a terminal.

use std::io::{self, Write};

use hsc_host::text::printable;
use hsc_host::{DynamicRecord, Record, TypeMask};

use super::table::{Column, write_table};
use crate::report::source_number;
use crate::{Range, Report};

const BAR_CELLS: u128 = 16;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

impl Report {
    /// Writes the counting law's line, the `top` hottest ranges, and any counters and records.
    pub fn write_text(&self, top: usize, mut out: impl Write) -> io::Result<()> {
        let verdict = if self.is_exact() { "exact" } else { "NOT exact" };
        writeln!(out, "{} ({verdict})", self.totals)?;
        writeln!(out, "{}", self.summary())?;
        write_notes(&self.facts.notes, &mut out)?;

        let (shown, rest) = self.ranges.split_at(top.min(self.ranges.len()));
        if !shown.is_empty() {
            writeln!(out)?;
            write_table(&mut out, &self.columns(), shown.iter())?;
        }
        if !rest.is_empty() {
            let share = self.share(rest.iter().map(|range| range.count).sum());
            let more = plural(rest.len() as u64, "more range");
            writeln!(out, "and {more} with {share} of the count")?;
        }
        if let Some(warning) = self.skew().filter(|_| !self.ranges.is_empty()) {
            writeln!(out, "{warning}")?;
        }
        self.write_findings(top, &mut out)?;
        if let Some(counters) = &self.counters {
            let columns = [
                Column::text("counter", |(name, _): &(String, u64)| name.clone()),
                Column::number("count", |&(_, count): &(String, u64)| count),
            ];
            writeln!(out)?;
            write_table(&mut out, &columns, counters.iter())?;
        }
        if let Some(records) = &self.records {
            writeln!(out)?;
            write_records(records, &self.facts.threads, out)?;
        }
        Ok(())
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
            Column::number("src", |range: &Range| self.source_number(range.src)),
            Column::number("dst", |range: &Range| range.dst),
            Column::number("count", |range: &Range| range.count),
        ];
        if self.plan.settings().split {
            columns.push(Column::number("reads", |range: &Range| range.reads));
            columns.push(Column::number("writes", |range: &Range| range.writes));
        }
        if self.ranges.iter().any(|range| range.locks > 0) {
            columns.push(Column::number("locks", |range: &Range| range.locks));
        }
        let hottest = self.ranges.first().map_or(0, |range| range.count);
        columns.push(Column::number("share", |range: &Range| self.share(range.count)));
        columns.push(Column::text("", move |range: &Range| bar(range.count, hottest)));
        if self.symbols.is_some() {
            columns.push(Column::text("symbol", |range| self.symbol_of(range).unwrap_or_default()));
        }
        columns
    }

    pub(super) fn share(&self, count: u64) -> String {
        format!("{:.1}%", 100.0 * count as f64 / self.totals.counted.max(1) as f64)
    }
}

/// Writes records as a table, in their order.
pub fn write_records_text(records: &[Record], out: impl Write) -> io::Result<()> {
    write_records(records, &[], out)
}

pub fn write_notes(notes: &[String], out: &mut impl Write) -> io::Result<()> {
    notes.iter().try_for_each(|note| writeln!(out, "note: {}", printable(note)))
}

fn write_records(records: &[Record], threads: &[u64], mut out: impl Write) -> io::Result<()> {
    let has_static = records.iter().any(|record| record.as_static().is_some());
    let has_dynamic = !has_static || records.iter().any(|record| record.as_dynamic().is_some());
    let of_range = |cell: fn(&DynamicRecord, &[u64]) -> String| {
        move |record: &Record| record.as_dynamic().map(|it| cell(it, threads)).unwrap_or_default()
    };
    let counter = |record: &Record| {
        record.as_static().map(|record| record.counter.to_string()).unwrap_or_default()
    };
    let address = of_range(|it, _| it.base.to_bytes().to_string());
    let source = of_range(|it, threads| source_number(threads, it.src).to_string());
    let columns = [
        has_dynamic.then(|| Column::number("address", address)),
        has_dynamic.then(|| Column::number("src", source)),
        has_dynamic.then(|| Column::number("dst", of_range(|it, _| it.dst.to_string()))),
        has_static.then(|| Column::number("counter", counter)),
        Some(Column::number("count", Record::count)),
        has_dynamic.then(|| Column::text("kind", of_range(|it, _| it.kind.name().to_owned()))),
        Some(Column::text("reason", |record: &Record| record.reason().name())),
    ];
    write_table(&mut out, &Vec::from_iter(columns.into_iter().flatten()), records.iter())
}

/// Rounds up, so that every range that was touched shows.
fn bar(count: u64, hottest: u64) -> String {
    let eighths = (u128::from(count) * BAR_CELLS * 8).div_ceil(hottest.max(1).into()) as usize;
    "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
}

pub fn plural(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
