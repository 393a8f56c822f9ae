//! The `soc` gateware's clock rate and size, from the flow that `hsc build` runs.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use hsc_boards::Board;
use hsc_flow::Language;
use hsc_flow::build::{Figures, Image};
use hsc_hdl::{Design, PciIds};
use hsc_regmap::{Build, ControlPort, Metrics, Monitors, Profile, Tap};

use crate::harness;
use crate::process::Process;
use crate::table::{Target, median, row};

const SEEDS: [u32; 3] = [1, 2, 3];
const BLOCK: &str = "measured";

pub fn run(directory: &Path) -> Result<()> {
    let (ecp5, hx8k) = (Board::ULX3S_25F, Board::HX8K_BREAKOUT);
    let core = hsc_hdl::frl_dyn(Profile::SOC);
    size("`soc` FRL_dyn, `synth_ice40`", &*core, directory)?;
    clock_rate("`soc` FRL_dyn on iCE40 HX8K", &*core, hx8k, 70.0, directory)?;
    clock_rate("`soc` FRL_dyn on ECP5-25F, speed 6", &*core, ecp5, 100.0, directory)?;

    for (monitors, with) in [(Monitors::Dynamic, ""), (Monitors::Both, " and FRL_stat")] {
        let mut build = Build::new(Profile::SOC);
        (build.monitors, build.tap, build.port) = (monitors, Tap::Axi, ControlPort::AxiLite);
        let monitor = hsc_hdl::monitor(build, PciIds::default())?;
        let what = format!("`soc` monitor with AXI tap, ring, AXI-Lite{with} on ECP5");
        clock_rate(&what, &*monitor, ecp5, 100.0, directory)?;
    }
    Ok(())
}

/// The whole AXI monitor with FRL_map. Its size includes the harness.
pub fn map(directory: &Path) -> Result<()> {
    let mut build = Build::new(Profile::SOC);
    (build.monitors, build.tap, build.port) = (Monitors::Map, Tap::Axi, ControlPort::AxiLite);
    let mut timing = build;
    (timing.metrics, timing.map_entries, timing.ring_depth) = (Metrics::Latency, 1024, 64);
    let (small, any) = ([6000.0, 32.0].map(Target::AtMost), [Target::None, Target::None]);
    for (build, [luts, rams]) in [(build, small), (timing, any)] {
        let (entries, metrics) = (build.map_entries, build.metrics.name());
        let what = format!("AXI tap, FRL_map of {entries} with {metrics}, ring, AXI-Lite on ECP5");
        let monitor = hsc_hdl::monitor(build, PciIds::default())?;
        let figures = clock_rate(&what, &*monitor, Board::ULX3S_25F, 100.0, directory)?;
        row(
            "its logic",
            figures.cells.used.into(),
            "LUTs",
            luts,
            "carries and small RAMs included",
        );
        row("its memory", figures.ram.used.into(), "block RAMs", rams, "");
    }
    Ok(())
}

fn size(what: &str, design: &dyn Design, directory: &Path) -> Result<()> {
    fs::write(directory.join("block.v"), hsc_flow::export(design, BLOCK, Language::Verilog)?)?;
    let script = format!("read_verilog block.v; synth_ice40 -top {BLOCK}");
    let log = Process::new(directory, &["yosys", "-p", &script]).run()?.output;
    let statistics = log.rsplit_once("Printing statistics").context("Yosys gave no statistics")?.1;
    let cells = |kind| -> f64 {
        // Releases of Yosys differ in whether the number comes before the name.
        let lines = statistics.lines().filter(|line| line.contains(kind));
        lines.flat_map(str::split_whitespace).filter_map(|word| word.parse::<f64>().ok()).sum()
    };
    let detail = format!("{} flip-flops, {} block RAMs", cells("SB_DFF"), cells("SB_RAM40_4K"));
    let luts = Some(cells("SB_LUT4")).filter(|&luts| luts > 0.0).context("Yosys gave no LUTs")?;
    row(what, luts, "LUTs", Target::AtMost(2600.0), detail);
    Ok(())
}

fn clock_rate(
    what: &str,
    design: &dyn Design,
    board: Board,
    least: f64,
    directory: &Path,
) -> Result<Figures> {
    let mut job = Image::new(board).job()?;
    job.top = harness::TOP;
    job.has_map = harness::ports(design).iter().any(|port| port.name == "map_start");
    job.verilog = hsc_flow::export(design, BLOCK, Language::Verilog)?;
    job.verilog += &harness::around(design, BLOCK);
    let mut runs = Vec::new();
    for seed in SEEDS {
        job.seed = seed;
        runs.push(job.run(directory, &|_| ())?.figures);
    }
    let rates: Vec<_> = runs.iter().map(|run| run.clocks["clk"].mhz).collect();
    let each: Vec<_> = rates.iter().map(|mhz| format!("{mhz:.1}")).collect();
    row(what, median(rates), "MHz", Target::AtLeast(least), format!("seeds: {}", each.join(", ")));
    Ok(runs.swap_remove(0))
}
