//! The choices that are fixed when a monitor is built.

use core::fmt;

use crate::{
    ControlPort, Core, Metrics, Monitors, Profile, RecordFormat, SourceBits, Tap, WatchedBus, map,
    reg, uart,
};

/// What a whole monitor is built with. The gateware and the model are made from the same value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Build {
    /// The profile.
    pub profile: Profile,
    /// The monitors.
    pub monitors: Monitors,
    /// The tap.
    pub tap: Tap,
    /// The bus that a memory bus's tap watches.
    pub bus: WatchedBus,
    /// The control port.
    pub port: ControlPort,
    /// The records that the ring holds: a power of two.
    pub ring_depth: u32,
    /// The events that the FIFO holds: a power of two.
    pub fifo_depth: u32,
    /// The frequency of the monitor's clock. Only a serial port uses it.
    pub clock_hz: u32,
    /// A serial port's bits a second.
    pub baud: u32,
    /// The entries of FRL_map's table: a power of two.
    pub map_entries: u32,
    /// What FRL_map measures.
    pub metrics: Metrics,
    /// The bits of an entry's count in FRL_map, so that a test can reach its limit.
    #[doc(hidden)]
    pub map_count_bits: u32,
    /// What `seen` and `counted` start from, so that a test can reach their carries.
    #[doc(hidden)]
    pub totals_start: u64,
}

/// Why a [`Build`] cannot be built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BuildError {
    /// A buffer's depth is no power of two, or out of range.
    Depth {
        /// The buffer's name.
        buffer: &'static str,
        /// What was asked for.
        depth: u32,
        /// The greatest depth.
        most: u32,
    },
    /// A width of the watched bus is out of range.
    Width {
        /// What it is the width of.
        signal: &'static str,
        /// What was asked for.
        width: u32,
        /// The greatest width.
        most: u32,
    },
    /// The clock cannot make the serial port's rate.
    Baud {
        /// The clock.
        clock_hz: u32,
        /// The rate.
        baud: u32,
    },
    /// The watched data bus's width is no power of two, or out of range.
    DataWidth {
        /// What was asked for.
        width: u32,
    },
    /// The source's bits are not all within an id.
    SourceBits {
        /// What was asked for.
        bits: SourceBits,
        /// The bits of an id.
        id_bits: u32,
    },
    /// The width of `burstcount` or `size` is out of range.
    BurstWidth {
        /// What was asked for.
        width: u32,
        /// The greatest width, if the protocol has such a signal.
        most: Option<u32>,
    },
    /// [`Tap::System`] was asked for with no list of taps.
    NoTaps,
    /// FRL_map's table is no power of two, or out of range.
    MapEntries {
        /// What was asked for.
        entries: u32,
    },
    /// FRL_map is not built for this profile.
    MapProfile {
        /// The profile's name.
        profile: &'static str,
    },
    /// Bytes or latency were asked for without FRL_map.
    MetricsWithoutMap {
        /// What was asked for.
        metrics: Metrics,
    },
    /// The tap cannot tell bytes or latency.
    TapMetrics {
        /// What was asked for.
        metrics: Metrics,
    },
}

impl Build {
    const LEAST_DEPTH: u32 = 4;
    #[doc(hidden)]
    pub const DEEPEST_FIFO: u32 = 4096;
    const WIDEST_DATA: u32 = 1024;
    /// With fewer, a sample strays too far from the middle of its bit.
    const LEAST_CLOCKS_PER_BIT: u32 = 8;
    const BAUD_PERCENT: u64 = 2;

    /// FRL_dyn between event ports and PCI. The ring and the FIFO are 256 deep, which is one row of
    /// iCE40 block RAMs each. A serial port would run at 115200 baud from 12 MHz.
    pub const fn new(profile: Profile) -> Self {
        Self {
            profile,
            monitors: Monitors::Dynamic,
            tap: Tap::Events,
            bus: WatchedBus::DEFAULT,
            port: ControlPort::Pci,
            ring_depth: 256,
            fifo_depth: 256,
            clock_hz: 12_000_000,
            baud: uart::DEFAULT_BAUD,
            map_entries: map::DEFAULT_ENTRIES,
            metrics: Metrics::Count,
            map_count_bits: map::COUNT_BITS,
            totals_start: 0,
        }
    }

