//! What a capture says about itself.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroU64;
use std::time::SystemTime;

use hsc_regmap::{Monitors, Profile, RecordFormat};

use super::chunk::{MAJOR, MAJOR_OF_OTHER_FORMATS};
use super::payload::{Decoder, Encoder};
use super::{Damage, front, map};
use crate::{Cache, Epochs, MapSettings, Settings};

/// Tells a capture from every other, and stays with its copies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CaptureId([u64; 2]);

impl CaptureId {
    fn random() -> Self {
        // The standard library keys its hashers from the operating system's random numbers.
        let half = || RandomState::new().hash_one((SystemTime::now(), std::process::id()));
        Self([half(), half()])
    }
}

impl fmt::Display for CaptureId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}{:016x}", self.0[0], self.0[1])
    }
}

/// A named sum of FRL_stat's counters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CounterName {
    /// Its name.
    pub name: String,
    /// Bit `n` is set if hardware counter `n` is part of it.
    pub parts: u64,
}

/// The first chunk of a capture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// Its identity.
    pub id: CaptureId,
    /// The monitor's profile.
    pub profile: Profile,
    /// The monitors that were fitted.
    pub monitors: Monitors,
    /// The node that the monitor sat on.
    pub node: u32,
    /// The rank of the process that was watched, in a parallel job.
    pub rank: Option<u32>,
    /// The number of ranks in that job, if its launcher said.
    pub ranks: Option<u32>,
    /// The range, window, type mask and split that the monitor was given.
    pub settings: Settings,
    /// The bytes of a range in reports. Above the monitor's own, the host sums them.
    pub granularity: u64,
    /// When the monitor was flushed.
    pub epochs: Epochs,
    /// The name of the trace or device, without directories.
    pub source: String,
    /// FRL_stat's counters, if it was configured.
    pub counters: Option<Vec<CounterName>>,
    /// FRL_map's settings, if it was the one that counted.
    pub map: Option<MapSettings>,
    /// The cache that each source had in front of the monitor, if any.
    pub cache: Option<Cache>,
    /// The records' format, unless it is the profile's own.
    other_format: Option<RecordFormat>,
}

impl Header {
    /// The header of a new capture on node 0, with an id of its own.
    pub fn new(profile: Profile, monitors: Monitors, settings: Settings) -> Self {
        Self {
            id: CaptureId::random(),
            profile,
            monitors,
            node: 0,
            rank: None,
            ranks: None,
            settings,
            granularity: settings.range_bytes(),
            epochs: Epochs::None,
            source: String::new(),
            counters: None,
            map: None,
            cache: None,
            other_format: None,
        }
    }

    /// The format in which the records are stored.
    pub fn record_format(&self) -> RecordFormat {
        self.other_format.unwrap_or(self.profile.record)
    }

    /// Stores the records in `format`, such as a [device's](crate::Capabilities::record_format).
    pub fn set_record_format(&mut self, format: RecordFormat) {
        self.other_format = (format != self.profile.record).then_some(format);
    }

    /// The profile to pack and unpack the records with, if their format holds its widths.
    pub(super) fn packing(&self) -> Result<Profile, Damage> {
        let format = self.record_format();
        let holds_map = self.map.is_none() || format.map().is_some();
        self.profile.with_format(format).filter(|_| holds_map).ok_or(Damage::Field("record format"))
    }

    pub(super) fn major_version(&self) -> u16 {
        if self.record_format() == self.profile.record { MAJOR } else { MAJOR_OF_OTHER_FORMATS }
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        let mut out = Encoder::default();
        out.numbers(&self.id.0);
        out.text(self.profile.name);
        out.numbers(&[self.monitors.has_dynamic().into(), self.monitors.has_static().into()]);
        out.numbers(
            &[self.node, self.rank.is_some().into(), self.rank.unwrap_or(0)].map(u64::from),
        );
        out.numbers(&[self.settings.init.pack(), self.settings.mode()].map(u64::from));
        out.numbers(&[self.granularity]);
        out.numbers(&match self.epochs {
            Epochs::None => [0, 0],
            Epochs::Automatic => [1, 0],
            Epochs::Events(length) => [2, length.get()],
            Epochs::Ticks(length) => [3, length.get()],
            Epochs::Femtoseconds(length) => [4, length.get()],
        });
        out.text(&self.source);
        let counters = self.counters.as_deref().unwrap_or_default();
        out.numbers(&[self.counters.is_some().into(), counters.len() as u64]);
        for counter in counters {
            out.text(&counter.name);
            out.numbers(&[counter.parts]);
        }
        out.numbers(&[self.ranks.unwrap_or(0).into(), self.record_format().code.into()]);
        out.numbers(&[self.monitors.has_map().into()]);
        map::encode_settings(&mut out, self.map);
        front::encode_cache(&mut out, self.cache);
        out.0
    }

    /// The header, and the code of its record format: one that is unknown is no damage.
    pub(super) fn decode(mut input: Decoder) -> Result<(Self, u32), Damage> {
        let id = CaptureId([input.number("id")?, input.number("id")?]);
        let profile = Profile::named(&input.text("profile")?).ok_or(Damage::Field("profile"))?;
        let (has_dynamic, has_static) = (input.flag("monitor")?, input.flag("monitor")?);
        let node = input.number("node")?;
        let rank = input.flag("rank")?.then_some(input.number("rank")?);
        let settings = Settings::unpack(input.number("init word")?, input.number("mode")?);
        let granularity = input.number("granularity")?;
        let epochs = match (input.number::<u8>("epoch")?, NonZeroU64::new(input.number("epoch")?)) {
            (0, _) => Epochs::None,
            (1, _) => Epochs::Automatic,
            (2, Some(length)) => Epochs::Events(length),
            (3, Some(length)) => Epochs::Ticks(length),
            (4, Some(length)) => Epochs::Femtoseconds(length),
            _ => return Err(Damage::Field("epoch")),
        };
        let source = input.text("source")?;
        let counter = |input: &mut Decoder| {
            Ok(CounterName { name: input.text("counter")?, parts: input.number("counter")? })
        };
        let counters = input.flag("counter")?.then_some(input.list("counter", counter)?);
        let ranks =
            Some(input.added(|input| input.number("number of ranks"))?).filter(|&it| it > 0);
        let format = input.added(|input| input.number("record format"))?;
        let has_map = input.added(|input| input.flag("monitor"))?;
        let map = input.added(|input| map::decode_settings(input, &profile))?;
        let monitors = Monitors::of(has_dynamic, has_static, has_map)
            .filter(|_| has_map || map.is_none())
            .ok_or(Damage::Field("monitor"))?;
        if map.is_some_and(|map| granularity != 1 << map.range_log2) {
            return Err(Damage::Field("granularity"));
        }
        let header = Self {
            id,
            profile,
            monitors,
            node,
            rank,
            ranks,
            settings,
            granularity,
            epochs,
            source,
            counters,
            map,
            cache: input.added(front::decode_cache)?,
            other_format: None,
        };
        Ok((header, format))
    }
}
