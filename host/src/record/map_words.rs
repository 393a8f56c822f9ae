//! The words of FRL_map's records.

use hsc_regmap::code::tag;
use hsc_regmap::map::LEAST_RANGE_LOG2;
use hsc_regmap::record::{
    BYTES, COUNT, KIND, LATENCY, LONGEST, MapFields, REASON, TAG, TIMED, WAITED,
};
use hsc_regmap::{Field, Metrics, Profile, RecordFormat};

use super::{MapRecord, Place, Reason, RecordError, refuse_stray, word_of};
use crate::{Event, Kind, Latency, Misfit, Tally, TransactionType, WordAddress};

/// Why a record of FRL_map has no words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PackError {
    /// An id or the base is too wide for the profile.
    #[error(transparent)]
    Misfit(#[from] Misfit),
    /// The format has no room for such records.
    #[error(
        "record format {format} cannot hold FRL_map's {}: choose one with `RecordFormat::for_map`",
        metrics.name()
    )]
    Format {
        /// The format's code.
        format: u32,
        /// What the record knows.
        metrics: Metrics,
    },
    /// A number is too large for its field.
    #[error("{value} does not fit field {field} of a record of FRL_map")]
    TooLarge {
        /// The field's name.
        field: &'static str,
        /// The number.
        value: u64,
    },
    /// The place is no aligned range.
    #[error("a range of FRL_map has 4 bytes or more, and starts at a multiple of its size")]
    Place,
}

impl Place {
    pub(crate) fn is_aligned(&self) -> bool {
        let log2 = u32::from(self.bytes_log2);
        (LEAST_RANGE_LOG2..u64::BITS).contains(&log2)
            && self.base.to_bytes().get().trailing_zeros() >= log2
    }
}

impl MapRecord {
    /// Reads one record from its words, low word first.
    ///
    /// The profile must [have a format](Profile::with_format) that holds FRL_map's records.
    pub fn unpack(words: &[u32], profile: &Profile) -> Result<Self, RecordError> {
        let (format, found) = (&profile.record, words.len());
        if found != format.words {
            return Err(RecordError::Length { expected: format.words, found });
        }
        let own = format.map().filter(|_| has_map_tag(words)).ok_or(RecordError::NotOfMap)?;
        let metrics = Metrics::with_code(own.metrics.read(words) as u32)
            .filter(|&metrics| holds(format, metrics))
            .ok_or(RecordError::Field(own.metrics.name))?;
        let base = WordAddress::new(format.base.read(words));
        let place =
            Place::new(format.destination.read(words) as u16, base, own.span.read(words) as u8);
        let latency = || {
            let [count, sum, max, waited] =
                [TIMED, LATENCY, LONGEST, WAITED].map(|it| it.read(words));
            Latency::new(count, sum, max, waited)
        };
        let record = Self {
            src: format.source.read(words) as u16,
            kind: Kind::from_code(KIND.read(words) as u32),
            place: (place.bytes_log2 != 0).then_some(place),
            tally: Tally::new(
                own.count_high.read(words) << COUNT.width | COUNT.read(words),
                metrics.has_bytes().then(|| BYTES.read(words)),
                metrics.has_latency().then(latency),
            ),
            reason: Reason::read(words)?,
        };
        refuse_stray(words, &record.fields(profile, own), profile)?;
        match record.place {
            Some(place) if !place.is_aligned() => Err(RecordError::Field(own.span.name)),
            _ => Ok(record),
        }
    }

    /// The record's words, low word first, in the profile's format. No number is cut to fit.
    pub fn pack(&self, profile: &Profile) -> Result<Vec<u32>, PackError> {
        let (format, metrics) = (&profile.record, self.tally.metrics());
        let own = (format.map().filter(|_| holds(format, metrics)))
            .ok_or(PackError::Format { format: format.code, metrics })?;
        if self.place.is_some_and(|place| !place.is_aligned()) {
            return Err(PackError::Place);
        }
        let Place { dst, base, .. } = self.place.unwrap_or(NOWHERE);
        Event::new(self.src, dst, base, TransactionType::default()).check(profile)?;
        let fields = self.fields(profile, own);
        match fields.iter().find(|(field, value)| *value > field.max()) {
            Some(&(field, value)) => Err(PackError::TooLarge { field: field.name, value }),
            None => Ok((0..format.words).map(|index| word_of(&fields, index)).collect()),
        }
    }

    /// Each field with its value. The base is cut to the profile's width.
    fn fields(&self, profile: &Profile, own: MapFields) -> [(Field, u64); 15] {
        let (format, place) = (&profile.record, self.place.unwrap_or(NOWHERE));
        let latency = self.tally.bytes.and(self.tally.latency).unwrap_or_default();
        [
            (COUNT, self.tally.count & COUNT.max()),
            (own.count_high, self.tally.count >> COUNT.width),
            (REASON, self.reason as u64),
            (KIND, self.kind as u64),
            (TAG, tag::MAP.into()),
            (format.source, self.src.into()),
            (format.destination, place.dst.into()),
            (format.base, place.base.get() & ((1 << profile.address_bits) - 1)),
            (own.span, place.bytes_log2.into()),
            (own.metrics, self.tally.metrics() as u64),
            (BYTES, self.tally.bytes.unwrap_or(0)),
            (TIMED, latency.count),
            (LONGEST, latency.max),
            (LATENCY, latency.sum),
            (WAITED, latency.waited),
        ]
    }
}

/// What a last-resort row has for a place.
pub(crate) const NOWHERE: Place = Place::new(0, WordAddress::new(0), 0);

pub(crate) fn has_map_tag(words: &[u32]) -> bool {
    TAG.read(words) == u64::from(tag::MAP)
}

fn holds(format: &RecordFormat, metrics: Metrics) -> bool {
    let has = |field: Field| field.lsb + field.width <= u32::BITS * format.words as u32;
    (!metrics.has_bytes() || has(BYTES)) && (!metrics.has_latency() || has(WAITED))
}
