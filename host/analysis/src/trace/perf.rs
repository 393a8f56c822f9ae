//! Samples that Linux's perf printed: `perf script` and `perf mem -D report`.

use hsc_host::{Batch, TransactionType, text};

use super::context::Remark;
use super::words::{contains, fixed_point, is_any, words};
use super::{Context, Format, LineParser, TraceFault};

/// `PERF_MEM_OP_LOAD` and `PERF_MEM_OP_STORE` of Linux's `perf_event.h`.
const LOAD: u64 = 1 << 1;
const STORE: u64 = 1 << 2;

pub(super) struct PerfScript {
    /// Whether the user vouches that a lone number is the address.
    pub chosen: bool,
}

/// What stands up to the event's name.
pub(super) struct Heading<'a> {
    thread: Option<u64>,
    pub nanoseconds: Option<u64>,
    event: &'a [u8],
}

impl PerfScript {
    /// Reads `[comm] [pid/]tid [[cpu]] [time:] [period] event:`, and gives the words after it.
    pub fn read(line: &[u8]) -> Option<(Heading<'_>, impl Iterator<Item = &[u8]>)> {
        let mut words = words(line);
        let (mut thread, mut nanoseconds, mut past_thread) = (None, None, false);
        loop {
            match words.next()? {
                [time @ .., b':'] if time.first().is_some_and(u8::is_ascii_digit) => {
                    nanoseconds = Some(fixed_point(time, 9).filter(|_| time.contains(&b'.'))?);
                    past_thread = true;
                }
                [event @ .., b':'] => return Some((Heading { thread, nanoseconds, event }, words)),
                [b'[', .., b']'] => past_thread = thread.is_some(),
                _ if past_thread => {}
                ids => thread = ids.rsplit(|&byte| byte == b'/').next().and_then(text::number),
            }
        }
    }

    pub fn recognises(line: &[u8]) -> bool {
        Self::read(line).is_some_and(|(heading, mut rest)| {
            heading.nanoseconds.is_some() || rest.next().is_some_and(is_pointer)
        })
    }
}

/// Whether a word is an address in hex, and not a symbol such as `add`.
fn is_pointer(word: &[u8]) -> bool {
    word.len() > 3 && word.iter().any(u8::is_ascii_digit) && text::hex(word).is_some()
}

impl LineParser for PerfScript {
    fn parse(
        &self,
        line: &[u8],
        context: &mut Context,
        batch: &mut Batch,
    ) -> Result<(), TraceFault> {
        if line.starts_with(b"\t") && words(line).next().and_then(text::hex).is_some() {
            // A frame of the call chain.
            return Ok(());
        }
        let (heading, mut rest) =
            Self::read(line).ok_or_else(|| TraceFault::line(Format::PerfScript, line))?;
        let address = rest.next().and_then(text::hex).ok_or(TraceFault::NoDataAddress)?;
        // The address comes before the instruction pointer, and alone they look the same.
        if !rest.any(is_pointer) {
            if line.trim_ascii_end().ends_with(b")") {
                return Err(TraceFault::NoDataAddress);
            }
            if !self.chosen {
                return Err(TraceFault::LoneNumber(address));
            }
        }
        let says = |name, source| contains(heading.event, name) || contains(line, source);
        let kind = kind(says("load", "|OP LOAD"), says("store", "|OP STORE"));
        if let Some(time) = heading.nanoseconds {
            batch.set_time(time);
        }
        push(heading.thread, address, kind, context, batch)
    }

    fn ends_in_address(&self, line: &[u8]) -> bool {
        Self::read(line).is_some_and(|(_, rest)| rest.count() == 1)
    }
}

pub(super) struct PerfMem {
    /// The columns between ADDR and DSRC. Physical addresses and page sizes add some.
    between: usize,
}

impl PerfMem {
    pub fn new<'a>(mut opening: impl Iterator<Item = &'a [u8]>) -> Self {
        let between = |header: &[u8]| {
            header
                .split(|byte| b",;\t".contains(byte))
                .skip(4)
                .position(|name| contains(name, "dsrc"))
        };
        Self { between: opening.find(|line| Self::is_header(line)).and_then(between).unwrap_or(1) }
    }

    pub fn is_header(line: &[u8]) -> bool {
        let mut names = cells(line).filter(|&name| name != b"#");
        ["pid", "tid", "ip", "addr"]
            .iter()
            .all(|&known| names.next().is_some_and(|name| is_any(name, &[known])))
            && contains(line, "dsrc")
    }

    /// The thread, the address and the data source.
    pub fn read<'a>(&self, line: &'a [u8]) -> Option<(u64, &'a [u8], u64)> {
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
    fn parse(
        &self,
        line: &[u8],
        context: &mut Context,
        batch: &mut Batch,
    ) -> Result<(), TraceFault> {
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

fn kind(load: bool, store: bool) -> TransactionType {
    match (load, store) {
        (_, true) => TransactionType::WRITE,
        (true, false) => TransactionType::READ,
        (false, false) => TransactionType::UNKNOWN,
    }
}

fn push(
    thread: Option<u64>,
    address: u64,
    kind: TransactionType,
    context: &mut Context,
    batch: &mut Batch,
) -> Result<(), TraceFault> {
    if address == 0 {
        context.remark(Remark::NoAddress, |line| {
            format!("Samples without an address, first on line {line}, count as lost; perf record needs -d and an event that has addresses.")
        });
        batch.push_lost();
    } else {
        let source = context.source_of(thread)?;
        context.push(batch, source, address, kind);
    }
    Ok(())
}