    /// Checks that the depths, the bus's widths, a serial port's rate and FRL_map can be built.
    pub fn check(&self) -> Result<(), BuildError> {
        let deepest_ring = reg::ring::REGISTER.words / self.record_format().words as u32;
        Self::check_depth("ring", self.ring_depth, deepest_ring)?;
        Self::check_depth("FIFO", self.fifo_depth, Self::DEEPEST_FIFO)?;
        if self.port == ControlPort::Uart && !self.makes_baud() {
            return Err(BuildError::Baud { clock_hz: self.clock_hz, baud: self.baud });
        }
        if self.tap == Tap::System {
            return Err(BuildError::NoTaps);
        }
        self.check_bus()?;
        self.check_map()
    }

    /// Checks that a buffer's depth is a power of two, and in range.
    #[doc(hidden)]
    pub fn check_depth(buffer: &'static str, depth: u32, most: u32) -> Result<(), BuildError> {
        let fits = depth.is_power_of_two() && (Self::LEAST_DEPTH..=most).contains(&depth);
        if fits { Ok(()) } else { Err(BuildError::Depth { buffer, depth, most }) }
    }

    fn check_bus(&self) -> Result<(), BuildError> {
        let signals = [
            ("address", self.bus.address_bits, WatchedBus::MOST_ADDRESS_BITS),
            ("id", self.bus.id_bits, WatchedBus::MOST_ID_BITS),
        ];
        for (signal, width, most) in signals {
            if !(1..=most).contains(&width) {
                return Err(BuildError::Width { signal, width, most });
            }
        }
        let width = self.bus.data_bits;
        if !width.is_power_of_two() || !(u8::BITS..=Self::WIDEST_DATA).contains(&width) {
            return Err(BuildError::DataWidth { width });
        }
        let (id_bits, most) = (self.bus.id_bits, self.bus.most_burst_bits(self.tap));
        match (self.bus.source_bits, self.bus.burst_bits) {
            (Some(bits), _) if bits.high() >= id_bits => {
                Err(BuildError::SourceBits { bits, id_bits })
            }
            (_, Some(width)) if !(1..=most.unwrap_or(0)).contains(&width) => {
                Err(BuildError::BurstWidth { width, most })
            }
            _ => Ok(()),
        }
    }

    fn check_map(&self) -> Result<(), BuildError> {
        let (entries, metrics) = (self.map_entries, self.metrics);
        let sizes = map::LEAST_ENTRIES..=map::MOST_ENTRIES;
        if !entries.is_power_of_two() || !sizes.contains(&entries) {
            Err(BuildError::MapEntries { entries })
        } else if metrics > self.tap.metrics() {
            Err(BuildError::TapMetrics { metrics })
        } else if metrics.has_bytes() && !self.monitors.has_map() {
            Err(BuildError::MetricsWithoutMap { metrics })
        } else if self.monitors.has_map() && self.profile.core != Core::Pipeline {
            Err(BuildError::MapProfile { profile: self.profile.name })
        } else {
            Ok(())
        }
    }

    fn makes_baud(&self) -> bool {
        let ideal_clock = u64::from(self.clocks_per_bit()) * u64::from(self.baud);
        self.baud >= uart::LEAST_BAUD
            && self.clocks_per_bit() >= Self::LEAST_CLOCKS_PER_BIT
            && 100 * ideal_clock.abs_diff(self.clock_hz.into()) <= Self::BAUD_PERCENT * ideal_clock
    }

    /// The whole number of clocks that is nearest to a bit on the serial line.
    pub fn clocks_per_bit(&self) -> u32 {
        let (clock_hz, baud) = (u64::from(self.clock_hz), u64::from(self.baud));
        (clock_hz + baud / 2).checked_div(baud).unwrap_or(0) as u32
    }

