//! What a parser says about a line that it has read, so that a template can read its like.

use hsc_host::TransactionType;

use super::options::Radix;

/// Parts of the line itself; what is absent stays empty. A line that differs only in the digits
/// of these parts must be as valid, and mean the same but for their values.
#[derive(Default)]
pub(super) struct Outline<'a> {
    pub address: &'a [u8],
    /// The base of an address without `0x`. With `None` it is decimal, and has no zero in front.
    pub radix: Option<Radix>,
    pub src: &'a [u8],
    pub dst: &'a [u8],
    pub thread: &'a [u8],
    pub time: &'a [u8],
    /// The decimal places that are kept of the time.
    pub places: u32,
    /// The bytes of each event: `0x` hex, or decimal.
    pub size: &'a [u8],
    /// A decimal number whose value does not matter.
    pub unused: &'a [u8],
    /// Text whose hex digits do not matter, except in the parts above.
    pub loose: [&'a [u8]; 2],
    /// A part of that text which must stay as it is.
    pub literal: &'a [u8],
    /// The type of each event. Without events, the line must do nothing.
    pub events: [Option<TransactionType>; 2],
}
