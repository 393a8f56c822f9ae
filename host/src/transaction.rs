//! An event's type and kind, and the masks that select types.

use std::fmt;
use std::str::FromStr;

use hsc_regmap::code::kind;
use hsc_regmap::reg::init::TRANSACT_TYPE;
use hsc_regmap::transaction::{self as bit, DIRECTION, NAMES, OPERATION, PHASE};

use crate::text;

/// What a record's events did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// They had no operation, or the monitor was not split.
    Unknown = kind::UNKNOWN as isize,
    /// Reads and instruction fetches.
    Read = kind::READ as isize,
    /// Writes and moves.
    Write = kind::WRITE as isize,
    /// Locks.
    Lock = kind::LOCK as isize,
}

impl Kind {
    #[inline]
    pub(crate) const fn from_code(code: u32) -> Self {
        match code {
            kind::READ => Self::Read,
            kind::WRITE => Self::Write,
            kind::LOCK => Self::Lock,
            _ => Self::Unknown,
        }
    }

    /// The name in reports.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Unknown => "unknown",
            Self::Read => "read",
            Self::Write => "write",
            Self::Lock => "lock",
        }
    }
}

/// The type of one event: at most one operation, one phase and one direction.
///
/// It parses from names joined by `+` or `,`. An operation alone means an outgoing request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TransactionType(u16);

/// The types that a monitor counts.
///
/// An event passes when, in each of operation, phase and direction, the mask has the event's bit
/// or no bit at all. It parses from names joined by `+` or `,`, from `all`, or from a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TypeMask(u16);

/// Why something is no transaction type or mask.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TypeError {
    /// A name is not in the table.
    #[error("`{0}` is not a transaction type: use {names}, joined by `+`", names = NAMES.join(", "))]
    UnknownName(String),
    /// A number has bits that name nothing.
    #[error("type {0} is out of range: use names, or 0 to {most}", most = TRANSACT_TYPE.max())]
    OutOfRange(u64),
    /// An event has two bits of one group.
    #[error("one event cannot be {0}: it has at most one operation, one phase and one direction")]
    Conflict(TypeMask),
}

impl TransactionType {
    /// An outgoing read request.
    pub const READ: Self = Self::outgoing_request(bit::READ);
    /// An outgoing write request.
    pub const WRITE: Self = Self::outgoing_request(bit::WRITE);
    /// An outgoing lock request.
    pub const LOCK: Self = Self::outgoing_request(bit::LOCK);
    /// An outgoing move request.
    pub const MOVE: Self = Self::outgoing_request(bit::MOVE);
    /// An outgoing instruction fetch.
    pub const FETCH: Self = Self::outgoing_request(bit::FETCH);
    /// An outgoing request whose operation is not known.
    pub const UNKNOWN: Self = Self::outgoing_request(0);

    const fn outgoing_request(operation: u16) -> Self {
        Self(operation | bit::REQUEST | bit::OUTGOING)
    }

    /// The type with exactly these [bits](hsc_regmap::transaction).
    pub fn from_bits(bits: u16) -> Result<Self, TypeError> {
        TypeMask::from_bits(bits)?;
        let mut groups = [OPERATION, PHASE, DIRECTION].into_iter().map(|group| bits & group);
        match groups.find(|group| group.count_ones() > 1) {
            Some(clash) => Err(TypeError::Conflict(TypeMask(clash))),
            None => Ok(Self(bits)),
        }
    }

    /// The type's [bits](hsc_regmap::transaction).
    #[inline]
    pub const fn bits(self) -> u16 {
        self.0
    }

    /// The kind under which a split monitor counts it.
    #[inline]
    pub const fn kind(self) -> Kind {
        Kind::from_code(bit::kind_of(self.0))
    }
}

impl TypeMask {
    /// Passes everything.
    pub const ALL: Self = Self(0);

    /// The mask with exactly these [bits](hsc_regmap::transaction).
    pub fn from_bits(bits: u16) -> Result<Self, TypeError> {
        Self::from_number(bits.into())
    }

    fn from_number(number: u64) -> Result<Self, TypeError> {
        if number > TRANSACT_TYPE.max() {
            return Err(TypeError::OutOfRange(number));
        }
        Ok(Self(number as u16))
    }

    pub(crate) const fn of_init_word(word: u32) -> Self {
        Self(TRANSACT_TYPE.get(word) as u16)
    }

    /// The mask's [bits](hsc_regmap::transaction).
    #[inline]
    pub const fn bits(self) -> u16 {
        self.0
    }

    /// Whether an event of this type is counted.
    #[inline]
    pub const fn passes(self, transaction: TransactionType) -> bool {
        bit::passes(self.0, transaction.0)
    }

    /// Whether some event passes both masks.
    pub fn overlaps(self, other: Self) -> bool {
        [OPERATION, PHASE, DIRECTION].into_iter().all(|group| {
            let (ours, theirs) = (self.0 & group, other.0 & group);
            ours == 0 || theirs == 0 || ours & theirs != 0
        })
    }
}

fn bits_named(names: &str) -> Result<u16, TypeError> {
    names.split([',', '+']).map(str::trim).try_fold(0, |bits, name| {
        match NAMES.iter().position(|known| known.eq_ignore_ascii_case(name)) {
            Some(position) => Ok(bits | 1 << position),
            None => Err(TypeError::UnknownName(text::excerpt(name.as_bytes()))),
        }
    })
}

fn write_names(bits: u16, none: &str, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
    if bits == 0 {
        return formatter.pad(none);
    }
    let set = NAMES.iter().enumerate().filter(|(position, _)| bits >> position & 1 != 0);
    formatter.pad(&set.map(|(_, name)| *name).collect::<Vec<_>>().join("+"))
}

impl FromStr for TransactionType {
    type Err = TypeError;

    fn from_str(names: &str) -> Result<Self, TypeError> {
        let named = Self::from_bits(bits_named(names)?)?;
        Ok(if named.0 & !OPERATION == 0 { Self::outgoing_request(named.0) } else { named })
    }
}

impl FromStr for TypeMask {
    type Err = TypeError;

    fn from_str(names: &str) -> Result<Self, TypeError> {
        let names = names.trim();
        match text::number(names.as_bytes()) {
            Some(number) => Self::from_number(number),
            None if names.eq_ignore_ascii_case("all") => Ok(Self::ALL),
            None => bits_named(names).map(Self),
        }
    }
}

impl fmt::Display for TransactionType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_names(self.0, "unknown", formatter)
    }
}

impl fmt::Display for TypeMask {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_names(self.0, "all", formatter)
    }
}
