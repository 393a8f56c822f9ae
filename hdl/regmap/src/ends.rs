//! A monitor's two ends: the tap and the control port.

use crate::Metrics;

/// Where a monitor's events come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tap {
    /// Ports that carry ready-made events.
    Events = 0,
    /// SCI packets on a 64-bit bus with a clock of its own.
    BLink = 1,
    /// A built-in source of known [traffic](crate::traffic), which the host starts.
    Generator = 2,
    /// AXI4's address channels. The source is the transaction's id.
    Axi = 3,
    /// AXI4-Lite's address channels. The source is a tag input.
    AxiLite = 4,
    /// Classic Wishbone, which counts at ACK. The source is a tag input.
    Wishbone = 5,
    /// Pipelined Wishbone, which counts a request that is not stalled. The source is a tag input.
    WishbonePipelined = 6,
    /// AHB-Lite or AHB5, which counts each beat. The source is HMASTER.
    Ahb = 7,
    /// APB, which counts at PREADY. The source is a tag input.
    Apb = 8,
    /// Avalon-MM. The source is a tag input.
    Avalon = 9,
    /// TileLink UL or UH. The source is channel A's.
    TileLink = 10,
    /// OBI. The source is `aid`.
    Obi = 11,
    /// Several named taps, which the [`system`](crate::reg::system) registers list.
    System = 12,
}

impl Tap {
    /// The taps that watch one memory bus.
    pub const BUSES: &[Self] = &[
        Self::Axi,
        Self::AxiLite,
        Self::Wishbone,
        Self::WishbonePipelined,
        Self::Ahb,
        Self::Apb,
        Self::Avalon,
        Self::TileLink,
        Self::Obi,
    ];

    /// Its name in commands and files.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Events => "events",
            Self::BLink => "blink",
            Self::Generator => "generator",
            Self::Axi => "axi",
            Self::AxiLite => "axi-lite",
            Self::Wishbone => "wishbone",
            Self::WishbonePipelined => "wishbone-pipelined",
            Self::Ahb => "ahb",
            Self::Apb => "apb",
            Self::Avalon => "avalon",
            Self::TileLink => "tilelink",
            Self::Obi => "obi",
            Self::System => "system",
        }
    }

    /// Whether it watches one memory bus, which a [`WatchedBus`](crate::WatchedBus) describes.
    pub const fn watches_a_bus(self) -> bool {
        !matches!(self, Self::Events | Self::BLink | Self::Generator | Self::System)
    }

    /// The most that it can tell of a transfer.
    pub const fn metrics(self) -> Metrics {
        match self {
            Self::BLink | Self::Generator => Metrics::Count,
            _ => Metrics::Latency,
        }
    }
}

/// How a host reaches a monitor's registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ControlPort {
    /// PCI_Target.
    Pci,
    /// The bare register bus, as a second FPGA behind PCI_Target has it.
    Registers,
    /// A serial line that speaks [UARTBone](crate::uart).
    Uart,
    /// An AXI4-Lite subordinate.
    AxiLite,
    /// A Wishbone slave, for classic and pipelined masters.
    Wishbone,
}
