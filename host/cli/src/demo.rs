//! `hsc demo`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use hsc_analysis::{DeviceAddress, Measurement, Simulation, measure_generated, write_csv};
use hsc_flow::Language;
use hsc_host::{Driver, EventList};
use hsc_regmap::reg::generator_events::EVENTS;
use hsc_regmap::{Profile, Tap};
use hsc_sim::workload;

use crate::failure::say;
use crate::generate::Block;
use crate::output::OutputFile;
use crate::{device, files, presentation};

const PROFILE: Profile = Profile::CLASSIC;
const SEED: u64 = 1;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  hsc demo && gtkwave hsc-demo/demo.vcd\n  hsc demo --device serial:/dev/ttyUSB1"
)]
pub struct Args {
    /// The directory for the waveform, the Verilog and the trace
    #[arg(short, long, value_name = "DIR", default_value = "hsc-demo")]
    output: PathBuf,
    #[arg(help = device::help("Run a board's traffic generator, and no simulation"))]
    #[arg(long, conflicts_with = "output")]
    device: Option<DeviceAddress>,
    #[command(flatten)]
    place: device::Place,
    /// How many events the board generates
    #[arg(long, value_name = "N", default_value_t = 20_000, requires = "device")]
    #[arg(value_parser = clap::value_parser!(u32).range(..=EVENTS.max() as i64))]
    events: u32,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        match &self.device {
            Some(device) => self.on_board(&self.place.on(device)),
            None => self.in_simulation(),
        }
    }

    fn on_board(&self, address: &DeviceAddress) -> Result<()> {
        let mut driver = Driver::probe(device::open(address)?)?;
        say(format_args!(
            "The board's generator makes {} accesses. Four sources each work on a page of their\n\
             own, read a shared one at 0x3000, and now and then a cold one of node 1...\n",
            self.events
        ));
        let report = measure_generated(&mut driver, self.events)?;
        files::print(|out| report.write_text(presentation::TOP, out))
    }

    fn in_simulation(&self) -> Result<()> {
        fs::create_dir_all(&self.output)
            .with_context(|| format!("cannot create the directory {}", self.output.display()))?;
        let [vcd, verilog, trace] =
            ["demo.vcd", "hsc_monitor.v", "demo.csv"].map(|name| self.output.join(name));

        let accesses = workload::heat(SEED).events;
        let events = workload::with_responses(&accesses);
        let mut simulation = Simulation::new(PROFILE);
        simulation.build.tap = Tap::BLink;
        let design = Block::Monitor.design(simulation.build, None)?;
        let text = hsc_flow::export(&*design, Block::Monitor.default_name(), Language::Verilog)?;
        let waves = OutputFile::create(&vcd)?;
        simulation.waves = Some(waves.writer()?);
        let drafts = [
            waves,
            OutputFile::create(&verilog)?.fill(|out| out.write_all(text.as_bytes()))?,
            OutputFile::create(&trace)?.fill(|out| write_csv(&events, out))?,
        ];

        say(format_args!(
            "Four nodes compute the heat of a plate. Their {} accesses cross a B-Link as requests\n\
             and responses. The {PROFILE} monitor's gateware, simulated clock by clock and read\n\
             over PCI, counts the requests and filters the responses...\n",
            accesses.len()
        ));
        let mut requests = Measurement::default();
        requests.plan = requests.plan.with_types("request".parse()?);
        let report = simulation.run(&requests, &mut EventList::new(&events))?;
        drafts.into_iter().try_for_each(OutputFile::commit)?;

        files::print(|out| report.write_text(presentation::TOP, out))?;
        say(format_args!(
            "\nNode 3 has the most rows of the plate (0x100000 and 0x200000), so the others\n\
             spin on the barrier in node 0's page 0x3000.\n\n\
             Waveform  {}\nVerilog   {}\nTrace     {}",
            vcd.display(),
            verilog.display(),
            trace.display()
        ));
        Ok(())
    }
}
