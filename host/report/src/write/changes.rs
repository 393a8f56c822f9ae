//! A diff for a terminal.

use std::io::{self, Write};

use hsc_regmap::Metrics;

use super::metrics::{self, or_unknown};
use super::misses::miss_rate;
use super::notes::write_notes;
use super::table::{Column, plural, write_table};
use crate::diff::{Sides, changes};
use crate::spans::Grouping;
use crate::{Change, Diff, RangeChange, Report};

impl Diff<'_> {
    /// Writes the totals, any counters, and the `top` sources and ranges that changed most.
    pub fn write_text(&self, top: usize, mut out: impl Write) -> io::Result<()> {
        let verdict = if self.is_exact() { "exact" } else { "NOT exact" };
        writeln!(out, "{} changed ({verdict})", plural(self.ranges.len() as u64, "range"))?;
        write_notes(&self.notes, &mut out)?;
        let has_coarse = self.reports().iter().any(|report| !report.coarse.is_empty());
        write_named_changes("total", &self.named_totals(has_coarse), &mut out)?;
        write_named_changes("counter", &self.counters, &mut out)?;
        let is_exact = self.reports().into_iter().all(Report::has_exact_ranges);
        if self.metrics().has_bytes() || self.has_names() || !is_exact {
            self.write_sources(top, &mut out)?;
        }
        Grouping::ALL.into_iter().try_for_each(|it| self.write_names(it, top, &mut out))?;

        let mut columns = vec![
            Column::number("address", |range: &RangeChange| range.address),
            Column::source(self.has_names(), |range: &RangeChange| self.label(range.src)),
            Column::number("dst", |range: &RangeChange| range.dst),
            Column::number("count", |range: &RangeChange| both(range.count)),
            Column::number("change", |range: &RangeChange| signed(range.count)),
        ];
        if self.reports().into_iter().any(Report::shows_bounds) {
            columns
                .push(Column::number("at most", |range| or_unknown(self.at_most(range).map(both))));
        }
        columns.push(Column::number("records", |range: &RangeChange| both(range.records)));
        columns.push(Column::number("change", |range: &RangeChange| signed(range.records)));
        columns.extend(self.metric_columns(2, |range| self.usage(range)));
        write_first(&columns, (&self.ranges, top), "more range", &mut out)
    }

    pub(super) fn named_totals(&self, with_resolved: bool) -> Vec<(String, Change)> {
        let resolved = ("resolved", Change::from_sides(self.reports().map(Report::resolved)));
        let totals = self.totals().into_iter().chain(with_resolved.then_some(resolved));
        totals.map(|(name, change)| (name.to_owned(), change)).collect()
    }

    /// What both reports know.
    fn metrics(&self) -> Metrics {
        self.before.metrics().min(self.after.metrics())
    }

    /// At most so many of the bytes, the mean latency and the longest.
    fn metric_columns<'a, Row>(
        &self,
        most: usize,
        sides: impl Fn(&Row) -> Sides + Copy + 'a,
    ) -> impl Iterator<Item = Column<'a, Row>> {
        metrics::figures(self.metrics()).iter().take(most).map(move |&(heading, cell)| {
            Column::number(heading, move |row| sides(row).each_ref().map(cell).join(" -> "))
        })
    }

    fn write_sources(&self, top: usize, out: &mut impl Write) -> io::Result<()> {
        type Row = (u64, Sides);
        let mut columns = vec![
            Column::source(self.has_names(), |(src, _): &Row| self.label(*src)),
            Column::number("count", |(_, sides): &Row| both(changes(sides)[0])),
            Column::number("change", |(_, sides): &Row| signed(changes(sides)[0])),
        ];
        columns.extend(self.metric_columns(3, |(_, sides): &Row| *sides));
        write_first(&columns, (&self.sources(), top), "more source", out)
    }

    fn write_names(&self, grouping: Grouping, top: usize, out: &mut impl Write) -> io::Result<()> {
        type Row = (String, Sides);
        let mut columns = vec![
            Column::number("count", |(_, sides): &Row| both(changes(sides)[0])),
            Column::number("change", |(_, sides): &Row| signed(changes(sides)[0])),
        ];
        columns.extend(self.metric_columns(2, |(_, sides): &Row| *sides));
        if let [Some(before), Some(after)] = self.reports().map(|it| it.misses_by_name(grouping)) {
            columns.push(Column::number("miss rate", move |(name, _): &Row| {
                [&before, &after].map(|side| or_unknown(side.get(name).map(miss_rate))).join(" -> ")
            }));
        }
        columns.push(Column::text(grouping.noun(), |(name, _): &Row| name.clone()));
        write_first(
            &columns,
            (&self.changes_by(grouping).unwrap_or_default(), top),
            "more row",
            out,
        )
    }
}

/// Writes a blank line, a table of the first rows, and the number of the others.
fn write_first<Row>(
    columns: &[Column<Row>],
    (rows, top): (&[Row], usize),
    others: &str,
    out: &mut impl Write,
) -> io::Result<()> {
    let (shown, rest) = rows.split_at(top.min(rows.len()));
    if !shown.is_empty() {
        writeln!(out)?;
        write_table(out, columns, shown.iter())?;
    }
    if !rest.is_empty() {
        writeln!(out, "and {}", plural(rest.len() as u64, others))?;
    }
    Ok(())
}

/// Writes a blank line and a table, unless there are no rows.
fn write_named_changes(
    heading: &'static str,
    rows: &[(String, Change)],
    out: &mut impl Write,
) -> io::Result<()> {
    type Row = (String, Change);
    if rows.is_empty() {
        return Ok(());
    }
    let columns = [
        Column::text(heading, |(name, _): &Row| name.clone()),
        Column::number("before", |(_, change): &Row| change.before),
        Column::number("after", |(_, change): &Row| change.after),
        Column::number("change", |(_, change): &Row| signed(*change)),
        Column::number("", |(_, change): &Row| match (change.before, change.difference()) {
            (0, _) | (_, 0) => String::new(),
            (before, difference) => format!("{:+.1}%", 100.0 * difference as f64 / before as f64),
        }),
    ];
    writeln!(out)?;
    write_table(out, &columns, rows.iter())
}

fn both(change: Change) -> String {
    format!("{} -> {}", change.before, change.after)
}

fn signed(change: Change) -> String {
    match change.difference() {
        0 => "0".to_owned(),
        difference => format!("{difference:+}"),
    }
}
