//! The report for a spreadsheet.

use std::collections::BTreeMap;
use std::io::{self, Write};

use hsc_host::Kind;

use super::metrics::{csv_cells, csv_headings};
use super::table::Blank;
use crate::names::name_of;
use crate::symbols::{SymbolCount, per_thousand};
use crate::{Range, Report, Usage};

impl Report {
    /// Writes one table: every range and coarse count, or every record if they were kept.
    ///
    /// Static counters follow as rows of their own, named in a column `counter`. Bounds, bytes,
    /// latencies and sources' names are in columns after all others, where the report has them.
    pub fn write_csv(&self, mut out: impl Write) -> io::Result<()> {
        if let Some(records) = self.kept_records() {
            return records.write_csv(out);
        }
        let (heading, blank) = if self.counters.is_some() { (",counter", ",") } else { ("", "") };
        let (symbol, unnamed) = if self.symbols.is_some() { (",symbol", ",") } else { ("", "") };
        let has_bounds = self.shows_bounds() || !self.coarse.is_empty();
        let more = if has_bounds { ",at_most,coarse" } else { "" }.to_owned()
            + &csv_headings(self.metrics())
            + name_heading(&self.facts.names);
        writeln!(
            out,
            "src,dst,address,bytes,count,reads,writes,locks,records{symbol}{heading}{more}"
        )?;
        for range in &self.ranges {
            let Range { src, dst, address, bytes, count, reads, writes, locks, records } = *range;
            let name = text_cell(&self.symbol_of(range).unwrap_or_default());
            write!(out, "{},{dst},{address},{bytes},", self.source_number(src))?;
            write!(out, "{count},{reads},{writes},{locks},{records}{unnamed}{name}{blank}")?;
            if has_bounds {
                write!(out, ",{},0", Blank(self.at_most(range)))?;
            }
            self.write_metrics(|| self.usage(range), &mut out)?;
            writeln!(out, "{}", name_cell(&self.facts.names, Some(src.into())))?;
        }
        for coarse in &self.coarse {
            let (src, dst) = (self.source_number(coarse.src), coarse.place.map(|place| place.dst));
            let name = text_cell(&self.symbol_of_coarse(coarse).unwrap_or_default());
            let [reads, writes, locks] =
                [Kind::Read, Kind::Write, Kind::Lock].map(|it| coarse.usage.count_of(it));
            let (count, records) = (coarse.usage.count(), coarse.usage.records());
            write!(
                out,
                "{src},{},{},{},",
                Blank(dst),
                Blank(coarse.address()),
                Blank(coarse.bytes())
            )?;
            write!(out, "{count},{reads},{writes},{locks},{records}{unnamed}{name}{blank}")?;
            write!(out, ",{},1", Blank(self.coarse_at_most(coarse)))?;
            self.write_metrics(|| coarse.usage, &mut out)?;
            writeln!(out, "{}", name_cell(&self.facts.names, Some(src)))?;
        }
        let empty = ",".repeat(more.matches(',').count());
        for (name, count) in self.counters.iter().flatten() {
            writeln!(out, ",,,,{count},,,,{unnamed},{}{empty}", text_cell(name))?;
        }
        Ok(())
    }

    /// Writes the sums by symbol, of which there are none without [symbols](Self::with_symbols).
    pub fn write_symbols_csv(&self, mut out: impl Write) -> io::Result<()> {
        let more = csv_headings(self.metrics());
        writeln!(out, "name,symbols,count,reads,writes,records,records_per_1000{more}")?;
        for SymbolCount { name, symbols, usage } in self.symbol_counts().unwrap_or_default() {
            let (count, records) = (usage.count(), usage.records());
            let (reads, writes) = (usage.count_of(Kind::Read), usage.count_of(Kind::Write));
            let (name, rate) = (text_cell(&name), per_thousand(records, count));
            write!(out, "{name},{symbols},{count},{reads},{writes},{records},{rate}")?;
            self.write_metrics(|| usage, &mut out)?;
            writeln!(out)?;
        }
        Ok(())
    }

    /// Writes the bytes and latencies, if the report has any.
    fn write_metrics(&self, usage: impl FnOnce() -> Usage, out: &mut impl Write) -> io::Result<()> {
        if self.metrics().has_bytes() {
            csv_cells(self.metrics(), &usage())
                .try_for_each(|cell| write!(out, ",{}", Blank(cell)))?;
        }
        Ok(())
    }
}

/// The last heading after its comma, if there are names.
pub(super) fn name_heading(names: &BTreeMap<u16, String>) -> &'static str {
    if names.is_empty() { "" } else { ",src_name" }
}

/// The cell under [`name_heading`].
pub(super) fn name_cell(names: &BTreeMap<u16, String>, src: Option<u64>) -> String {
    match names.is_empty() {
        true => String::new(),
        false => format!(",{}", text_cell(src.and_then(|src| name_of(names, src)).unwrap_or(""))),
    }
}

/// A cell that a spreadsheet shows as text, whatever a user's file put in it.
fn text_cell(text: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '.');
    if text.chars().all(is_plain) {
        return text.into();
    }
    // A spreadsheet that splits at semicolons starts a cell after each, quoted or not.
    let defuse = |part: &str| match part.trim_start_matches([' ', '"']).chars().next() {
        Some('=' | '+' | '-' | '@') => format!("'{part}"),
        _ => part.to_owned(),
    };
    let parts: Vec<String> = hsc_host::text::printable(text).split(';').map(defuse).collect();
    format!("\"{}\"", parts.join(";").replace('"', "\"\""))
}
