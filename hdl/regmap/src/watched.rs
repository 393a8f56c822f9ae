//! The shape of the bus that a tap watches.

use crate::{SourceBits, Tap};

/// What a bus's addresses count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AddressUnit {
    /// Bytes.
    Byte,
    /// Words as wide as the data bus: see [`WatchedBus::data_bits`].
    Word,
}

/// A memory bus, as far as a tap cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WatchedBus {
    /// The bits of an address.
    pub address_bits: u32,
    /// What an address counts.
    pub address_unit: AddressUnit,
    /// The bits of the data bus, a power of two.
    pub data_bits: u32,
    /// The bits of the bus's ids, or of the tag input that names the source on a bus with none.
    pub id_bits: u32,
    /// Whether the bus has another clock than the monitor.
    pub own_clock: bool,
    /// The part of an id that is the source. With `None`, all of it.
    pub source_bits: Option<SourceBits>,
    /// The bits of Avalon's `burstcount` or of TileLink's `size`. With `None`, the most that can be.
    pub burst_bits: Option<u32>,
    /// In a system: the number that is added to its `source_bits`, or that it has without any.
    #[doc(hidden)]
    pub first_source: Option<u32>,
}

impl WatchedBus {
    /// The widest address that a tap takes.
    pub const MOST_ADDRESS_BITS: u32 = 64;
    /// The widest id that a tap takes.
    pub const MOST_ID_BITS: u32 = 32;
    /// Byte addresses and data of 32 bits, and ids of 4, on the monitor's clock.
    pub const DEFAULT: Self = Self {
        address_bits: 32,
        address_unit: AddressUnit::Byte,
        data_bits: 32,
        id_bits: 4,
        own_clock: false,
        source_bits: None,
        burst_bits: None,
        first_source: None,
    };

    /// The bits of an id that tell sources apart.
    pub const fn source_width(&self) -> u32 {
        match (self.source_bits, self.first_source) {
            (Some(bits), _) => bits.width(),
            (None, Some(_)) => 0,
            (None, None) => self.id_bits,
        }
    }

    /// The bits of the byte address that an address stands for.
    #[doc(hidden)]
    pub const fn byte_address_bits(&self) -> u32 {
        match self.address_unit {
            AddressUnit::Byte => self.address_bits,
            AddressUnit::Word => self.address_bits + (self.data_bits / 8).ilog2(),
        }
    }

    /// The widest `burstcount` or `size` with which a burst's bytes fit a count of 16 bits, or
    /// `None` if the protocol has neither.
    pub fn most_burst_bits(&self, tap: Tap) -> Option<u32> {
        const BURSTCOUNT: u32 = 11;
        const SIZE: u32 = 4;
        match tap {
            Tap::Avalon => {
                Some(BURSTCOUNT.min(crate::map::COST_BITS - (self.data_bits / 8).ilog2()))
            }
            Tap::TileLink => Some(SIZE),
            _ => None,
        }
    }
}
