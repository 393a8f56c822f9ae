//! What a monitor says about itself.

use hsc_regmap::reg::{self, capability, geometry, interrupt_status, map_capability, status};
use hsc_regmap::{Metrics, Monitors, Profile, RecordFormat, Tap, code, map};

use super::link;
use crate::record::format_with_code;
use crate::{Bus, DriverError, MapSettings, Settings, Window};

/// What a monitor was built with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Capabilities {
    /// Its profile, with the entries and widths that the device itself reports.
    pub profile: Profile,
    /// The monitors that are fitted. Without FRL_dyn the profile has no entries.
    pub monitors: Monitors,
    /// Whether windows may be anchored.
    pub can_anchor: bool,
    /// The format of the records in its ring.
    pub record_format: RecordFormat,
    /// The records that its ring holds.
    pub ring_depth: u32,
    /// The events that its FIFO holds.
    pub fifo_depth: u32,
    /// The entries of FRL_map's table, or zero without it.
    pub map_entries: u32,
    /// What FRL_map measures.
    pub metrics: Metrics,
    /// Whether it has [several named taps](crate::Driver::taps).
    pub has_named_taps: bool,
}

impl Capabilities {
    /// Whether it has FRL_dyn or FRL_map, so that its records add up to `counted`.
    pub const fn counts_ranges(&self) -> bool {
        self.monitors.has_dynamic() || self.monitors.has_map()
    }

    /// Whether it can take these settings. With `map`, FRL_map is to count.
    pub fn check(&self, settings: Settings, map: Option<MapSettings>) -> Result<(), DriverError> {
        if map.is_some() && !self.monitors.has_map() {
            return Err(DriverError::NoMap);
        }
        if settings.window == Window::Anchored && !self.can_anchor {
            return Err(DriverError::CannotAnchor(self.profile.name));
        }
        Ok(map.map_or(Ok(()), |map| map.check(&self.profile))?)
    }

    /// Identifies the device, by reads alone.
    pub(super) fn read(bus: &mut impl Bus) -> Result<Self, DriverError> {
        let identity = link::read(bus, &reg::identity::REGISTER)?;
        if identity != code::IDENTITY {
            return Err(DriverError::Identity(identity));
        }
        let version = link::read(bus, &reg::version::REGISTER)?;
        if version != code::VERSION {
            return Err(DriverError::Version(version));
        }
        let capability = link::read(bus, &capability::REGISTER)?;
        let geometry = link::read(bus, &geometry::REGISTER)?;
        let unsupported = || DriverError::Unsupported { capability, geometry };
        let profile = Profile::with_code(capability::PROFILE.get(capability));
        let (profile, code) =
            (profile.ok_or_else(unsupported)?, geometry::RECORD_FORMAT.get(geometry));
        let format = format_with_code(code, &profile).ok_or(DriverError::RecordFormat(code))?;
        let found = Self::unpack(profile, format, capability, geometry).ok_or_else(unsupported)?;
        if !found.monitors.has_map() {
            return Ok(found);
        }
        found.with_map(link::read(bus, &map_capability::REGISTER)?).ok_or_else(unsupported)
    }

    fn with_map(self, word: u32) -> Option<Self> {
        let map_entries = 1 << map_capability::ENTRIES_LOG2.get(word);
        let metrics = Metrics::with_code(map_capability::METRICS.get(word))?;
        // The length of a sweep's wait follows from the entries.
        let servable = self.record_format.map().is_some() && map_entries <= map::MOST_ENTRIES;
        servable.then_some(Self { map_entries, metrics, ..self })
    }

    fn unpack(
        mut profile: Profile,
        record_format: RecordFormat,
        capability: u32,
        geometry: u32,
    ) -> Option<Self> {
        profile.entries = capability::ENTRIES.get(capability) as usize;
        profile.id_bits = capability::ID_BITS.get(capability);
        profile.address_bits = capability::ADDRESS_BITS.get(capability);
        let ring_depth = 1 << geometry::RING_LOG2.get(geometry);
        let fifo_depth = 1 << geometry::FIFO_LOG2.get(geometry);

        let [dynamic, stat, map] = [capability::DYNAMIC, capability::STATIC, capability::MAP]
            .map(|bit| bit.is_set(capability));
        let monitors = Monitors::of(dynamic, stat, map)?;

        let own_words = if record_format == profile.record { record_format.words } else { 0 };
        let servable = geometry::RECORD_WORDS.get(geometry) as usize == own_words
            && [record_format, profile.record].iter().all(|&it| profile.with_format(it).is_some())
            && profile.entries as u32 <= reg::live::REGISTER.words / reg::LIVE_STRIDE
            && ring_depth <= reg::ring::REGISTER.words / record_format.words as u32
            // The length of every wait follows from the FIFO's depth.
            && fifo_depth <= u32::from(u16::MAX);
        let can_anchor = capability::ANCHORED.is_set(capability);
        servable.then_some(Self {
            profile,
            monitors,
            can_anchor,
            record_format,
            ring_depth,
            fifo_depth,
            map_entries: 0,
            metrics: Metrics::Count,
            has_named_taps: geometry::TAP.get(geometry) == Tap::System as u32,
        })
    }
}

/// What a monitor was doing in one clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Status {
    /// No event, command or record is on its way to the ring.
    pub idle: bool,
    /// The last command has not finished.
    pub command_pending: bool,
    /// The ring has no room for a record.
    pub ring_full: bool,
    /// The FIFO has no room for an event.
    pub fifo_full: bool,
    /// The FIFO holds an event.
    pub fifo_busy: bool,
    /// FRL_dyn is working on an event, a flush or a record.
    pub dynamic_busy: bool,
    /// FRL_stat is working on an event, a flush or a record.
    pub static_busy: bool,
    /// FRL_map is working on an event, a sweep or a record.
    pub map_busy: bool,
    /// FRL_map's sweep has not ended.
    pub sweeping: bool,
}

impl Status {
    pub(super) fn unpack(word: u32) -> Self {
        Self {
            idle: status::IDLE.is_set(word),
            command_pending: status::COMMAND_PENDING.is_set(word),
            ring_full: status::RING_FULL.is_set(word),
            fifo_full: status::FIFO_FULL.is_set(word),
            fifo_busy: status::FIFO_BUSY.is_set(word),
            dynamic_busy: status::DYNAMIC_BUSY.is_set(word),
            static_busy: status::STATIC_BUSY.is_set(word),
            map_busy: status::MAP_BUSY.is_set(word),
            sweeping: status::SWEEPING.is_set(word),
        }
    }
}

/// The causes of an interrupt that stand, enabled or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Interrupts {
    /// The ring is filled beyond its threshold.
    pub ring: bool,
    /// A static counter has overflowed.
    pub overflow: bool,
}

impl Interrupts {
    pub(super) fn unpack(word: u32) -> Self {
        Self {
            ring: interrupt_status::RING.is_set(word),
            overflow: interrupt_status::OVERFLOW.is_set(word),
        }
    }
}
