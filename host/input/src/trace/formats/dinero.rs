//! The input of the Dinero cache simulators: `din`, and Dinero IV's extended form with a size.

use hsc_host::{Batch, TransactionType, text};

use crate::trace::context::{Context, Remark};
use crate::trace::error::TraceFault;
use crate::trace::options::{Format, Radix};
use crate::trace::parser::{LineParser, Parsed, Syntax, bare};
use crate::trace::words::{operation, words};

pub const DINERO: Syntax = Syntax {
    fits: Dinero::recognises,
    is_typed: true,
    has_optional_fields: true,
    ..Syntax::new("dinero", "0 7ffe10` or `r 7ffe10 4", |opening, context| {
        let mut rows = opening.lines().filter_map(|line| Dinero::read(line, context.options.radix));
        let is_sized = rows.any(|(.., size)| size.is_some());
        context.expect_sizes(is_sized);
        bare(Dinero)
    })
};

struct Dinero;

#[derive(PartialEq)]
enum Label {
    Access(TransactionType),
    Miscellaneous,
    /// A copy-back or an invalidation.
    Command,
}

impl Dinero {
    /// Any comment may follow the address, but one that names another operation than the label
    /// does belongs to another format.
    fn recognises(line: &[u8], radix: Option<Radix>) -> bool {
        let named = words(line).nth(2).filter(|_| words(line).count() == 3).and_then(operation);
        Self::read(line, radix)
            .is_some_and(|(_, label, _)| named.is_none_or(|kind| label == Label::Access(kind)))
    }

    /// The address, the label, and the extended form's size.
    #[inline]
    fn read(line: &[u8], radix: Option<Radix>) -> Option<(u64, Label, Option<u64>)> {
        let mut words = words(line);
        let &[mark] = words.next()? else { return None };
        let label = match mark.to_ascii_lowercase() {
            b'0' | b'r' => Label::Access(TransactionType::READ),
            b'1' | b'w' => Label::Access(TransactionType::WRITE),
            b'2' | b'i' => Label::Access(TransactionType::FETCH),
            b'3' | b'm' => Label::Miscellaneous,
            b'4' | b'c' | b'5' | b'v' => Label::Command,
            _ => return None,
        };
        let address = radix.unwrap_or(Radix::Hex).read(words.next()?)?;
        let size = if mark.is_ascii_digit() { None } else { Some(text::hex(words.next()?)?) };
        Some((address, label, size))
    }
}

impl LineParser for Dinero {
    fn parse(&self, line: &[u8], context: &mut Context, batch: &mut Batch) -> Parsed {
        let (address, label, size) = Self::read(line, context.options.radix)
            .ok_or_else(|| TraceFault::line(Format::Dinero, line))?;
        match label {
            Label::Access(kind) => context.push_sized(batch, 0, address, kind, size),
            Label::Miscellaneous => context.remark(Remark::Miscellaneous, |line| {
                format!("Dinero's miscellaneous records, first on line {line}, were left out.")
            }),
            Label::Command => {}
        }
        Ok(())
    }

    fn ends_in_address(&self, line: &[u8]) -> bool {
        words(line).count() == 2
    }
}
