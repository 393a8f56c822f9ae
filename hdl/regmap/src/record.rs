//! The formats of a record, each as one number whose low word comes first in the ring.
//!
//! All zeros (unwritten RAM) has an invalid reason and all ones (a removed card) an invalid tag,
//! so neither is ever a record.
//!
//! FRL_stat's records have a count, a reason, their tag and a [`counter`](RecordFormat::counter).
//! FRL_map's have FRL_dyn's fields and [more](MapFields).

use crate::Field;

/// The events that this record stands for.
pub const COUNT: Field = Field::new("COUNT", 15, 0, "The events that this record stands for.");
/// A [`reason`](crate::code::reason).
pub const REASON: Field = Field::new("REASON", 17, 16, "1 evicted, 2 overflow, 3 flushed.");
/// A [`kind`](crate::code::kind).
pub const KIND: Field = Field::new("KIND", 19, 18, "0 unknown, 1 read, 2 write, 3 lock.");
/// A [`tag`](crate::code::tag).
pub const TAG: Field = Field::new("TAG", 31, 30, "0 FRL_dyn, 1 FRL_stat, 2 FRL_map.");

/// In a record of FRL_map with bytes: the bytes that its events asked for.
pub const BYTES: Field = Field::new("BYTES", 255, 192, "The bytes that the events asked for.");
/// In a record of FRL_map with latency: the events that were timed.
pub const TIMED: Field = Field::new("TIMED", 303, 256, "The events that were timed.");
/// The longest of their latencies.
pub const LONGEST: Field = Field::new("LONGEST", 319, 304, "The longest latency, in bus clocks.");
/// The sum of their latencies.
pub const LATENCY: Field = Field::new("LATENCY", 383, 320, "The sum of the latencies.");
/// The part of that sum before the requests were taken.
pub const WAITED: Field = Field::new("WAITED", 447, 384, "The part before a request was taken.");

/// The fields that every record of FRL_map has beside FRL_dyn's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MapFields {
    /// The bits of the count above [`COUNT`].
    pub count_high: Field,
    /// The range has two to this power of bytes. Zero marks the last-resort row of a source and a
    /// kind, whose base and destination are zero.
    pub span: Field,
    /// The record's [`Metrics`](crate::Metrics).
    pub metrics: Field,
}

impl MapFields {
    const fn new(count_high: u32, span: u32) -> Self {
        Self {
            count_high: Field::new("COUNT_HIGH", count_high + 31, count_high, "Count bits 47:16."),
            span: Field::new(
                "SPAN",
                span + 5,
                span,
                "Log2 of the range's bytes, or 0 for no range.",
            ),
            metrics: Field::new(
                "METRICS",
                span + 7,
                span + 6,
                "0 count, 1 bytes too, 2 latency too.",
            ),
        }
    }
}

/// The length of a record, and the fields whose place depends on it. Bits in no field are zero.
///
/// A device reports the format of its ring, and a capture stores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecordFormat {
    /// The value of [`geometry::RECORD_FORMAT`](crate::reg::geometry::RECORD_FORMAT). Never zero.
    pub code: u32,
    /// The 32-bit words of a record: a power of two.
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

/// Another name of [`RecordFormat`].
pub type Layout = RecordFormat;

impl RecordFormat {
    /// Ids of 5 bits and a base of 32.
    pub const TWO_WORDS: Self = Self::new(1, 2, [(24, 20), (29, 25), (63, 32)]);
    /// Ids of 8 bits and a base of 62.
    pub const FOUR_WORDS: Self = Self::new(2, 4, [(39, 32), (47, 40), (125, 64)]);
    /// [`TWO_WORDS`](Self::TWO_WORDS), with two more for FRL_map's counts.
    pub const MAP_FOUR_WORDS: Self = Self { code: 3, words: 4, ..Self::TWO_WORDS };
    /// [`FOUR_WORDS`](Self::FOUR_WORDS), with four more for FRL_map's counts and bytes.
    pub const MAP_EIGHT_WORDS: Self = Self { code: 4, words: 8, ..Self::FOUR_WORDS };
    /// The same, with eight more for latency.
    pub const MAP_SIXTEEN_WORDS: Self = Self { code: 5, words: 16, ..Self::FOUR_WORDS };
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::TWO_WORDS,
        Self::FOUR_WORDS,
        Self::MAP_FOUR_WORDS,
        Self::MAP_EIGHT_WORDS,
        Self::MAP_SIXTEEN_WORDS,
    ];

    /// Where FRL_map's own fields lie, if the format holds its records.
    pub const fn map(&self) -> Option<MapFields> {
        match self.code {
            3 => Some(MapFields::new(64, 96)),
            4 | 5 => Some(MapFields::new(128, 20)),
            _ => None,
        }
    }

    const fn new(code: u32, words: usize, [source, target, base]: [(u32, u32); 3]) -> Self {
        Self {
            code,
            words,
            counter: Field::new("COUNTER", source.1 + 3, source.1, "The static counter's index."),
            source: Field::new("SOURCE", source.0, source.1, "The source id."),
            destination: Field::new("DESTINATION", target.0, target.1, "The destination id."),
            base: Field::new("BASE", base.0, base.1, "The range's first word address."),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_format_has_a_code_of_its_own_and_holds_its_fields() {
        for (format, code) in RecordFormat::ALL.iter().zip(1..) {
            assert_eq!(format.code, code);
            // The gateware finds a record in the ring by a shift.
            assert!(format.words.is_power_of_two());
            for field in [format.source, format.destination, format.base, format.counter] {
                assert!(field.lsb + field.width <= 32 * format.words as u32, "{}", field.name);
            }
        }
    }
}
