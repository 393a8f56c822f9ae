//! Numbers of bytes, as people write them.

use std::fmt;
use std::str::FromStr;

use hsc_host::text;

const UNITS: [(&str, u64); 4] = [("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10), ("B", 1)];

/// A number of bytes. It parses from a number with an optional `KiB`, `MiB` or `GiB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size(pub u64);

/// Some text is no size.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a size: give bytes, as in 64, 4KiB or 2MiB")]
pub struct SizeError(pub(crate) String);

impl FromStr for Size {
    type Err = SizeError;

    fn from_str(given: &str) -> Result<Self, SizeError> {
        let lower = given.trim().to_ascii_lowercase();
        let scaled = |(unit, bytes): &(&str, u64)| {
            let number = lower.strip_suffix(&unit.to_ascii_lowercase())?;
            text::number(number.trim_end().as_bytes())?.checked_mul(*bytes)
        };
        let bytes = text::number(lower.as_bytes()).or_else(|| UNITS.iter().find_map(scaled));
        bytes.map(Self).ok_or_else(|| SizeError(text::excerpt(given.as_bytes())))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole =
            UNITS.iter().find(|(_, bytes)| self.0 >= *bytes && self.0.is_multiple_of(*bytes));
        let (unit, bytes) = whole.unwrap_or(&("B", 1));
        write!(formatter, "{} {unit}", self.0 / bytes)
    }
}
