//! The ring's records, as a table, as JSON and as CSV.

use std::collections::BTreeMap;
use std::io::{self, Write};

use hsc_host::{Kind, MapRecord, Place, Reason, Record, StatIndex, Tally};
use hsc_regmap::Metrics;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::csv::{name_cell, name_heading};
use super::json::{Hex, write_line};
use super::metrics::{self, MetricsJson};
use super::table::{Blank, Column, write_table};
use crate::names::label;
use crate::report::source_number;
use crate::{Report, Usage};

/// Records in ring order; FRL_map's come after the others.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Records<'a> {
    pub plain: &'a [Record],
    pub map: &'a [MapRecord],
    /// The thread of each source id.
    pub threads: &'a [u64],
    pub names: &'a BTreeMap<u16, String>,
}

/// A record of any counter.
#[derive(Clone, Copy)]
struct Row {
    /// The source as it is shown, and the kind.
    who: Option<(u64, Kind)>,
    /// Only FRL_map's has a size.
    place: Option<Place>,
    counter: Option<StatIndex>,
    tally: Tally,
    reason: Reason,
    is_map: bool,
}

impl Row {
    fn address(&self) -> Option<Hex> {
        self.place.map(|place| Hex(place.base.to_bytes()))
    }

    fn bytes(&self) -> Option<u64> {
        1u64.checked_shl(self.place.filter(|_| self.is_map)?.bytes_log2.into())
    }

    fn usage(&self) -> Usage {
        let mut usage = Usage::default();
        usage.add_record(self.who.map_or(Kind::Unknown, |(_, kind)| kind), &self.tally);
        usage
    }
}

impl<'a> Records<'a> {
    /// Of sources that are known only by their ids.
    pub fn new(plain: &'a [Record], map: &'a [MapRecord]) -> Self {
        static NO_NAMES: BTreeMap<u16, String> = BTreeMap::new();
        Self { plain, map, threads: &[], names: &NO_NAMES }
    }

    fn rows(self) -> impl Iterator<Item = Row> + Clone {
        let plain = self.plain.iter().map(move |record| Row {
            who: record.as_dynamic().map(|it| (source_number(self.threads, it.src), it.kind)),
            place: record.as_dynamic().map(|it| Place::new(it.dst, it.base, 0)),
            counter: record.as_static().map(|it| it.counter),
            tally: Tally::new(record.count().into(), None, None),
            reason: record.reason(),
            is_map: false,
        });
        plain.chain(self.map.iter().map(
            move |&MapRecord { src, kind, place, tally, reason, .. }| {
                let who = Some((source_number(self.threads, src), kind));
                Row { who, place, counter: None, tally, reason, is_map: true }
            },
        ))
    }

    fn metrics(self) -> Metrics {
        self.map.iter().map(|record| record.tally.metrics()).max().unwrap_or_default()
    }

    pub fn write_text(self, mut out: impl Write) -> io::Result<()> {
        let has_static = self.rows().any(|row| row.counter.is_some());
        let has_ranges = !has_static || self.rows().any(|row| row.who.is_some());
        let address = |row: &Row| match row.address() {
            None if row.is_map => "anywhere".to_owned(),
            address => blank_or(address.map(|it| it.0)),
        };
        let source = |row: &Row| blank_or(row.who.map(|(src, _)| label(self.names, src)));
        let size = |row: &Row| blank_or(row.bytes().map(metrics::rounded_size));
        let figures = metrics::figures(self.metrics()).iter().map(|&(heading, cell)| {
            Column::number(heading, move |row: &Row| {
                blank_or(row.is_map.then(|| cell(&row.usage())))
            })
        });
        let columns = [
            has_ranges.then(|| Column::number("address", address)),
            (!self.map.is_empty()).then(|| Column::number("size", size)),
            has_ranges.then(|| Column::source(!self.names.is_empty(), source)),
            has_ranges
                .then(|| Column::number("dst", |row: &Row| blank_or(row.place.map(|it| it.dst)))),
            has_static.then(|| Column::number("counter", |row: &Row| blank_or(row.counter))),
            Some(Column::number("count", |row: &Row| row.tally.count)),
            has_ranges
                .then(|| Column::text("kind", |row: &Row| row.who.map_or("", |it| it.1.name()))),
            Some(Column::text("reason", |row: &Row| row.reason.name())),
        ];
        write_table(
            &mut out,
            &Vec::from_iter(columns.into_iter().flatten().chain(figures)),
            self.rows(),
        )
    }

    pub fn write_json(self, out: impl Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct Dump<'a> {
            records: Records<'a>,
        }
        write_line(out, &Dump { records: self })
    }

    pub(super) fn write_csv(self, mut out: impl Write) -> io::Result<()> {
        let (has_map, known) = (!self.map.is_empty(), self.metrics());
        let (size, more) = (if has_map { ",bytes" } else { "" }, metrics::csv_headings(known));
        writeln!(
            out,
            "src,dst,address,count,kind,reason,counter{size}{more}{}",
            name_heading(self.names)
        )?;
        for row in self.rows() {
            let (src, kind) = row.who.map(|(src, kind)| (src, kind.name())).unzip();
            let (dst, address) = row.place.map(|it| (it.dst, it.base.to_bytes())).unzip();
            write!(out, "{},{},{},{}", Blank(src), Blank(dst), Blank(address), row.tally.count)?;
            write!(out, ",{},{},{}", Blank(kind), row.reason.name(), Blank(row.counter))?;
            if has_map {
                let mut cells =
                    [row.bytes()].into_iter().chain(metrics::csv_cells(known, &row.usage()));
                cells.try_for_each(|cell| write!(out, ",{}", Blank(cell)))?;
            }
            writeln!(out, "{}", name_cell(self.names, src))?;
        }
        Ok(())
    }
}

fn blank_or(value: Option<impl std::fmt::Display>) -> String {
    Blank(value).to_string()
}

impl Serialize for Records<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct RowJson {
            #[serde(flatten)]
            row: Row,
            #[serde(flatten)]
            metrics: Option<MetricsJson<u64>>,
        }
        let metrics = |row: &Row| row.is_map.then(|| MetricsJson::from(&row.usage()));
        serializer.collect_seq(self.rows().map(|row| RowJson { row, metrics: metrics(&row) }))
    }
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        if let Some((src, _)) = self.who {
            map.serialize_entry("src", &src)?;
            map.serialize_entry("dst", &self.place.map(|place| place.dst))?;
            map.serialize_entry("address", &self.address())?;
        }
        if self.is_map {
            map.serialize_entry("bytes", &self.bytes())?;
        }
        if let Some(counter) = self.counter {
            map.serialize_entry("counter", &counter.get())?;
        }
        map.serialize_entry("count", &self.tally.count)?;
        if let Some((_, kind)) = self.who {
            map.serialize_entry("kind", kind.name())?;
        }
        map.serialize_entry("reason", self.reason.name())?;
        map.end()
    }
}

impl Report {
    pub(super) fn kept_records(&self) -> Option<Records<'_>> {
        Some(Records {
            plain: self.records.as_ref()?,
            map: &self.map_records,
            threads: &self.facts.threads,
            names: &self.facts.names,
        })
    }
}

/// Writes records as a table, in their order.
pub fn write_records_text(records: &[Record], out: impl Write) -> io::Result<()> {
    Records::new(records, &[]).write_text(out)
}

/// Writes one line of JSON, whose `records` are as in a report.
pub fn write_records_json(records: &[Record], out: impl Write) -> io::Result<()> {
    Records::new(records, &[]).write_json(out)
}