    /// The bits of the widest word address that is not `lost`.
    pub const fn address_bits(&self) -> u32 {
        if self.monitors.has_dynamic() {
            self.profile.address_bits
        } else {
            self.profile.static_address_bits
        }
    }

    /// The format of the records in the ring.
    pub const fn record_format(&self) -> RecordFormat {
        if self.monitors.has_map() {
            RecordFormat::for_map(&self.profile, self.metrics)
        } else {
            self.profile.record
        }
    }

    /// What the `map_capability` register reads.
    pub const fn map_capability(&self) -> u32 {
        use reg::map_capability::*;
        let word = ENTRIES_LOG2.put(self.map_entries.trailing_zeros());
        self.monitors.has_map() as u32 * (word | METRICS.put(self.metrics as u32))
    }

    /// What the `capability` register reads.
    pub const fn capability(&self) -> u32 {
        use reg::capability::*;
        let dynamic = self.monitors.has_dynamic() as u32;
        PROFILE.put(self.profile.code)
            | DYNAMIC.put(dynamic)
            | STATIC.put(self.monitors.has_static() as u32)
            | MAP.put(self.monitors.has_map() as u32)
            | ANCHORED.put(dynamic * self.profile.can_anchor() as u32)
            | ENTRIES.put(dynamic * self.profile.entries as u32)
            | ID_BITS.put(self.profile.id_bits)
            | ADDRESS_BITS.put(self.address_bits())
    }

    /// What the `geometry` register reads.
    pub const fn geometry(&self) -> u32 {
        use reg::geometry::*;
        let format = self.record_format();
        let own_words = if format.code == self.profile.record.code { format.words } else { 0 };
        RING_LOG2.put(self.ring_depth.trailing_zeros())
            | FIFO_LOG2.put(self.fifo_depth.trailing_zeros())
            | RECORD_WORDS.put(own_words as u32)
            | RECORD_FORMAT.put(format.code)
            | TAP.put(self.tap as u32)
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Depth { buffer, depth, most } => write!(
                formatter,
                "a {buffer} depth of {depth} cannot be built: use a power of two from {} to {most}",
                Build::LEAST_DEPTH
            ),
            Self::Width { signal, width, most } => {
                write!(formatter, "an {signal} of {width} bits cannot be built: use 1 to {most}")
            }
            Self::DataWidth { width } => write!(
                formatter,
                "a data bus of {width} bits cannot be watched: use a power of two from 8 to {}",
                Build::WIDEST_DATA
            ),
            Self::SourceBits { bits, id_bits } => write!(
                formatter,
                "bits {bits} are not in an id of {id_bits} bits: give the id's whole width, or \
                 lower bits"
            ),
            Self::BurstWidth { width, most: Some(most) } => write!(
                formatter,
                "a burst width of {width} bits cannot be built on this bus: use 1 to {most}"
            ),
            Self::BurstWidth { most: None, .. } => {
                formatter.write_str("only Avalon and TileLink have a burst width: leave it out")
            }
            Self::NoTaps => formatter.write_str("a system needs its list of taps"),
            Self::MapEntries { entries } => write!(
                formatter,
                "a table of {entries} entries cannot be built: use a power of two from {} to {}",
                map::LEAST_ENTRIES,
                map::MOST_ENTRIES
            ),
            Self::MapProfile { profile } => {
                write!(formatter, "profile {profile} has no FRL_map: use profile soc or wide")
            }
            Self::MetricsWithoutMap { metrics } => {
                write!(
                    formatter,
                    "only FRL_map measures {}: add it to the monitors",
                    metrics.name()
                )
            }
            Self::TapMetrics { metrics } => write!(
                formatter,
                "this tap cannot measure {}: only count, or tap a memory bus or event ports",
                metrics.name()
            ),
            Self::Baud { clock_hz, baud } => write!(
                formatter,
                "a clock of {clock_hz} Hz cannot make {baud} baud: use a rate of {} or more that is \
                 within {}% of the clock divided by a whole number from {} up",
                uart::LEAST_BAUD,
                Build::BAUD_PERCENT,
                Build::LEAST_CLOCKS_PER_BIT
            ),
        }
    }
}

impl core::error::Error for BuildError {}
