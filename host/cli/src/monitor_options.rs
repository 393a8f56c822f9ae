//! The options that say what a whole monitor is built with.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hsc_flow::SystemFile;
use hsc_hdl::{Design, PciIds};
use hsc_host::text;
use hsc_regmap::{AddressUnit, Build, ControlPort, Metrics, SourceBits, Tap};

use crate::failure::{only_if, say};
use crate::values::one_of;
use crate::{counter_options, files};

/// Far more bytes than sixteen taps take.
const LARGEST_SYSTEM: u64 = 64 << 10;

type Named<T> = (&'static str, T);

const TAPS: &[Tap] = &[
    Tap::Events,
    Tap::Axi,
    Tap::AxiLite,
    Tap::Wishbone,
    Tap::WishbonePipelined,
    Tap::Ahb,
    Tap::Apb,
    Tap::Avalon,
    Tap::TileLink,
    Tap::Obi,
    Tap::BLink,
    Tap::Generator,
];
const PORTS: &[Named<ControlPort>] = &[
    ("pci", ControlPort::Pci),
    ("axi-lite", ControlPort::AxiLite),
    ("wishbone", ControlPort::Wishbone),
    ("uart", ControlPort::Uart),
    ("registers", ControlPort::Registers),
];
const UNITS: &[Named<AddressUnit>] = &[("byte", AddressUnit::Byte), ("word", AddressUnit::Word)];

#[derive(clap::Args)]
#[group(id = "whole_monitor")]
pub struct Args {
    #[command(flatten)]
    counters: counter_options::Args,
    /// What FRL_map measures; each includes those before it [default: count]
    #[arg(long, value_parser = one_of(Metrics::ALL, Metrics::name))]
    metrics: Option<Metrics>,
    /// Where a whole monitor's events come from [default: events]
    #[arg(long, value_parser = one_of(TAPS, Tap::name))]
    tap: Option<Tap>,
    /// A TOML file that lists several named taps, in the place of --tap
    #[arg(long, value_name = "FILE", conflicts_with = "tap")]
    system: Option<PathBuf>,
    /// How a host reaches a whole monitor [default: pci]
    #[arg(long, value_parser = one_of(PORTS, |(name, _)| name))]
    port: Option<Named<ControlPort>>,
    /// The bits of the watched bus's address [default: 32]
    #[arg(long, value_name = "BITS")]
    address_width: Option<u32>,
    /// What the watched bus's address counts: bytes, or words of --data-width [default: byte]
    #[arg(long, value_parser = one_of(UNITS, |(name, _)| name))]
    address_unit: Option<Named<AddressUnit>>,
    /// The bits of the watched data bus [default: 32]
    #[arg(long, value_name = "BITS")]
    data_width: Option<u32>,
    /// The bits of the bus's ids, or of the tag input that names the source [default: 4]
    #[arg(long, value_name = "BITS")]
    id_width: Option<u32>,
    /// The bits of an id that are the source, such as 9:8 behind a crossbar [default: all]
    #[arg(long, value_name = "HI:LO")]
    source_bits: Option<SourceBits>,
    /// The bits of Avalon's burstcount or of TileLink's size [default: the most, 11 or 4]
    #[arg(long, value_name = "BITS")]
    burst_width: Option<u32>,
    /// Give the watched bus a clock of its own, `mon_clk`
    #[arg(long)]
    tap_clock: bool,
    /// The records that the ring holds, a power of two [default: 256]
    #[arg(long, value_name = "RECORDS")]
    ring_depth: Option<u32>,
    /// The events that the FIFO holds, a power of two [default: 256]
    #[arg(long, value_name = "EVENTS")]
    fifo_depth: Option<u32>,
    /// The frequency of `clk`, which a serial port needs
    #[arg(long, value_name = "HZ")]
    clock_hz: Option<u32>,
    /// The serial port's rate [default: 115200]
    #[arg(long)]
    baud: Option<u32>,
}

impl Args {
    /// `build` with these options. A block that is not `whole` takes at most FRL_map's.
    pub fn build(&self, mut build: Build, whole: bool) -> Result<Build> {
        build.metrics = self.metrics.unwrap_or(build.metrics);
        build.tap = self.tap.unwrap_or(build.tap);
        build.port = self.port.map_or(build.port, |(_, port)| port);
        build.bus.address_bits = self.address_width.unwrap_or(build.bus.address_bits);
        build.bus.address_unit = self.address_unit.map_or(build.bus.address_unit, |(_, unit)| unit);
        build.bus.data_bits = self.data_width.unwrap_or(build.bus.data_bits);
        build.bus.id_bits = self.id_width.unwrap_or(build.bus.id_bits);
        build.bus.source_bits = self.source_bits;
        build.bus.burst_bits = self.burst_width;
        build.bus.own_clock = self.tap_clock;
        build.ring_depth = self.ring_depth.unwrap_or(build.ring_depth);
        build.fifo_depth = self.fifo_depth.unwrap_or(build.fifo_depth);
        build.clock_hz = self.clock_hz.unwrap_or(build.clock_hz);
        build.baud = self.baud.unwrap_or(build.baud);
        self.refuse_what_does_not_apply(&build, whole)?;
        self.counters.apply(&mut build)?;
        Ok(build)
    }

    /// The whole monitor.
    pub fn design(&self, build: Build) -> Result<Box<dyn Design>> {
        if let Some(path) = &self.system {
            return system(build, path);
        }
        let design = hsc_hdl::monitor(build, PciIds::default())?;
        warn_of_wide_sources(&build);
        Ok(design)
    }

    fn refuse_what_does_not_apply(&self, build: &Build, whole: bool) -> Result<()> {
        let parts = [
            ("--monitors", self.counters.list.chosen().is_some()),
            ("--tap", self.tap.is_some()),
            ("--system", self.system.is_some()),
            ("--port", self.port.is_some()),
            ("--ring-depth", self.ring_depth.is_some()),
            ("--fifo-depth", self.fifo_depth.is_some()),
        ];
        only_if(whole, &parts, "only a whole monitor has this choice: use `hsc gen monitor`")?;
        let map = [
            ("--map-entries", self.counters.map_entries.is_some()),
            ("--metrics", self.metrics.is_some()),
        ];
        only_if(
            whole || build.monitors.has_map(),
            &map,
            "only FRL_map has this choice: use `hsc gen frl-map` or `hsc gen monitor --monitors map`",
        )?;
        let bus = [
            ("--address-width", self.address_width.is_some()),
            ("--address-unit", self.address_unit.is_some()),
            ("--data-width", self.data_width.is_some()),
            ("--id-width", self.id_width.is_some()),
            ("--source-bits", self.source_bits.is_some()),
            ("--burst-width", self.burst_width.is_some()),
            ("--tap-clock", self.tap_clock),
        ];
        only_if(
            self.system.is_none(),
            &bus,
            "each tap of a system has its own: put it in the file",
        )?;
        only_if(
            build.tap.watches_a_bus(),
            &bus,
            "only a memory bus's tap needs it: choose one with --tap",
        )?;
        only_if(
            build.bus.address_unit == AddressUnit::Word
                || build.metrics.has_bytes()
                || build.bus.most_burst_bits(build.tap).is_some(),
            &[("--data-width", self.data_width.is_some())],
            "this build does not depend on it: add `--address-unit word` or `--metrics bytes`, or \
             leave it out",
        )?;
        let is_serial = build.port == ControlPort::Uart;
        let serial = [("--clock-hz", self.clock_hz.is_some()), ("--baud", self.baud.is_some())];
        only_if(
            is_serial,
            &serial,
            "only a serial port needs it: use `hsc gen monitor --port uart`",
        )?;
        only_if(
            !is_serial,
            &[("--clock-hz", self.clock_hz.is_none())],
            "a serial port needs the frequency of `clk`",
        )
    }
}

fn system(build: Build, path: &Path) -> Result<Box<dyn Design>> {
    let (name, file) = files::open(path)?;
    let mut bytes = Vec::new();
    file.take(LARGEST_SYSTEM + 1)
        .read_to_end(&mut bytes)
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(
        bytes.len() as u64 <= LARGEST_SYSTEM,
        "{name} is larger than {} KiB: is it a system file?",
        LARGEST_SYSTEM >> 10
    );
    let file = SystemFile::parse(&name, &text::decode(&bytes))?;
    hsc_hdl::system(build, file.taps(), PciIds::default())
        .map_err(|error| file.locate(&error).map_or_else(|| error.into(), Into::into))
}

fn warn_of_wide_sources(build: &Build) {
    let (given, held) = (build.bus.source_width(), build.profile.id_bits);
    if build.tap.watches_a_bus() && given > held {
        let top = build.bus.source_bits.map_or(build.bus.id_bits - 1, SourceBits::high);
        say(format_args!(
            "warning: a source has {given} bits here, and {held} in profile {}: transfers from \
             source {} and up will be lost\nhint: name the master's bits of the id with \
             --source-bits, such as {top}:{}",
            build.profile.name,
            1 << held,
            top - 1
        ));
    }
}
