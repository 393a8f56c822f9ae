//! The sizes in which the monitor is built.

use crate::{Metrics, RecordFormat};

/// How FRL_dyn takes its events.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Core {
    /// The original's state machine: three or four clocks an event, anchored or aligned windows.
    FiveState,
    /// One event a clock, aligned windows.
    Pipeline,
}

/// One size of the monitor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    /// The name on the command line.
    pub name: &'static str,
    /// The value of [`capability::PROFILE`](crate::reg::capability::PROFILE).
    pub code: u32,
    /// FRL_dyn's core.
    pub core: Core,
    /// FRL_dyn's entries.
    pub entries: usize,
    /// The bits of a source or destination id.
    pub id_bits: u32,
    /// The bits of a word address.
    pub address_bits: u32,
    /// The bits of a node in FRL_stat's page table.
    pub static_node_bits: u32,
    /// The bits of a word address in FRL_stat.
    pub static_address_bits: u32,
    /// The format of live entries, and of a ring or a capture that names no other.
    pub record: RecordFormat,
}

impl Profile {
    /// The original monitor.
    pub const CLASSIC: Self = Self {
        name: "classic",
        code: 1,
        core: Core::FiveState,
        entries: 16,
        id_bits: 5,
        address_bits: 28,
        static_node_bits: 4,
        static_address_bits: 30,
        record: RecordFormat::TWO_WORDS,
    };

    /// For 32-bit systems.
    pub const SOC: Self = Self {
        name: "soc",
        code: 2,
        core: Core::Pipeline,
        entries: 16,
        id_bits: 5,
        address_bits: 30,
        static_node_bits: 5,
        static_address_bits: 30,
        record: RecordFormat::TWO_WORDS,
    };

    /// For 64-bit systems and traces.
    pub const WIDE: Self = Self {
        name: "wide",
        code: 3,
        core: Core::Pipeline,
        entries: 32,
        id_bits: 8,
        address_bits: 62,
        static_node_bits: 8,
        static_address_bits: 62,
        record: RecordFormat::FOUR_WORDS,
    };

    /// Every profile, smallest first.
    pub const ALL: &[Self] = &[Self::CLASSIC, Self::SOC, Self::WIDE];

    /// The profile with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|profile| profile.name == name)
    }

    /// The profile with this [`code`](Self::code).
    pub fn with_code(code: u32) -> Option<Self> {
        Self::ALL.iter().copied().find(|profile| profile.code == code)
    }

    /// The profile for records in `format`, if that holds its ids and addresses.
    pub const fn with_format(self, format: RecordFormat) -> Option<Self> {
        let holds = self.id_bits <= format.source.width && self.address_bits <= format.base.width;
        if holds { Some(Self { record: format, ..self }) } else { None }
    }

    /// Whether a window may start at the first address seen.
    pub const fn can_anchor(&self) -> bool {
        matches!(self.core, Core::FiveState)
    }
}

impl RecordFormat {
    /// The shortest format that holds FRL_map's records in this profile.
    pub const fn for_map(profile: &Profile, metrics: Metrics) -> Self {
        match metrics {
            Metrics::Latency => Self::MAP_SIXTEEN_WORDS,
            Metrics::Count if profile.with_format(Self::MAP_FOUR_WORDS).is_some() => {
                Self::MAP_FOUR_WORDS
            }
            _ => Self::MAP_EIGHT_WORDS,
        }
    }
}

impl core::fmt::Display for Profile {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter.pad(self.name)
    }
}
