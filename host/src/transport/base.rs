//! Where a monitor lies in an address space.

use std::fmt;
use std::str::FromStr;

use hsc_regmap::reg::SPAN;

use crate::text;

/// The byte address of a monitor's first register: a multiple of four, with room for the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Base(u64);

/// Why the registers cannot start at an address.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BaseError {
    /// The text is no number.
    #[error("`{0}` is not an address: use decimal digits, or 0x and hex digits")]
    NotANumber(String),
    /// The address is not that of a word.
    #[error("the base {0:#x} is inside a word: give a byte address that is a multiple of 4")]
    Unaligned(u64),
    /// The link's addresses end before the registers do.
    #[error(
        "the {SPAN:#x} bytes of registers at {base:#x} do not fit byte addresses of {bits} bits: \
         check the base"
    )]
    TooHigh {
        /// Where the registers were to start.
        base: u64,
        /// The width of the link's addresses.
        bits: u32,
    },
}

impl Base {
    /// Checks an address.
    pub fn new(bytes: u64) -> Result<Self, BaseError> {
        if !bytes.is_multiple_of(4) {
            return Err(BaseError::Unaligned(bytes));
        }
        Self(bytes).within(u64::BITS)
    }

    /// The address as a number.
    pub const fn get(self) -> u64 {
        self.0
    }

    /// Checks that byte addresses of this width reach every register.
    pub fn within(self, bits: u32) -> Result<Self, BaseError> {
        let last = self.0.checked_add(u64::from(SPAN) - 1);
        match last.is_some_and(|last| last.unbounded_shr(bits) == 0) {
            true => Ok(self),
            false => Err(BaseError::TooHigh { base: self.0, bits }),
        }
    }
}

impl FromStr for Base {
    type Err = BaseError;

    fn from_str(given: &str) -> Result<Self, BaseError> {
        let given = given.as_bytes();
        Self::new(text::number(given).ok_or_else(|| BaseError::NotANumber(text::excerpt(given)))?)
    }
}

impl fmt::Display for Base {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:#x}", self.0)
    }
}
