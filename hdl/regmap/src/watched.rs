//! The shape of the bus that a tap watches.

/// What a bus's addresses count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AddressUnit {
    /// Bytes.
    Byte,
    /// Words as wide as the data bus: see [`WatchedBus::data_bits`].
    Word,
}

/// An AXI or a Wishbone bus, as far as a tap cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WatchedBus {
    /// The bits of an address.
    pub address_bits: u32,
    /// What an address counts.
    pub address_unit: AddressUnit,
    /// The bits of the data bus, a power of two. Only an address that counts words depends on it.
    pub data_bits: u32,
    /// The bits of AXI4's ids, or of the tag input that names the source on the other buses.
    pub id_bits: u32,
    /// Whether the bus has another clock than the monitor.
    pub own_clock: bool,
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
    };
}
