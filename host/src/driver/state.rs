//! What a monitor says about itself.

use hsc_regmap::reg::{self, capability, geometry, interrupt_status, status};
use hsc_regmap::{Monitors, Profile, code};

use super::link;
use crate::{Bus, DriverError};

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
    /// The records that its ring holds.
    pub ring_depth: u32,
    /// The events that its FIFO holds.
    pub fifo_depth: u32,
}

impl Capabilities {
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
        Self::unpack(capability, geometry).ok_or(DriverError::Unsupported { capability, geometry })
    }

    fn unpack(capability: u32, geometry: u32) -> Option<Self> {
        let mut profile = Profile::with_code(capability::PROFILE.get(capability))?;
        profile.entries = capability::ENTRIES.get(capability) as usize;
        profile.id_bits = capability::ID_BITS.get(capability);
        profile.address_bits = capability::ADDRESS_BITS.get(capability);
        let ring_depth = 1 << geometry::RING_LOG2.get(geometry);
        let fifo_depth = 1 << geometry::FIFO_LOG2.get(geometry);

        let fitted = [capability::DYNAMIC, capability::STATIC].map(|bit| bit.is_set(capability));
        let monitors = match fitted {
            [true, false] => Monitors::Dynamic,
            [false, true] => Monitors::Static,
            [true, true] => Monitors::Both,
            [false, false] => return None,
        };

        let layout = profile.record;
        let servable = geometry::RECORD_WORDS.get(geometry) as usize == layout.words
            && profile.id_bits <= layout.source.width
            && profile.address_bits <= layout.base.width
            && profile.entries as u32 <= reg::live::REGISTER.words / reg::LIVE_STRIDE
            && ring_depth <= reg::ring::REGISTER.words / layout.words as u32
            // The length of every wait follows from the FIFO's depth.
            && fifo_depth <= u32::from(u16::MAX);
        let can_anchor = capability::ANCHORED.is_set(capability);
        servable.then_some(Self { profile, monitors, can_anchor, ring_depth, fifo_depth })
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
