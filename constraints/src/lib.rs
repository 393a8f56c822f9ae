//! The boards that HSC builds bitstreams for. None has been tried in hardware.

#![no_std]

use hsc_regmap::{Monitors, Profile};

/// An FPGA family, which decides the tools.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Lattice iCE40, constrained by a `.pcf` file.
    Ice40,
    /// Lattice ECP5, constrained by an `.lpf` file.
    Ecp5,
}

/// What stands between the monitor and the pins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wiring {
    /// A UART, LEDs and a traffic generator.
    Development,
    /// PCI and B-Link, through the pads of [`PCI_CARD`].
    PciCard,
}

/// A clock that the design must keep up with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    /// The net's name in the top module.
    pub name: &'static str,
    /// Its frequency.
    pub hz: u32,
}

/// An FPGA with its pins and clocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Board {
    /// The name that `hsc build --board` takes.
    pub name: &'static str,
    /// The FPGA's family.
    pub family: Family,
    /// The options that name the part to nextpnr.
    pub part: &'static [&'static str],
    /// The text of the constraints file.
    pub constraints: &'static str,
    /// A Python script that nextpnr runs before it places anything.
    pub floorplan: Option<&'static str>,
    /// The clocks, the monitor's first.
    pub clocks: &'static [Clock],
    /// The top module's kind.
    pub wiring: Wiring,
    /// Whether the top module must hold an ESP32's `wifi_gpio0` high.
    pub has_esp32: bool,
    /// The profile of the images that are shipped.
    pub profile: Profile,
    /// The images that are shipped, the default first.
    pub images: &'static [Monitors],
    /// The largest table of FRL_map that its block RAM holds in that profile, or zero for none.
    pub most_map_entries: u32,
}

/// The Verilog module `pci_card`: iCE40 pads around `hsc_monitor`.
pub const PCI_CARD: &str = include_str!("../pci_card.v");

const HX8K: &[&str] = &["--hx8k", "--package", "ct256"];

impl Board {
    /// Every board.
    pub const ALL: &[Self] = &[Self::HX8K_BREAKOUT, Self::ULX3S_25F, Self::PCI_HX8K];

    /// Lattice's iCE40-HX8K breakout board, which holds one monitor at a time.
    pub const HX8K_BREAKOUT: Self = Self {
        name: "hx8k-breakout",
        family: Family::Ice40,
        part: HX8K,
        constraints: include_str!("../hx8k-breakout.pcf"),
        floorplan: None,
        clocks: &[Clock { name: "clk", hz: 12_000_000 }],
        wiring: Wiring::Development,
        has_esp32: false,
        profile: Profile::CLASSIC,
        images: &[Monitors::Dynamic, Monitors::Static],
        most_map_entries: 0,
    };

    /// The ULX3S with an LFE5U-25F.
    pub const ULX3S_25F: Self = Self {
        name: "ulx3s-25f",
        family: Family::Ecp5,
        part: &["--25k", "--package", "CABGA381", "--speed", "6"],
        constraints: include_str!("../ulx3s-25f.lpf"),
        floorplan: None,
        clocks: &[Clock { name: "clk", hz: 25_000_000 }],
        wiring: Wiring::Development,
        has_esp32: true,
        profile: Profile::SOC,
        images: &[Monitors::Both, Monitors::All],
        most_map_entries: 4096,
    };

    /// A PCI card with an HX8K. Its pinout is an example: no such board exists.
    pub const PCI_HX8K: Self = Self {
        name: "pci-hx8k",
        family: Family::Ice40,
        part: HX8K,
        constraints: include_str!("../pci-hx8k.pcf"),
        floorplan: Some(include_str!("../pci_floorplan.py")),
        clocks: &[
            Clock { name: "clk", hz: 33_333_333 },
            Clock { name: "blink_clk", hz: 50_000_000 },
        ],
        wiring: Wiring::PciCard,
        has_esp32: false,
        profile: Profile::CLASSIC,
        images: &[Monitors::Dynamic],
        most_map_entries: 0,
    };
}
