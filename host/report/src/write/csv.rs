//! The report for a spreadsheet.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops;

use hsc_host::Kind;

use super::bulk::{in_pieces, push_address, push_number};
use super::metrics::{csv_cells, csv_headings};
use super::named::place_of;
use super::table::Blank;
use crate::histogram::Ranking;
use crate::names::name_of;
use crate::spans::{Grouping, NamedCount};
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
        let names: String = self.all_spans().map(|it| format!(",{}", it.grouping.noun())).collect();
        let has_bounds = self.shows_bounds() || !self.coarse.is_empty();
        let more = if has_bounds { ",at_most,coarse" } else { "" }.to_owned()
            + &csv_headings(self.metrics())
            + name_heading(&self.facts.names);
        writeln!(
            out,
            "src,dst,address,bytes,count,reads,writes,locks,records{names}{heading}{more}"
        )?;
        let ranges = self.packed.as_ref().map_or(self.ranges.len(), Ranking::len);
        let range = |at| self.packed.as_ref().map_or_else(|| self.ranges[at], |all| all.get(at));
        let is_plain = names.is_empty() && heading.is_empty() && more.is_empty();
        let format = |part: ops::Range<usize>, text: &mut Vec<u8>| {
            for range in part.map(range) {
                self.push_counts(&range, text);
                if !is_plain {
                    let name = self.name_cells(Some((range.address.get(), range.bytes)));
                    text.extend(name.bytes().chain(blank.bytes()));
                    if has_bounds {
                        push_cells(text, [self.at_most(&range), Some(0)]);
                    }
                    self.push_metrics(|| self.usage(&range), text);
                    text.extend(name_cell(&self.facts.names, Some(range.src.into())).bytes());
                }
                text.push(b'\n');
            }
        };
        in_pieces(ranges, format, |text| out.write_all(text))?;
        for coarse in &self.coarse {
            let (src, dst) = (self.source_number(coarse.src), coarse.place.map(|place| place.dst));
            let name = self.name_cells(place_of(coarse));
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
            write!(out, "{count},{reads},{writes},{locks},{records}{name}{blank}")?;
            write!(out, ",{},1", Blank(self.coarse_at_most(coarse)))?;
            self.write_metrics(coarse.usage, &mut out)?;
            writeln!(out, "{}", name_cell(&self.facts.names, Some(src)))?;
        }
        let empty = ",".repeat(more.matches(',').count());
        let unnamed = self.name_cells(None);
        for (name, count) in self.counters.iter().flatten() {
            writeln!(out, ",,,,{count},,,,{unnamed},{}{empty}", text_cell(name))?;
        }
        Ok(())
    }

    /// Writes the sums by symbol, of which there are none without [symbols](Self::with_symbols).
    pub fn write_symbols_csv(&self, out: impl Write) -> io::Result<()> {
        self.write_sums_csv(Grouping::Symbol, out)
    }

    /// Writes the sums by region, of which there are none without [regions](Self::with_regions).
    pub fn write_regions_csv(&self, out: impl Write) -> io::Result<()> {
        self.write_sums_csv(Grouping::Region, out)
    }

    fn write_sums_csv(&self, grouping: Grouping, mut out: impl Write) -> io::Result<()> {
        let (noun, more) = (grouping.noun(), csv_headings(self.metrics()));
        let misses = self.misses_by_name(grouping);
        let cache = if misses.is_some() { ",accesses,miss_rate" } else { "" };
        writeln!(out, "name,{noun}s,count,reads,writes,records,records_per_1000{more}{cache}")?;
        for NamedCount { name, parts, sum } in self.counts_by(grouping).unwrap_or_default() {
            let cached = misses.as_ref().map(|all| all.get(&name));
            let (usage, name) = (sum.usage, text_cell(&name));
            let (count, records) = (usage.count(), usage.records());
            let (reads, writes) = (usage.count_of(Kind::Read), usage.count_of(Kind::Write));
            let load = 1000.0 * records as f64 / count.max(1) as f64;
            write!(out, "{name},{parts},{count},{reads},{writes},{records},{load:.1}")?;
            self.write_metrics(usage, &mut out)?;
            if let Some(counts) = cached {
                let rate = counts.and_then(|it| it.miss_rate());
                write!(out, ",{},{}", Blank(counts.map(|it| it.accesses)), Blank(rate))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }

    /// The region and the symbol, each after a comma, as far as the report has those.
    fn name_cells(&self, place: Option<(u64, u64)>) -> String {
        let names = self.all_spans().map(|spans| self.name_by(spans.grouping, place));
        names.map(|name| format!(",{}", text_cell(&name.unwrap_or_default()))).collect()
    }

    /// Adds the cells that every range has.
    #[inline(always)]
    fn push_counts(&self, range: &Range, text: &mut Vec<u8>) {
        let Range { src, dst, address, bytes, count, reads, writes, locks, records } = *range;
        push_number(text, self.source_number(src));
        push_cells(text, [Some(dst.into()), None]);
        push_address(text, address);
        for number in [bytes, count, reads, writes, locks, records] {
            push_cells(text, [Some(number)]);
        }
    }

    /// Adds the bytes and latencies, if the report has any.
    fn push_metrics(&self, usage: impl FnOnce() -> Usage, text: &mut Vec<u8>) {
        if self.metrics().has_bytes() {
            push_cells(text, csv_cells(self.metrics(), &usage()));
        }
    }

    fn write_metrics(&self, usage: Usage, out: &mut impl Write) -> io::Result<()> {
        let mut text = Vec::new();
        self.push_metrics(|| usage, &mut text);
        out.write_all(&text)
    }
}

/// Adds each cell after a comma. What is not known is blank.
#[inline(always)]
fn push_cells(text: &mut Vec<u8>, cells: impl IntoIterator<Item = Option<u64>>) {
    for cell in cells {
        text.push(b',');
        cell.into_iter().for_each(|number| push_number(text, number));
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
