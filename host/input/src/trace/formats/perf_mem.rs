//! The samples that `perf mem -D report` printed.

use std::sync::Arc;

use hsc_host::{Batch, text};

use super::perf::{kind, push};
use crate::trace::context::{Context, Remark};
use crate::trace::error::TraceFault;
use crate::trace::options::Format;
use crate::trace::parser::{LineParser, Parsed, Syntax};
use crate::trace::words::{contains, is_any};

/// `PERF_MEM_OP_LOAD` and `PERF_MEM_OP_STORE` of Linux's `perf_event.h`.
const LOAD: u64 = 1 << 1;
const STORE: u64 = 1 << 2;

pub const PERF_MEM: Syntax = Syntax {
    fits: |line, _| PerfMem::new([].into_iter()).read(line).is_some(),
    is_header: PerfMem::is_header,
    ends_in_symbol: true,
    ..Syntax::new("perf-mem", "71,71,0x401136,0x404020,0,0x42,ls:main", |opening, _| {
        let parser = PerfMem::new(opening.lines());
        let mut titles = opening.0.iter().take_while(|(line, _)| parser.read(line).is_none());
        let header = titles.find(|(line, _)| PerfMem::is_header(line));
        Ok((Arc::new(parser), header.map_or(0, |&(_, number)| number)))
    })
};

struct PerfMem {
    /// The columns between ADDR and DSRC. Physical addresses and page sizes add some.
    between: usize,
}

impl PerfMem {
    fn new<'a>(mut opening: impl Iterator<Item = &'a [u8]>) -> Self {
        let between = |header: &[u8]| {
            let names = header.split(|byte| b",;\t".contains(byte));
            names.skip(4).position(|name| contains(name, "dsrc"))
        };
        Self { between: opening.find(|line| Self::is_header(line)).and_then(between).unwrap_or(1) }
    }

    fn is_header(line: &[u8]) -> bool {
        let mut names = cells(line).filter(|&name| name != b"#");
        ["pid", "tid", "ip", "addr"]
            .iter()
            .all(|&known| names.next().is_some_and(|name| is_any(name, &[known])))
            && contains(line, "dsrc")
    }

    /// The thread, the address and the data source.
    fn read<'a>(&self, line: &'a [u8]) -> Option<(u64, &'a [u8], u64)> {
        let is_hex = |cell: &&[u8]| matches!(cell, [b'0', b'x' | b'X', ..]);
        let mut cells = cells(line);
        text::number(cells.next()?)?;
        let thread = text::number(cells.next()?)?;
        cells.next().filter(is_hex)?;
        let address = cells.next().filter(is_hex)?;
        let source = text::hex(cells.nth(self.between).filter(is_hex)?)?;
        // The symbol shows that the data source is whole.
        cells.next().map(|_| (thread, address, source))
    }
}

impl LineParser for PerfMem {
    fn parse(&self, line: &[u8], context: &mut Context, batch: &mut Batch) -> Parsed {
        let Some((thread, mut digits, source)) = self.read(line) else {
            return if Self::is_header(line) || cells(line).next().is_none() {
                Ok(())
            } else {
                Err(TraceFault::line(Format::PerfMem, line))
            };
        };
        // perf's format string has `0x016%` for `0x%016`. No other address starts with a zero,
        // unless it is padded to 16 digits.
        if let [b'0', _, b'0', b'1', b'6', rest @ ..] = digits
            && !matches!(rest.len(), 0 | 13)
        {
            context.remark(Remark::StrayDigits, |line| {
                format!(
                    "The stray 016 that perf printed before the address on line {line} was dropped."
                )
            });
            digits = rest;
        }
        let address =
            text::hex(digits).ok_or_else(|| TraceFault::Address(text::excerpt(digits)))?;
        push(Some(thread), address, kind(source & LOAD != 0, source & STORE != 0), context, batch)
    }

    /// `#REF!` is a spreadsheet's broken cell.
    fn is_comment(&self, line: &[u8]) -> bool {
        matches!(line, [b'#'] | [b'#', b' ' | b'#', ..])
    }
}

fn cells(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|byte| b" \t\r,;|\"".contains(byte)).filter(|cell| !cell.is_empty())
}
