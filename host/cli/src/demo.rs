//! `hsc demo`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use hsc_analysis::{Plan, Size, write_csv};
use hsc_flow::Language;
use hsc_host::{EventList, Window};
use hsc_regmap::Profile;
use hsc_sim::workload;

use crate::failure::say;
use crate::generate::Block;
use crate::output::OutputFile;
use crate::simulation::Simulation;
use crate::{files, run};

const PROFILE: Profile = Profile::CLASSIC;
const PAGE: Size = Size(4096);
const SEED: u64 = 1;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  hsc demo && gtkwave hsc-demo/demo.vcd")]
pub struct Args {
    /// The directory for the waveform, the Verilog and the trace
    #[arg(short, long, value_name = "DIR", default_value = "hsc-demo")]
    output: PathBuf,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        fs::create_dir_all(&self.output)
            .with_context(|| format!("cannot create the directory {}", self.output.display()))?;
        let [vcd, verilog, trace] =
            ["demo.vcd", "hsc_monitor.v", "demo.csv"].map(|name| self.output.join(name));

        let accesses = workload::heat(SEED).events;
        let events = workload::with_responses(&accesses);
        let simulation = Simulation::with_waves(PROFILE, &vcd, false).over_blink();
        let text = Block::Monitor.export(
            simulation.build(),
            None,
            Block::Monitor.default_name(),
            Language::Verilog,
        )?;
        let drafts = [
            OutputFile::create(&verilog)?.fill(|out| out.write_all(text.as_bytes()))?,
            OutputFile::create(&trace)?.fill(|out| write_csv(&events, out))?,
        ];

        say(format_args!(
            "Four nodes compute the heat of a plate. Their {} accesses cross a B-Link as requests\n\
             and responses. The {PROFILE} monitor's gateware, simulated clock by clock and read\n\
             over PCI, counts the requests and filters the responses...\n",
            accesses.len()
        ));
        let plan = Plan::new(&PROFILE, PAGE, Window::Aligned)?.with_types("request".parse()?);
        let report = simulation.measure(&plan, &mut EventList::new(&events), false)?;
        drafts.into_iter().try_for_each(OutputFile::commit)?;

        files::print(|out| report.write_text(run::TOP, out))?;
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
