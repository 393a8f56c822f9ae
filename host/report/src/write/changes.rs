//! A diff, as text and as JSON.

use std::io::{self, Write};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::json::Hex;
use super::table::{Column, write_table};
use super::terminal::{plural, write_notes};
use super::{InOrder, write_line};
use crate::diff::SymbolChange;
use crate::symbols::per_thousand;
use crate::{Change, Diff, RangeChange};

#[derive(Serialize)]
struct DiffJson<'a> {
    exact: bool,
    totals: InOrder<'a, Change>,
    counters: InOrder<'a, Change>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symbols: Option<Vec<SymbolChange>>,
    ranges: Vec<RangeJson>,
    notes: &'a [String],
}

#[derive(Serialize)]
struct RangeJson {
    src: u64,
    dst: u16,
    address: Hex,
    bytes: u64,
    count: Change,
    reads: Change,
    writes: Change,
    records: Change,
}

impl Serialize for Change {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(3))?;
        map.serialize_entry("before", &self.before)?;
        map.serialize_entry("after", &self.after)?;
        map.serialize_entry("change", &self.difference())?;
        map.end()
    }
}

impl Diff<'_> {
    /// Writes the whole diff as one line of JSON.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        let bytes = self.before.plan.granularity().0;
        let range = |&RangeChange { src, dst, address, count, reads, writes, records }| RangeJson {
            src,
            dst,
            address: Hex(address),
            bytes,
            count,
            reads,
            writes,
            records,
        };
        let totals = self.named_totals();
        let json = DiffJson {
            exact: self.is_exact(),
            totals: InOrder(&totals),
            counters: InOrder(&self.counters),
            symbols: self.symbol_changes(),
            ranges: self.ranges.iter().map(range).collect(),
            notes: &self.notes,
        };
        write_line(out, &json)
    }

    /// Writes the totals, any counters, and the `top` ranges that changed most.
    pub fn write_text(&self, top: usize, mut out: impl Write) -> io::Result<()> {
        let verdict = if self.is_exact() { "exact" } else { "NOT exact" };
        writeln!(out, "{} changed ({verdict})", plural(self.ranges.len() as u64, "range"))?;
        write_notes(&self.notes, &mut out)?;
        write_named_changes("total", &self.named_totals(), &mut out)?;
        write_named_changes("counter", &self.counters, &mut out)?;
        write_symbol_changes(&self.symbol_changes().unwrap_or_default(), top, &mut out)?;

        let (shown, rest) = self.ranges.split_at(top.min(self.ranges.len()));
        if !shown.is_empty() {
            let columns = [
                Column::number("address", |range: &RangeChange| range.address),
                Column::number("src", |range: &RangeChange| range.src),
                Column::number("dst", |range: &RangeChange| range.dst),
                Column::number("count", |range: &RangeChange| both(range.count)),
                Column::number("change", |range: &RangeChange| signed(range.count)),
                Column::number("records", |range: &RangeChange| both(range.records)),
                Column::number("change", |range: &RangeChange| signed(range.records)),
            ];
            writeln!(out)?;
            write_table(&mut out, &columns, shown.iter())?;
        }
        if !rest.is_empty() {
            writeln!(out, "and {}", plural(rest.len() as u64, "more range"))?;
        }
        Ok(())
    }

    fn named_totals(&self) -> [(String, Change); 5] {
        self.totals().map(|(name, change)| (name.to_owned(), change))
    }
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

fn write_symbol_changes(rows: &[SymbolChange], top: usize, out: &mut impl Write) -> io::Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    let rates = |&SymbolChange { count, records, .. }: &SymbolChange| {
        let before = per_thousand(records.before, count.before);
        format!("{before} -> {}", per_thousand(records.after, count.after))
    };
    let columns = [
        Column::number("count", |row: &SymbolChange| both(row.count)),
        Column::number("records", |row: &SymbolChange| both(row.records)),
        Column::number("per 1000", rates),
        Column::text("symbol", |row: &SymbolChange| row.name.clone()),
    ];
    writeln!(out)?;
    write_table(out, &columns, rows.iter().take(top))?;
    match rows.len().saturating_sub(top) {
        0 => Ok(()),
        hidden => writeln!(out, "and {}", plural(hidden as u64, "more row")),
    }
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
