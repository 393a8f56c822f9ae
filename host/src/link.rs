//! A board's serial link, as a replay imitates it.

use std::fmt;
use std::num::NonZeroU64;

use hsc_regmap::uart::LEAST_BAUD;

const NOTE: &str = "The trace was replayed as a board would see it, at";

/// How fast a board's bus makes events, and how fast its serial line carries records away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    baud: u32,
    rate: NonZeroU64,
}

/// Why there is no such link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LinkError {
    /// The line is too slow for the bridge, or absurdly fast.
    #[error("a link cannot have {0} baud: use {LEAST_BAUD} to {most}, such as 115200", most = u32::MAX)]
    Baud(u64),
    /// The bus makes no events.
    #[error("a bus with no events a second never ends its trace: use a rate above 0")]
    Rate,
}

impl Link {
    /// A line of `baud` bits a second, behind a bus of `rate` events a second.
    pub fn new(baud: u64, rate: u64) -> Result<Self, LinkError> {
        let fitting = u32::try_from(baud).ok().filter(|&baud| baud >= LEAST_BAUD);
        let baud = fitting.ok_or(LinkError::Baud(baud))?;
        Ok(Self { baud, rate: NonZeroU64::new(rate).ok_or(LinkError::Rate)? })
    }

    /// The line's bits a second.
    pub const fn baud(self) -> u32 {
        self.baud
    }

    /// The bus's events a second.
    pub const fn rate(self) -> u64 {
        self.rate.get()
    }

    /// What a report says about a replay behind it.
    #[doc(hidden)]
    pub fn note(self) -> String {
        format!("{NOTE} {self}.")
    }

    /// Whether this is such a note, which is all that a capture keeps of a link.
    #[doc(hidden)]
    pub fn is_in(note: &str) -> bool {
        note.contains(NOTE)
    }
}

impl fmt::Display for Link {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} baud and {} events a second", self.baud, self.rate)
    }
}
