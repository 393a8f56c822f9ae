//! The report for a spreadsheet.

use std::io::{self, Write};

use crate::symbols::{SymbolCount, per_thousand};
use crate::{Range, Report};

impl Report {
    /// Writes one table: every range, or every record if they were kept.
    ///
    /// Static counters follow as rows of their own, named in a last column `counter`.
    pub fn write_csv(&self, mut out: impl Write) -> io::Result<()> {
        if self.records.is_some() {
            return self.write_records_csv(out);
        }
        let (heading, blank) = if self.counters.is_some() { (",counter", ",") } else { ("", "") };
        let (symbol, unnamed) = if self.symbols.is_some() { (",symbol", ",") } else { ("", "") };
        writeln!(out, "src,dst,address,bytes,count,reads,writes,locks,records{symbol}{heading}")?;
        for range in &self.ranges {
            let Range { src, dst, address, bytes, count, reads, writes, locks, records } = *range;
            let name = text_cell(&self.symbol_of(range).unwrap_or_default());
            write!(out, "{},{dst},{address},{bytes},", self.source_number(src))?;
            writeln!(out, "{count},{reads},{writes},{locks},{records}{unnamed}{name}{blank}")?;
        }
        for (name, count) in self.counters.iter().flatten() {
            writeln!(out, ",,,,{count},,,,{unnamed},{}", text_cell(name))?;
        }
        Ok(())
    }

    /// Writes the sums by symbol, of which there are none without [symbols](Self::with_symbols).
    pub fn write_symbols_csv(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "name,symbols,count,reads,writes,records,records_per_1000")?;
        for row in self.symbol_counts().unwrap_or_default() {
            let SymbolCount { name, symbols, count, reads, writes, records } = row;
            let (name, rate) = (text_cell(&name), per_thousand(records, count));
            writeln!(out, "{name},{symbols},{count},{reads},{writes},{records},{rate}")?;
        }
        Ok(())
    }

    fn write_records_csv(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "src,dst,address,count,kind,reason,counter")?;
        for record in self.records.iter().flatten() {
            let (count, reason) = (record.count(), record.reason().name());
            if let Some(range) = record.as_dynamic() {
                let (src, address) = (self.source_number(range.src), range.base.to_bytes());
                let (dst, kind) = (range.dst, range.kind.name());
                writeln!(out, "{src},{dst},{address},{count},{kind},{reason},")?;
            } else if let Some(record) = record.as_static() {
                writeln!(out, ",,,{count},,{reason},{}", record.counter)?;
            }
        }
        Ok(())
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
