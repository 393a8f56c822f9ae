//! The input of DRAMSys: `cycle: [(length)] command address [data]`.

use hsc_host::{Batch, TimeUnit, TransactionType};

use crate::trace::context::Context;
use crate::trace::error::TraceFault;
use crate::trace::options::{Format, Radix};
use crate::trace::outline::Outline;
use crate::trace::parser::{LineParser, Parsed, Syntax, bare};
use crate::trace::words::{decimal, is_any, operation, words};

pub const DRAMSYS: Syntax = Syntax {
    fits: |line, _| Dramsys::read(line).is_some(),
    has_optional_fields: true,
    ..Syntax::new("dramsys", "31: read 0x400140", |opening, context| {
        let has_times = opening.lines().filter_map(Dramsys::read).is_sorted_by_key(|row| row.cycle);
        context.facts.time_unit = has_times.then_some(TimeUnit::Ticks);
        let mut rows = opening.lines().filter_map(Dramsys::read);
        context.expect_sizes(rows.any(|row| !row.length.is_empty()));
        bare(Dramsys { has_times })
    })
};

struct Dramsys {
    /// In an `.rstl` file a line has only the wait since the last access ended.
    has_times: bool,
}

struct Row<'a> {
    cycle: u64,
    stamp: &'a [u8],
    length: &'a [u8],
    kind: TransactionType,
    address: &'a [u8],
    data: &'a [u8],
}

impl Dramsys {
    #[inline]
    fn read(line: &[u8]) -> Option<Row<'_>> {
        let mut words = words(line).peekable();
        let stamp = words.next()?.strip_suffix(b":")?;
        let length = match words.peek() {
            Some(&[b'(', length @ .., b')']) if decimal(length).is_some() => length,
            _ => &[],
        };
        words.next_if(|_| !length.is_empty());
        let kind = operation(words.next().filter(|word| is_any(word, &["read", "write"]))?)?;
        let (address, data) = (words.next()?, words.next().unwrap_or_default());
        let row = Row { cycle: decimal(stamp)?, stamp, length, kind, address, data };
        words.next().is_none().then_some(row)
    }
}

impl LineParser for Dramsys {
    fn parse(&self, line: &[u8], context: &mut Context, batch: &mut Batch) -> Parsed {
        let row = Self::read(line).ok_or_else(|| TraceFault::line(Format::Dramsys, line))?;
        let address = context.address_in(Radix::Hex, row.address)?;
        if self.has_times {
            batch.set_time(row.cycle);
        }
        context.push_sized(batch, 0, address, row.kind, decimal(row.length));
        Ok(())
    }

    fn outline<'a>(&self, line: &'a [u8], context: &Context) -> Option<Outline<'a>> {
        let Row { stamp, length, kind, address, data, .. } = Self::read(line)?;
        let (time, unused) = if self.has_times { (stamp, &[][..]) } else { (&[][..], stamp) };
        let size = context.outlined_size(length);
        Some(Outline {
            time,
            size,
            unused,
            loose: [data, &[]],
            ..context.hex_access(address, kind)
        })
    }

    fn ends_in_address(&self, line: &[u8]) -> bool {
        Self::read(line).is_some_and(|row| row.data.is_empty())
    }
}
