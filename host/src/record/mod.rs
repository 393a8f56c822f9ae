//! What a monitor writes to its ring.

mod map;
mod map_words;

use hsc_regmap::code::{reason, tag};
use hsc_regmap::record::{COUNT, KIND, REASON, TAG};
use hsc_regmap::{Field, Profile, RecordFormat};

pub use self::map::{MapRecord, Place};
pub(crate) use self::map_words::NOWHERE;
pub use self::map_words::PackError;
pub(crate) use self::map_words::has_map_tag;
use crate::{Event, Kind, Misfit, StatIndex, TransactionType, WordAddress};

#[cfg(not(test))]
const FORMATS: &[RecordFormat] = RecordFormat::ALL;
#[cfg(test)]
const FORMATS: &[RecordFormat] = tests::FORMATS;

/// The format that a device or a capture names. Those that name none have the profile's own.
pub(crate) fn format_with_code(code: u32, profile: &Profile) -> Option<RecordFormat> {
    match code {
        0 => Some(profile.record),
        _ => FORMATS.iter().copied().find(|format| format.code == code),
    }
}

/// Compiles `work` once for each profile: a format that the compiler knows is twice as fast.
#[inline(always)]
pub(crate) fn with_constant<T>(profile: &Profile, mut work: impl FnMut(&Profile) -> T) -> T {
    match *profile {
        Profile::CLASSIC => work(&Profile::CLASSIC),
        Profile::SOC => work(&Profile::SOC),
        Profile::WIDE => work(&Profile::WIDE),
        _ => work(profile),
    }
}

/// One record of the ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Record {
    /// An entry that FRL_dyn swapped out.
    Dynamic(DynamicRecord),
    /// A counter that FRL_stat swapped out.
    Static(StaticRecord),
}

/// What one of FRL_stat's counters counted since it was last swapped out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StaticRecord {
    /// The counter.
    pub counter: StatIndex,
    /// The number of events.
    pub count: u16,
    /// Why it was swapped out: it overflowed, or was flushed.
    pub reason: Reason,
}

/// How often one source touched one range of one destination while the range held an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DynamicRecord {
    /// Who made the accesses.
    pub src: u16,
    /// Whose memory they went to.
    pub dst: u16,
    /// The range's first word.
    pub base: WordAddress,
    /// The number of events.
    pub count: u16,
    /// What the events did.
    pub kind: Kind,
    /// Why the entry was swapped out.
    pub reason: Reason,
}

/// Why a record was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reason {
    /// Its slot was needed for another range.
    Evicted = reason::EVICTED as isize,
    /// Its count reached 65535.
    Overflow = reason::OVERFLOW as isize,
    /// The host asked for it.
    Flushed = reason::FLUSHED as isize,
}

/// Why some words are not a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// There are too few or too many words.
    #[error("a record has {expected} words, not {found}: is it cut off, or of another profile?")]
    Length {
        /// The profile's record size.
        expected: usize,
        /// The words given.
        found: usize,
    },
    /// Every bit is zero.
    #[error("all zeros is unwritten RAM, not a record: read only up to the ring's write pointer")]
    AllZeros,
    /// Every bit is one.
    #[error("all ones is what a removed card reads as, not a record: check the device")]
    AllOnes,
    /// The tag is neither monitor's.
    #[error("tag {0} marks no record of FRL_dyn or FRL_stat: check the profile and the word order")]
    Tag(u32),
    /// The tag or the format is not FRL_map's.
    #[error("this is no record of FRL_map: check the profile, the metrics and the word order")]
    NotOfMap,
    /// A field of FRL_map's record disagrees with its format or its base.
    #[error(
        "no record of FRL_map has such a {0}: check the profile, the metrics and the word order"
    )]
    Field(&'static str),
    /// The reason is zero.
    #[error("reason 0 is invalid: check the profile, and that the low word comes first")]
    NoReason,
    /// A record of FRL_stat has a reason that only FRL_dyn gives.
    #[error("FRL_stat evicts no counter: check the profile, and that the low word comes first")]
    EvictedCounter,
    /// Bits are set that the profile leaves zero.
    #[error(
        "bit {bit} is set, but is zero in every such record of profile {profile}: check the profile"
    )]
    StrayBit {
        /// The lowest such bit.
        bit: u32,
        /// The profile's name.
        profile: &'static str,
    },
}

