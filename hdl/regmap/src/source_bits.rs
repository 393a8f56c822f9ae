//! The part of an id that names a source.

use core::fmt;
use core::str::FromStr;

/// The bits of a bus's ids that hold the master's number, written `HI:LO`.
///
/// ```
/// let bits: hsc_regmap::SourceBits = "9:8".parse().unwrap();
/// assert_eq!(bits.of(0x2a5), 2);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceBits {
    high: u8,
    low: u8,
}

/// A text is not of the form `HI:LO`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceBitsError;

impl SourceBits {
    /// Bits `high` down to `low`, if they are in that order and below 64.
    pub const fn new(high: u32, low: u32) -> Option<Self> {
        if low <= high && high < u64::BITS {
            Some(Self { high: high as u8, low: low as u8 })
        } else {
            None
        }
    }

    /// The highest bit.
    pub const fn high(self) -> u32 {
        self.high as u32
    }

    /// The lowest bit.
    pub const fn low(self) -> u32 {
        self.low as u32
    }

    /// The number of bits.
    pub const fn width(self) -> u32 {
        self.high() - self.low() + 1
    }

    /// These bits of `id`.
    pub const fn of(self, id: u64) -> u64 {
        (id >> self.low) & (u64::MAX >> (u64::BITS - self.width()))
    }
}

impl FromStr for SourceBits {
    type Err = SourceBitsError;

    /// Also takes a single bit's number, and Verilog's brackets.
    fn from_str(text: &str) -> Result<Self, SourceBitsError> {
        let text = text.trim();
        let text = text.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(text);
        let (high, low) = text.split_once(':').unwrap_or((text, text));
        let bit = |text: &str| text.trim().parse().map_err(|_| SourceBitsError);
        Self::new(bit(high)?, bit(low)?).ok_or(SourceBitsError)
    }
}

impl fmt::Display for SourceBits {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.high, self.low)
    }
}

impl fmt::Display for SourceBitsError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("expected HI:LO with the higher bit first and below 64, such as 9:8")
    }
}

impl core::error::Error for SourceBitsError {}
