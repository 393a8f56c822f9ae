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
}

impl Tap {
    /// Whether it watches an AXI or a Wishbone bus, which a [`WatchedBus`](crate::WatchedBus) describes.
    pub const fn watches_a_bus(self) -> bool {
        matches!(self, Self::Axi | Self::AxiLite | Self::Wishbone | Self::WishbonePipelined)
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
