//! The output of Pin's `pinatrace`, with or without a thread id.

use hsc_host::{Batch, TransactionType, text};

use crate::trace::context::Context;
use crate::trace::error::TraceFault;
use crate::trace::options::{Format, Radix};
use crate::trace::outline::Outline;
use crate::trace::parser::{LineParser, Parsed, Syntax, bare};
use crate::trace::words::{decimal, fits_as_hex, is_any, operation, words};

pub const PIN: Syntax = Syntax {
    fits: |line, _| Pin::read(line).is_some(),
    // A cycle can pass for an instruction's address, but Pin writes `R` and `W`.
    yields_to: Some(Format::Dramsys),
    has_unpadded_addresses: true,
    ..Syntax::new("pin", "0x400810: R 0x602040", |opening, context| {
        let mut rows = opening.lines().filter_map(Pin::read);
        context.expect_sizes(rows.any(|row| decimal(row.size).is_some()));
        bare(Pin)
    })
};

struct Pin;

struct Row<'a> {
    address: &'a [u8],
    kind: TransactionType,
    size: &'a [u8],
    thread: Option<u64>,
}

impl Pin {
    /// Reads `0x400810: R 0x602040; TID: 7`. A size and a value may follow the address.
    #[inline]
    fn read(line: &[u8]) -> Option<Row<'_>> {
        let mut parts = line.splitn(2, |&byte| byte == b';');
        let mut access = words(parts.next()?);
        text::hex(access.next()?.strip_suffix(b":")?)?;
        let kind = operation(access.next()?)?;
        // This is how printf's %p writes zero.
        let address = access.next().map(|word| if word == b"(nil)" { b"0" } else { word })?;
        let row = Row { address, kind, size: access.next().unwrap_or_default(), thread: None };
        let Some(thread) = parts.next() else { return Some(row) };
        let (label, thread) = thread.trim_ascii().split_at_checked("tid:".len())?;
        let thread = text::number(thread.trim_ascii())?;
        is_any(label, &["tid:"]).then_some(Row { thread: Some(thread), ..row })
    }
}

impl LineParser for Pin {
    fn parse(&self, line: &[u8], context: &mut Context, batch: &mut Batch) -> Parsed {
        // Read with a thread, a line without one would pass for the first thread's.
        let Row { address, kind, size, thread } = Self::read(line)
            .filter(|row| row.thread.is_some() || context.facts.threads.is_empty())
            .ok_or_else(|| TraceFault::line(Format::Pin, line))?;
        let address = context.address_in(Radix::Hex, address)?;
        let source = context.source_of(thread)?;
        context.push_sized(batch, source, address, kind, decimal(size));
        Ok(())
    }

    fn outline<'a>(&self, line: &'a [u8], context: &Context) -> Option<Outline<'a>> {
        let Row { address, kind, size, thread } = Self::read(line)?;
        let instruction =
            words(line).next()?.strip_suffix(b":").filter(|word| fits_as_hex(word))?;
        let thread = thread.and(line.rsplit(|&byte| byte == b':').next()).unwrap_or_default();
        let access = context.hex_access(address, kind);
        let size = context.outlined_size(size);
        Some(Outline { thread: thread.trim_ascii(), size, loose: [instruction, &[]], ..access })
    }

    fn ends_in_address(&self, line: &[u8]) -> bool {
        words(line).count() == 3
    }
}
