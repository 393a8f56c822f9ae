//! What the maps that are made of lines share.

use hsc_host::text;

use crate::ConfigFault;
use crate::document::error::{Placed, Span};

/// Each line with its place.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (&str, Span)> + Clone {
    text.split('\n').scan(0, |start, line| {
        let span = *start..*start + line.len();
        *start = span.end + 1;
        Some((line, span))
    })
}

/// The number in a field that must have one.
pub(super) fn number(field: Option<&str>, what: &'static str, span: &Span) -> Result<u64, Placed> {
    let number = field.and_then(|field| text::number(field.as_bytes()));
    let sort = "a whole number of at most 64 bits, such as 4096 or 0x1000";
    number.ok_or_else(|| ConfigFault::Value(what, sort).at(span.clone()))
}
