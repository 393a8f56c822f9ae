//! The report for a terminal.

use std::io::{self, Write};

use hsc_host::{DynamicRecord, Record, TypeMask};

use super::table::{Column, write_table};
use crate::{Range, Report};

const BAR_CELLS: u64 = 16;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

impl Report {
    /// Writes the counting law's line, the `top` hottest ranges, and the records if they were kept.
    pub fn write_text(&self, top: usize, mut out: impl Write) -> io::Result<()> {
        let verdict = if self.totals.is_exact() { "exact" } else { "NOT exact" };
        writeln!(out, "{} ({verdict})", self.totals)?;
        self.write_summary(&mut out)?;

        let (shown, rest) = self.ranges.split_at(top.min(self.ranges.len()));
        if !shown.is_empty() {
            writeln!(out)?;
            write_table(&mut out, &self.columns(), shown.iter())?;
        }
        if !rest.is_empty() {
            let share = self.share(rest.iter().map(|range| range.count).sum());
            writeln!(
                out,
                "and {} with {share} of the count",
                plural(rest.len() as u64, "more range")
            )?;
        }
        if let Some(records) = &self.records {
            writeln!(out)?;
            write_records_text(records, out)?;
        }
        Ok(())
    }

    fn write_summary(&self, out: &mut impl Write) -> io::Result<()> {
        let settings = self.plan.settings();
        write!(
            out,
            "{} of {}, from {} of profile {}",
            plural(self.ranges.len() as u64, &format!("{} range", settings.window.name())),
            self.plan.granularity(),
            plural(self.record_count, "record"),
            self.profile,
        )?;
        match settings.init.types() {
            TypeMask::ALL => writeln!(out),
            types => writeln!(out, ", type {types}"),
        }
    }

    fn columns(&self) -> Vec<Column<'_, Range>> {
        let mut columns = vec![
            Column::number("address", |range: &Range| range.address),
            Column::number("src", |range: &Range| range.src),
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
        columns
    }

    fn share(&self, count: u64) -> String {
        format!("{:.1}%", 100.0 * count as f64 / self.totals.counted.max(1) as f64)
    }
}

/// Writes records as a table, in their order.
pub fn write_records_text(records: &[Record], mut out: impl Write) -> io::Result<()> {
    let columns = [
        Column::number("address", |record: &DynamicRecord| record.base.to_bytes()),
        Column::number("src", |record: &DynamicRecord| record.src),
        Column::number("dst", |record: &DynamicRecord| record.dst),
        Column::number("count", |record: &DynamicRecord| record.count),
        Column::text("kind", |record: &DynamicRecord| record.kind.name()),
        Column::text("reason", |record: &DynamicRecord| record.reason.name()),
    ];
    write_table(&mut out, &columns, records.iter().filter_map(Record::as_dynamic))
}

/// Rounds up, so that every range that was touched shows.
fn bar(count: u64, hottest: u64) -> String {
    let eighths = (count * BAR_CELLS * 8).div_ceil(hottest.max(1)) as usize;
    "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
}

fn plural(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
