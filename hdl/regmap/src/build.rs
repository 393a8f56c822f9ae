//! The choices that are fixed when a monitor is built.

use core::fmt;

use crate::{Profile, reg};

/// Which of the two monitors are fitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Monitors {
    /// FRL_dyn.
    Dynamic,
    /// FRL_stat. An event is `counted` if it matches an event entry, and otherwise `filtered`.
    Static,
    /// Both take each event together, and the totals are FRL_dyn's.
    Both,
}

impl Monitors {
    /// Whether FRL_dyn is among them.
    pub const fn has_dynamic(self) -> bool {
        !matches!(self, Self::Static)
    }

    /// Whether FRL_stat is among them.
    pub const fn has_static(self) -> bool {
        !matches!(self, Self::Dynamic)
    }
}

/// Where a monitor's events come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tap {
    /// Ports that carry ready-made events.
    Events = 0,
    /// SCI packets on a 64-bit bus with a clock of its own.
    BLink = 1,
}

/// How a host reaches a monitor's registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ControlPort {
    /// PCI_Target.
    Pci,
    /// The bare register bus, as a second FPGA behind PCI_Target has it.
    Registers,
}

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
    /// The control port.
    pub port: ControlPort,
    /// The records that the ring holds: a power of two.
    pub ring_depth: u32,
    /// The events that the FIFO holds: a power of two.
    pub fifo_depth: u32,
    /// What `seen` and `counted` start from, so that a test can reach their carries.
    #[doc(hidden)]
    pub totals_start: u64,
}

/// A buffer depth that cannot be built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DepthError {
    buffer: &'static str,
    depth: u32,
    most: u32,
}

impl Build {
    const LEAST_DEPTH: u32 = 4;
    const DEEPEST_FIFO: u32 = 4096;

    /// FRL_dyn between event ports and PCI. The ring and the FIFO are 256 deep, which is one row of
    /// iCE40 block RAMs each.
    pub const fn new(profile: Profile) -> Self {
        Self {
            profile,
            monitors: Monitors::Dynamic,
            tap: Tap::Events,
            port: ControlPort::Pci,
            ring_depth: 256,
            fifo_depth: 256,
            totals_start: 0,
        }
    }

    /// Checks that both depths can be built.
    pub fn check(&self) -> Result<(), DepthError> {
        let deepest_ring = reg::ring::REGISTER.words / self.profile.record.words as u32;
        let buffers = [
            ("ring", self.ring_depth, deepest_ring),
            ("FIFO", self.fifo_depth, Self::DEEPEST_FIFO),
        ];
        for (buffer, depth, most) in buffers {
            if !depth.is_power_of_two() || !(Self::LEAST_DEPTH..=most).contains(&depth) {
                return Err(DepthError { buffer, depth, most });
            }
        }
        Ok(())
    }

    /// The bits of the widest word address that is not `lost`.
    pub const fn address_bits(&self) -> u32 {
        if self.monitors.has_dynamic() {
            self.profile.address_bits
        } else {
            self.profile.static_address_bits
        }
    }

    /// What the `capability` register reads.
    pub const fn capability(&self) -> u32 {
        use reg::capability::*;
        let dynamic = self.monitors.has_dynamic() as u32;
        PROFILE.put(self.profile.code)
            | DYNAMIC.put(dynamic)
            | STATIC.put(self.monitors.has_static() as u32)
            | ANCHORED.put(dynamic * self.profile.can_anchor() as u32)
            | ENTRIES.put(dynamic * self.profile.entries as u32)
            | ID_BITS.put(self.profile.id_bits)
            | ADDRESS_BITS.put(self.address_bits())
    }

    /// What the `geometry` register reads.
    pub const fn geometry(&self) -> u32 {
        use reg::geometry::*;
        RING_LOG2.put(self.ring_depth.trailing_zeros())
            | FIFO_LOG2.put(self.fifo_depth.trailing_zeros())
            | RECORD_WORDS.put(self.profile.record.words as u32)
            | TAP.put(self.tap as u32)
    }
}

impl fmt::Display for DepthError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { buffer, depth, most } = self;
        let least = Build::LEAST_DEPTH;
        write!(
            formatter,
            "a {buffer} depth of {depth} cannot be built: use a power of two from {least} to {most}"
        )
    }
}

impl core::error::Error for DepthError {}
