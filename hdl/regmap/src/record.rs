//! The layout of a record, as one number whose low word comes first in the ring.
//!
//! All zeros (unwritten RAM) has an invalid reason and all ones (a removed card) an invalid tag,
//! so neither is ever a record.
//!
//! FRL_stat's records have a count, a reason, their tag and a [`counter`](Layout::counter).

use crate::Field;

/// The events that this record stands for.
pub const COUNT: Field = Field::new("COUNT", 15, 0, "The events that this record stands for.");
/// A [`reason`](crate::code::reason).
pub const REASON: Field = Field::new("REASON", 17, 16, "1 evicted, 2 overflow, 3 flushed.");
/// A [`kind`](crate::code::kind).
pub const KIND: Field = Field::new("KIND", 19, 18, "0 unknown, 1 read, 2 write, 3 lock.");
/// A [`tag`](crate::code::tag).
pub const TAG: Field = Field::new("TAG", 31, 30, "0 FRL_dyn, 1 FRL_stat.");

/// The fields whose place depends on the profile. Bits in no field are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// The 32-bit words of a record.
    pub words: usize,
    /// The source id.
    pub source: Field,
    /// The destination id.
    pub destination: Field,
    /// The range's first word address.
    pub base: Field,
    /// In a record of FRL_stat, the counter's index. It lies where FRL_dyn has the source.
    pub counter: Field,
}

impl Layout {
    const fn new(
        words: usize,
        source: (u32, u32),
        destination: (u32, u32),
        base: (u32, u32),
    ) -> Self {
        Self {
            words,
            counter: Field::new("COUNTER", source.1 + 3, source.1, "The static counter's index."),
            source: Field::new("SOURCE", source.0, source.1, "The source id."),
            destination: Field::new(
                "DESTINATION",
                destination.0,
                destination.1,
                "The destination id.",
            ),
            base: Field::new("BASE", base.0, base.1, "The range's first word address."),
        }
    }
}

pub(crate) const TWO_WORDS: Layout = Layout::new(2, (24, 20), (29, 25), (63, 32));
pub(crate) const FOUR_WORDS: Layout = Layout::new(4, (39, 32), (47, 40), (125, 64));
