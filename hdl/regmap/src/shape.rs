//! The inside of FRL_map's table.

use crate::{Build, Tap};

/// The sizes and the rules that FRL_map's gateware and its twin share, for one of the two banks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The bits of a source that can be set.
    pub source_bits: u32,
    /// Whether a destination can be other than zero.
    pub has_destinations: bool,
    /// The bits of a word address that can be set.
    pub address_bits: u32,
    /// The bits of a slot in each way.
    pub way_bits: u32,
    /// The bits of a slot at each coarse level.
    pub coarse_bits: [u32; 2],
    /// An entry with this count moves on.
    pub count_limit: u64,
    /// So does one with this many bytes or clocks.
    pub sum_limit: u64,
}

impl Shape {
    /// The places that a key may take. Each has a hash of its own.
    pub const WAYS: usize = 4;
    /// How many more address bits each coarse level leaves out.
    pub const COARSE_SHIFTS: [u32; 2] = [5, 10];
    /// The bits that an entry's sums have more than its count.
    pub const SUM_EXTRA_BITS: u32 = 9;

    /// A resident with less credit than this can be displaced. A free slot has none.
    pub const SAFE: u32 = 1024;
    /// What a hit earns, where a miss costs one. More would let a stream's pages stay too long.
    pub const GAIN: u32 = 4;
    /// From this credit on a hit earns nothing, so a key that has cooled goes in under 800 misses.
    pub const RICH: u32 = Self::SAFE + 768;

    /// The records that wait for the ring.
    pub const QUEUE: u32 = 16;
    /// While fewer wait, the link keeps up, and anything may join them.
    pub const CALM: u32 = 5;
    /// While fewer wait, so may a count of [`LARGE`](Self::LARGE). The rest is kept for overflows.
    pub const TIGHT: u32 = 14;
    /// A count that is worth a place on a link that does not keep up.
    pub const LARGE: u64 = 256;

    /// The shape of this build's banks.
    pub fn of(build: &Build) -> Self {
        let (id_bits, entries_log2) = (build.profile.id_bits, build.map_entries.ilog2());
        let on_a_bus = build.tap.watches_a_bus() || build.tap == Tap::System;
        let on_the_bus = build.bus.byte_address_bits().saturating_sub(2).max(1);
        let count_limit = 1 << (build.map_count_bits - 1);
        Self {
            source_bits: if on_a_bus { id_bits.min(build.bus.source_width()) } else { id_bits },
            has_destinations: !on_a_bus,
            address_bits: build.profile.address_bits.min(if on_a_bus {
                on_the_bus
            } else {
                u32::MAX
            }),
            way_bits: entries_log2 - (2 * Self::WAYS).ilog2(),
            coarse_bits: [5, 4].map(|fewer| entries_log2.saturating_sub(fewer).max(1)),
            count_limit,
            sum_limit: count_limit << Self::SUM_EXTRA_BITS,
        }
    }

    /// The slot of a key that has only bit `position` set. Any other key's is the XOR over its bits.
    ///
    /// A key is its base, then its kind, source and destination. Its slot is its remainder as a
    /// polynomial, so neighbouring ranges never share one, whatever their size. Three terms in
    /// the divisor keep the logic small.
    pub fn slot_of_bit(way: usize, slot_bits: u32, position: u32) -> u32 {
        let divisor = 1 << slot_bits | 1 << (way as u32 % slot_bits) | 1;
        (0..position).fold(1, |slot, _| (slot << 1) ^ ((slot >> (slot_bits - 1)) * divisor))
    }
}
