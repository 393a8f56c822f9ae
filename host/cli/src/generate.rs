//! `hsc gen`.

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use hsc_analysis::Size;
use hsc_flow::{ExportError, Language};
use hsc_hdl::{ImageRam, PciIds};
use hsc_regmap::{Build, ControlPort, Monitors, Profile, Tap};

use crate::failure::wrong_call;
use crate::output::OutputFile;
use crate::{files, values};

const LANGUAGES: &[(&str, Language)] = &[("verilog", Language::Verilog), ("vhdl", Language::Vhdl)];
const TAPS: &[(&str, Tap)] =
    &[("events", Tap::Events), ("blink", Tap::BLink), ("generator", Tap::Generator)];
const PORTS: &[(&str, ControlPort)] = &[
    ("pci", ControlPort::Pci),
    ("uart", ControlPort::Uart),
    ("registers", ControlPort::Registers),
];
const MONITORS: &[(&str, Monitors)] =
    &[("dyn", Monitors::Dynamic), ("stat", Monitors::Static), ("both", Monitors::Both)];

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  hsc gen frl-dyn --profile soc -o frl_dyn.v\n  \
                        hsc gen monitor --monitors both -o hsc_monitor.vhd")]
pub struct Args {
    /// What to export
    block: Block,
    /// The size of the monitor
    #[arg(long, default_value = "classic", value_parser = values::profile())]
    profile: Profile,
    /// What a whole monitor holds: FRL_dyn, FRL_stat or both [default: dyn]
    #[arg(long, value_parser = values::one_of(MONITORS, |(name, _)| name))]
    monitors: Option<(&'static str, Monitors)>,
    /// Where a whole monitor's events come from [default: events]
    #[arg(long, value_parser = values::one_of(TAPS, |(name, _)| name))]
    tap: Option<(&'static str, Tap)>,
    /// How a host reaches a whole monitor [default: pci]
    #[arg(long, value_parser = values::one_of(PORTS, |(name, _)| name))]
    port: Option<(&'static str, ControlPort)>,
    /// The frequency of `clk`, which a serial port needs
    #[arg(long, value_name = "HZ")]
    clock_hz: Option<u32>,
    /// The serial port's rate [default: 115200]
    #[arg(long)]
    baud: Option<u32>,
    /// Leave the loader out of the PCI target
    #[arg(long)]
    no_loader: bool,
    /// The size of the loader's RAM [default: 2MiB]
    #[arg(long, value_name = "SIZE", conflicts_with = "no_loader")]
    image_ram: Option<Size>,
    /// The language [default: vhdl for a FILE that ends in .vhd or .vhdl, else verilog]
    #[arg(long, value_parser = values::one_of(LANGUAGES, |(name, _)| name))]
    lang: Option<(&'static str, Language)>,
    /// The top module's name, which also prefixes the others [default: the block's, with _
    /// for -, or hsc_monitor]
    #[arg(long, value_name = "TOP")]
    name: Option<String>,
    /// The file to write; `-` is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Block {
    /// The dynamic monitor's core: events in, records out
    FrlDyn,
    /// The static monitor's core: events and table writes in, records out
    FrlStat,
    /// The PCI target, with a register port for a monitor and a loader for its FPGA
    PciTarget,
    /// The B-Link tap: SCI packets in, events out in another clock domain
    BlinkTap,
    /// The whole monitor: FIFO, cores, ring and registers behind the PCI target
    Monitor,
}

impl Block {
    pub fn default_name(self) -> &'static str {
        match self {
            Self::FrlDyn => "frl_dyn",
            Self::FrlStat => "frl_stat",
            Self::PciTarget => "pci_target",
            Self::BlinkTap => "blink_tap",
            Self::Monitor => "hsc_monitor",
        }
    }

    pub fn export(
        self,
        build: Build,
        loader: Option<ImageRam>,
        name: &str,
        language: Language,
    ) -> Result<String> {
        let design = match self {
            Self::FrlDyn => hsc_hdl::frl_dyn(build.profile),
            Self::FrlStat => hsc_hdl::frl_stat(build.profile),
            Self::PciTarget => match loader {
                Some(ram) => hsc_hdl::pci_target_with_loader(PciIds::default(), ram),
                None => hsc_hdl::pci_target(PciIds::default()),
            },
            Self::BlinkTap => hsc_hdl::blink_tap(),
            Self::Monitor => hsc_hdl::monitor(build, PciIds::default())?,
        };
        hsc_flow::export(design.as_ref(), name, language).map_err(|error| match error {
            ExportError::TopName(_) => wrong_call("--name", error),
            _ => error.into(),
        })
    }
}

impl Args {
    fn loader(&self) -> Result<Option<ImageRam>> {
        let option = if self.no_loader { "--no-loader" } else { "--image-ram" };
        if (self.no_loader || self.image_ram.is_some()) && !matches!(self.block, Block::PciTarget) {
            return Err(wrong_call(option, "only `hsc gen pci-target` has a loader"));
        }
        let ram = self.image_ram.map(|Size(bytes)| ImageRam::new(bytes)).transpose();
        let ram = ram.map_err(|error| wrong_call(option, error))?.unwrap_or_default();
        Ok((!self.no_loader).then_some(ram))
    }

    fn fit_port(&self, build: &mut Build) -> Result<()> {
        if let Some((_, port)) = self.port {
            if !matches!(self.block, Block::Monitor) {
                let cause = "only a whole monitor has this choice: use `hsc gen monitor`";
                return Err(wrong_call("--port", cause));
            }
            build.port = port;
        }
        let no_serial = "only a serial port needs it: use `hsc gen monitor --port uart`";
        match (build.port, self.clock_hz, self.baud) {
            (ControlPort::Uart, Some(clock_hz), baud) => {
                (build.clock_hz, build.baud) = (clock_hz, baud.unwrap_or(build.baud));
                build.check().map_err(|error| wrong_call("--baud", error))
            }
            (ControlPort::Uart, None, _) => {
                Err(wrong_call("--clock-hz", "a serial port needs the frequency of `clk`"))
            }
            (_, Some(_), _) => Err(wrong_call("--clock-hz", no_serial)),
            (_, _, Some(_)) => Err(wrong_call("--baud", no_serial)),
            _ => Ok(()),
        }
    }

    fn language(&self) -> Language {
        let chosen = self.lang.map(|(_, language)| language);
        chosen.or_else(|| Language::of_file(&self.output)).unwrap_or(Language::Verilog)
    }

    pub fn execute(self) -> Result<()> {
        let name = self.name.as_deref().unwrap_or(self.block.default_name());
        let mut build = Build::new(self.profile);
        if let Some((_, monitors)) = self.monitors {
            if !matches!(self.block, Block::Monitor) {
                return Err(wrong_call(
                    "--monitors",
                    "only a whole monitor has this choice: use `hsc gen monitor`",
                ));
            }
            build.monitors = monitors;
        }
        if let Some((_, tap)) = self.tap {
            if !matches!(self.block, Block::Monitor) {
                return Err(wrong_call(
                    "--tap",
                    "only a whole monitor has a tap: use `hsc gen monitor`",
                ));
            }
            build.tap = tap;
        }
        self.fit_port(&mut build)?;
        let text = self.block.export(build, self.loader()?, name, self.language())?;
        if files::is_standard(&self.output) {
            return files::print(|out| out.write_all(text.as_bytes()));
        }
        OutputFile::create(&self.output)?.fill(|out| out.write_all(text.as_bytes()))?.commit()
    }
}