impl Record {
    /// Reads one record from its words, low word first.
    ///
    /// For another format than the profile's own, see [`Profile::with_format`].
    pub fn unpack(words: &[u32], profile: &Profile) -> Result<Self, RecordError> {
        let expected = profile.record.words;
        if words.len() != expected {
            return Err(RecordError::Length { expected, found: words.len() });
        }
        let only = |bits| words.iter().all(|&word| word == bits);
        match TAG.read(words) as u32 {
            _ if only(0) => Err(RecordError::AllZeros),
            tag::DYNAMIC => DynamicRecord::read(words, profile).map(Self::Dynamic),
            tag::STATIC => StaticRecord::read(words, profile).map(Self::Static),
            _ if only(u32::MAX) => Err(RecordError::AllOnes),
            other => Err(RecordError::Tag(other)),
        }
    }

    /// Appends the records that follow each other in `words`, up to the first that is none.
    pub(crate) fn unpack_all(
        words: &[u32],
        profile: &Profile,
        records: &mut Vec<Self>,
    ) -> Result<(), RecordError> {
        #[inline(always)]
        fn each(words: &[u32], of: &Profile, to: &mut Vec<Record>) -> Result<(), RecordError> {
            let mut whole = words.chunks_exact(of.record.words);
            for words in whole.by_ref() {
                match DynamicRecord::read(words, of) {
                    Ok(record) => to.push(Record::Dynamic(record)),
                    // It is FRL_stat's, or this says what is wrong with it.
                    Err(_) => to.push(Record::unpack(words, of)?),
                }
            }
            match whole.remainder().len() {
                0 => Ok(()),
                found => Err(RecordError::Length { expected: of.record.words, found }),
            }
        }
        with_constant(
            profile,
            #[inline(always)]
            |profile| each(words, profile, records),
        )
    }

    /// The record's words, low word first.
    pub fn pack(&self, profile: &Profile) -> Result<Vec<u32>, Misfit> {
        let mut words = Vec::new();
        self.give_words(profile, |word| words.push(word)).map(|()| words)
    }

    #[inline(always)]
    pub(crate) fn give_words(self, profile: &Profile, to: impl FnMut(u32)) -> Result<(), Misfit> {
        match self {
            Self::Dynamic(record) => {
                Event::new(record.src, record.dst, record.base, TransactionType::default())
                    .check(profile)?;
                give(&record.fields(profile), profile, to);
            }
            Self::Static(record) => give(&record.fields(profile), profile, to),
        }
        Ok(())
    }

    /// The number of events that it stands for.
    pub const fn count(&self) -> u16 {
        match self {
            Self::Dynamic(record) => record.count,
            Self::Static(record) => record.count,
        }
    }

    /// Why it was written.
    pub const fn reason(&self) -> Reason {
        match self {
            Self::Dynamic(record) => record.reason,
            Self::Static(record) => record.reason,
        }
    }

    /// The record, if FRL_dyn wrote it.
    #[inline]
    pub const fn as_dynamic(&self) -> Option<&DynamicRecord> {
        match self {
            Self::Dynamic(record) => Some(record),
            Self::Static(_) => None,
        }
    }

    /// The record, if FRL_stat wrote it.
    #[inline]
    pub const fn as_static(&self) -> Option<&StaticRecord> {
        match self {
            Self::Static(record) => Some(record),
            Self::Dynamic(_) => None,
        }
    }
}

