//! `hsc gen`.

use anyhow::Result;
use clap::ValueEnum;
use hsc_analysis::Size;
use hsc_hdl::{Design, ImageRam, PciIds};
use hsc_regmap::{Build, Monitors, Profile};

use crate::failure::wrong_call;
use crate::{export_options, monitor_options, values};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  hsc gen frl-dyn --profile soc -o frl_dyn.v\n  \
                        hsc gen monitor --profile soc --tap axi --port axi-lite -o hsc_monitor.vhd\n  \
                        hsc gen monitor --profile soc --tap axi --monitors map --metrics latency")]
pub struct Args {
    // First, since each field takes its value out of what clap has parsed.
    #[command(flatten)]
    recipe: export_options::Recipe<Args>,
    /// What to export
    block: Block,
    /// The size of the monitor
    #[arg(long, default_value = "classic", value_parser = values::profile())]
    profile: Profile,
    #[command(flatten)]
    monitor: monitor_options::Args,
    /// Leave the loader out of the PCI target
    #[arg(long)]
    no_loader: bool,
    /// The size of the loader's RAM [default: 2MiB]
    #[arg(long, value_name = "SIZE", conflicts_with = "no_loader")]
    image_ram: Option<Size>,
    #[command(flatten)]
    export: export_options::Args,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Block {
    /// The dynamic monitor's core: events in, records out
    FrlDyn,
    /// The static monitor's core: events and table writes in, records out
    FrlStat,
    /// The core that never loses a count: two events a clock in, words of records out
    FrlMap,
    /// The PCI target, with a register port for a monitor and a loader for its FPGA
    PciTarget,
    /// The B-Link tap: SCI packets in, events out in another clock domain
    BlinkTap,
    /// The whole monitor: a tap, the cores, the ring and a control port
    Monitor,
}

impl Block {
    pub fn default_name(self) -> &'static str {
        match self {
            Self::FrlDyn => "frl_dyn",
            Self::FrlStat => "frl_stat",
            Self::FrlMap => "frl_map",
            Self::PciTarget => "pci_target",
            Self::BlinkTap => "blink_tap",
            Self::Monitor => "hsc_monitor",
        }
    }

    pub fn design(self, build: Build, loader: Option<ImageRam>) -> Result<Box<dyn Design>> {
        Ok(match self {
            Self::FrlDyn => hsc_hdl::frl_dyn(build.profile),
            Self::FrlStat => hsc_hdl::frl_stat(build.profile),
            Self::FrlMap => hsc_hdl::frl_map(build)?,
            Self::PciTarget => match loader {
                Some(ram) => hsc_hdl::pci_target_with_loader(PciIds::default(), ram),
                None => hsc_hdl::pci_target(PciIds::default()),
            },
            Self::BlinkTap => hsc_hdl::blink_tap(),
            Self::Monitor => hsc_hdl::monitor(build, PciIds::default())?,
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

    pub fn execute(self) -> Result<()> {
        let mut build = Build::new(self.profile);
        if matches!(self.block, Block::FrlMap) {
            build.monitors = Monitors::Map;
        }
        let build = self.monitor.build(build, matches!(self.block, Block::Monitor))?;
        let design = match (self.block, self.loader()?) {
            (Block::Monitor, _) => self.monitor.design(build)?,
            (block, loader) => block.design(build, loader)?,
        };
        self.export.write(&*design, self.block.default_name(), &self.recipe.0)
    }
}
