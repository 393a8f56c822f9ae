//! What a user may say about a bus.

use hsc_regmap::SourceBits;

use super::role::SignalRole;

/// The rule by which a bus makes a transfer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum BusProtocol {
    /// AXI4 or AXI4-Lite: VALID and READY on an address channel.
    Axi,
    /// Classic Wishbone: CYC, STB and ACK.
    Wishbone,
    /// Pipelined Wishbone: CYC and STB without STALL.
    WishbonePipelined,
    /// AHB-Lite or AHB5: HTRANS is NONSEQ or SEQ, with HREADY.
    Ahb,
    /// APB: PSEL, PENABLE and PREADY.
    Apb,
    /// Avalon-MM: `read` or `write` without `waitrequest`.
    Avalon,
    /// TileLink UL or UH: a message on channel A.
    TileLink,
    /// OBI: `req` and `gnt`.
    Obi,
}

/// What an address signal counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AddressUnit {
    /// Bytes.
    Byte,
    /// Words as wide as the data bus.
    Word,
}

impl AddressUnit {
    /// Every unit.
    pub const ALL: &[Self] = &[Self::Byte, Self::Word];

    /// Its name on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Byte => "byte",
            Self::Word => "word",
        }
    }
}

/// Which bus to read, and how. Whatever is left out is looked for in the waveform.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WaveformOptions {
    /// The protocol.
    pub bus: Option<BusProtocol>,
    /// The clock's path, with scopes joined by dots. `none` takes each time step for a sample.
    pub clock: Option<String>,
    /// What the paths of the bus's signals start with.
    pub prefix: Option<String>,
    /// Signals that the prefix does not lead to. The path `none` leaves a role empty.
    pub signals: Vec<(SignalRole, String)>,
    /// What the address counts.
    pub address_unit: Option<AddressUnit>,
    /// Gives every event source 0, whatever its id.
    pub merge_sources: bool,
    /// The bits of an id that are the source. Answers are still matched on the whole id.
    pub source_bits: Option<SourceBits>,
    /// How many sources the monitor tells apart. One beyond them is an error that says which bits
    /// of the id would fit.
    pub source_limit: Option<u32>,
    /// Reads every bus, each as a named source on its own clock. `bus` and `prefix` then narrow the
    /// choice, and `source_bits` gives the buses that have those bits a source for each value.
    pub all_buses: bool,
}

impl WaveformOptions {
    pub(crate) fn tell_of_a_bus(&self) -> bool {
        let Self {
            bus,
            clock,
            prefix,
            signals,
            address_unit,
            source_bits,
            merge_sources: _,
            source_limit: _,
            all_buses,
        } = self;
        bus.is_some()
            || clock.is_some()
            || prefix.is_some()
            || !signals.is_empty()
            || address_unit.is_some()
            || source_bits.is_some()
            || *all_buses
    }
}