impl StaticRecord {
    /// Each field of the record, with its value.
    #[doc(hidden)]
    pub const fn fields(&self, profile: &Profile) -> [(Field, u64); 4] {
        [
            (COUNT, self.count as u64),
            (REASON, self.reason as u64),
            (TAG, tag::STATIC as u64),
            (profile.record.counter, self.counter.get() as u64),
        ]
    }

    fn read(words: &[u32], profile: &Profile) -> Result<Self, RecordError> {
        let record = Self {
            counter: StatIndex::wrapping(profile.record.counter.read(words)),
            count: COUNT.read(words) as u16,
            reason: Reason::read(words)?,
        };
        if record.reason == Reason::Evicted {
            return Err(RecordError::EvictedCounter);
        }
        refuse_stray(words, &record.fields(profile), profile).map(|()| record)
    }
}

#[inline(always)]
fn give(fields: &[(Field, u64)], profile: &Profile, mut to: impl FnMut(u32)) {
    for index in 0..profile.record.words {
        to(word_of(fields, index));
    }
}

#[inline(always)]
fn word_of(fields: &[(Field, u64)], index: usize) -> u32 {
    let mut word = 0;
    for (field, value) in fields {
        word |= field.word(index, *value);
    }
    word
}

/// Refuses words that have a bit which the `fullest` record lacks.
#[inline(always)]
fn refuse_stray(words: &[u32], fullest: &[(Field, u64)], of: &Profile) -> Result<(), RecordError> {
    for (index, word) in words.iter().enumerate() {
        if let stray @ 1.. = word & !word_of(fullest, index) {
            let bit = index as u32 * u32::BITS + stray.trailing_zeros();
            return Err(RecordError::StrayBit { bit, profile: of.name });
        }
    }
    Ok(())
}

impl DynamicRecord {
    /// Each field of the record, with its value. The base is cut to the profile's width.
    #[doc(hidden)]
    #[inline(always)]
    pub const fn fields(&self, profile: &Profile) -> [(Field, u64); 7] {
        let format = &profile.record;
        [
            (COUNT, self.count as u64),
            (REASON, self.reason as u64),
            (KIND, self.kind as u64),
            (TAG, tag::DYNAMIC as u64),
            (format.source, self.src as u64),
            (format.destination, self.dst as u64),
            (format.base, self.base.get() & ((1 << profile.address_bits) - 1)),
        ]
    }

    #[inline(always)]
    fn read(words: &[u32], profile: &Profile) -> Result<Self, RecordError> {
        let format = &profile.record;
        let record = Self {
            src: format.source.read(words) as u16,
            dst: format.destination.read(words) as u16,
            base: WordAddress::new(format.base.read(words)),
            count: COUNT.read(words) as u16,
            kind: Kind::from_code(KIND.read(words) as u32),
            reason: Reason::read(words)?,
        };
        let (src, dst, count) = (u16::MAX, u16::MAX, u16::MAX);
        let base = WordAddress::new(format.base.max());
        let fullest = Self { src, dst, base, count, kind: Kind::Lock, reason: Reason::Flushed };
        refuse_stray(words, &fullest.fields(profile), profile).map(|()| record)
    }
}

impl Reason {
    #[inline]
    fn read(words: &[u32]) -> Result<Self, RecordError> {
        Self::with_code(REASON.read(words) as u32).ok_or(RecordError::NoReason)
    }

    #[inline]
    pub(crate) fn with_code(code: u32) -> Option<Self> {
        match code {
            reason::EVICTED => Some(Self::Evicted),
            reason::OVERFLOW => Some(Self::Overflow),
            reason::FLUSHED => Some(Self::Flushed),
            _ => None,
        }
    }

    /// The name in reports.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Evicted => "evicted",
            Self::Overflow => "overflow",
            Self::Flushed => "flushed",
        }
    }
}

#[cfg(test)]
mod tests;
