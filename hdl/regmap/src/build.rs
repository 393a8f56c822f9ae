//! The choices that are fixed when a monitor is built.

use core::fmt;

use crate::{Profile, reg};

/// What a whole monitor is built with. The gateware and the model are made from the same value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Build {
    /// The profile.
    pub profile: Profile,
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

    /// A monitor whose ring and FIFO are 256 deep, which is one row of iCE40 block RAMs each.
    pub const fn new(profile: Profile) -> Self {
        Self { profile, ring_depth: 256, fifo_depth: 256, totals_start: 0 }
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

    /// What the `capability` register reads.
    pub const fn capability(&self) -> u32 {
        use reg::capability::*;
        PROFILE.put(self.profile.code)
            | DYNAMIC.put(1)
            | ANCHORED.put(self.profile.can_anchor() as u32)
            | ENTRIES.put(self.profile.entries as u32)
            | ID_BITS.put(self.profile.id_bits)
            | ADDRESS_BITS.put(self.profile.address_bits)
    }

    /// What the `geometry` register reads.
    pub const fn geometry(&self) -> u32 {
        use reg::geometry::*;
        RING_LOG2.put(self.ring_depth.trailing_zeros())
            | FIFO_LOG2.put(self.fifo_depth.trailing_zeros())
            | RECORD_WORDS.put(self.profile.record.words as u32)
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
