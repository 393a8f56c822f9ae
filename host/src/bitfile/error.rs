//! Why a bitfile is refused.

use std::{fmt, io};

use super::{LARGEST_MIB, LARGEST_TEXT_MIB};

const AGAIN: &str = "copy or generate the file again";

/// A file cannot be used to configure an FPGA.
#[derive(Debug, thiserror::Error)]
#[error("{name}: {}{fault}", place.map(|place| format!("{place}: ")).unwrap_or_default())]
#[non_exhaustive]
pub struct BitfileError {
    /// The file.
    pub name: String,
    /// Where, unless the fault is of the whole file.
    pub place: Option<Place>,
    /// What is wrong.
    pub fault: Fault,
}

/// A place in a bitfile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A line of text, counted from 1.
    Line(usize),
    /// An offset in a binary file.
    Byte(usize),
}

/// What is wrong with a bitfile.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// Opening or reading failed.
    #[error("cannot read the file: {0}")]
    Unreadable(io::Error),
    /// There is nothing in it.
    #[error("the file is empty: {AGAIN}")]
    Empty,
    /// There is too much of it.
    #[error(
        "the file is larger than {LARGEST_MIB} MiB, or {LARGEST_TEXT_MIB} MiB of text: check that \
         it is the bitstream"
    )]
    TooLarge,
    /// It is an archive.
    #[error("this is a {kind} file: unpack it first")]
    Compressed {
        /// The archive's format.
        kind: &'static str,
    },
    /// It is meant for verifying a configured FPGA.
    #[error(
        "{sign} marks a mask or readback file, which must not configure an FPGA: \
         give the design's .bit, .rbt or .bin"
    )]
    Mask {
        /// What shows it.
        sign: String,
    },
    /// It is some other text.
    #[error(
        "text that starts `{start}` is no bitstream: give an .rbt, .bit or .bin \
         (icepack makes one of an .asc, ecppack of a .config)"
    )]
    NotABitstream {
        /// The start of the text.
        start: String,
    },
    /// It lacks the header that its name promises.
    #[error(
        "the .{extension} header is damaged or missing: {AGAIN}, or name it .bin if it is a \
         bare stream"
    )]
    NotAsNamed {
        /// The name's extension.
        extension: String,
    },
    /// A `.bit` header holds something else where a field should start.
    #[error("the header is damaged, as {key:#04x} starts no field: {AGAIN}")]
    UnknownField {
        /// The byte found.
        key: u8,
    },
    /// The value of `Bits:` is no number.
    #[error("`Bits:` is followed by `{value}`: give the number of bits in decimal")]
    NotACount {
        /// The value.
        value: String,
    },
    /// It ends too early, and does not say how long it should be.
    #[error("the file is cut short {place}: {AGAIN}")]
    Unfinished {
        /// Where in its structure it ends.
        place: &'static str,
    },
    /// It holds less than it says.
    #[error("the file is cut short: {by} says {declared} bits and there are {found}: {AGAIN}")]
    CutShort {
        /// What gives the length.
        by: &'static str,
        /// The bits that should be there.
        declared: u64,
        /// The bits that are.
        found: u64,
    },
    /// It holds more than it says.
    #[error("the file is too long: {by} says {declared} bits and there are {found}: {AGAIN}")]
    Surplus {
        /// What gives the length.
        by: &'static str,
        /// The bits that should be there.
        declared: u64,
        /// The bits that are.
        found: u64,
    },
    /// A row of data holds something other than bits.
    #[error("`{character}` in column {column} is neither 0 nor 1: {AGAIN}")]
    Stray {
        /// The character, escaped if it cannot be printed.
        character: String,
        /// Its column, counted from 1.
        column: usize,
    },
    /// It is an iCE40 flash image, which starts with a table of designs.
    #[error("this is a multi-boot flash image: give one of the files that went into icemulti")]
    MultiBoot,
}

/// An error that does not know its file yet.
pub(super) struct Refusal(Option<Place>, Fault);

impl Refusal {
    pub(super) fn of(self, name: &str) -> BitfileError {
        BitfileError { name: name.to_owned(), place: self.0, fault: self.1 }
    }
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        Self(None, fault)
    }
}

impl Fault {
    pub(super) fn at(self, place: Place) -> Refusal {
        Refusal(Some(place), self)
    }

    pub(super) fn unless_equal(by: &'static str, declared: u64, found: u64) -> Result<(), Self> {
        match found.cmp(&declared) {
            std::cmp::Ordering::Less => Err(Self::CutShort { by, declared, found }),
            std::cmp::Ordering::Equal => Ok(()),
            std::cmp::Ordering::Greater => Err(Self::Surplus { by, declared, found }),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(formatter, "line {line}"),
            Self::Byte(offset) => write!(formatter, "byte {offset}"),
        }
    }
}
