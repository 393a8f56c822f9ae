//! The `soc` gateware's clock rate and size, from the flow that `hsc build` runs.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use hsc_boards::Board;
use hsc_flow::Language;
use hsc_flow::build::{Figures, Image, Job};
use hsc_hdl::{Design, NamedTap, PciIds};
use hsc_regmap::{Build, ControlPort, Metrics, Monitors, Profile, Tap};

use crate::harness;
use crate::process::Process;
use crate::table::{Target, median, row};

const SEEDS: [u32; 3] = [1, 2, 3];
const BLOCK: &str = "measured";
/// nextpnr gives an ECP5 tile one reset, and finds no placement for many resets in a full part.
const RESETS_IN_LUTS: &str = "synth_ecp5 -abc9 -nowidelut -top harness -run :map_ffs; \
    dffunmap -srst-only; synth_ecp5 -abc9 -nowidelut -run map_ffs:";

/// The least clock rate of a whole monitor, and the limits of its size.
struct Goals {
    mhz: f64,
    luts: Target,
    rams: Target,
}

const ANY_SIZE: Goals = Goals { mhz: 100.0, luts: Target::None, rams: Target::None };

pub fn run(directory: &Path) -> Result<()> {
    let (ecp5, hx8k) =
        (Image::new(Board::ULX3S_25F).job()?, Image::new(Board::HX8K_BREAKOUT).job()?);
    let core = hsc_hdl::frl_dyn(Profile::SOC);
    size("`soc` FRL_dyn, `synth_ice40`", &*core, directory)?;
    clock_rate("`soc` FRL_dyn on iCE40 HX8K", &*core, hx8k, &SEEDS, 100.0, directory)?;
    clock_rate(
        "`soc` FRL_dyn on ECP5-25F, speed 6",
        &*core,
        ecp5.clone(),
        &SEEDS,
        150.0,
        directory,
    )?;

    for (monitors, with) in [(Monitors::Dynamic, ""), (Monitors::Both, " and FRL_stat")] {
        let monitor = hsc_hdl::monitor(axi_monitor(monitors), PciIds::default())?;
        let what = format!("`soc` monitor with AXI tap, ring, AXI-Lite{with} on ECP5");
        clock_rate(&what, &*monitor, ecp5.clone(), &SEEDS, 100.0, directory)?;
    }
    Ok(())
}

/// The whole AXI monitor with FRL_map.
pub fn map(directory: &Path) -> Result<()> {
    let mut image = Image::new(Board::ULX3S_25F);
    image.monitors = Monitors::Map;
    let goals = Goals { mhz: 125.0, luts: Target::AtMost(6000.0), rams: Target::AtMost(32.0) };
    with_map(axi_monitor(Monitors::Map), image.job()?, &SEEDS, goals, directory)
}

/// The same with latency. It fills the part, so one seed takes as long as the three above.
pub fn latency(directory: &Path) -> Result<()> {
    let mut build = axi_monitor(Monitors::Map);
    (build.metrics, build.map_entries, build.ring_depth) = (Metrics::Latency, 1024, 64);
    let mut job = Image::new(Board::ULX3S_25F).job()?;
    job.synthesis = RESETS_IN_LUTS;
    with_map(build, job, &SEEDS[..1], ANY_SIZE, directory)
}

/// Four taps on the monitor's clock in front of the default FRL_map.
pub fn system(directory: &Path) -> Result<()> {
    let buses =
        [("cpu", Tap::Ahb), ("dma", Tap::Axi), ("video", Tap::Avalon), ("core", Tap::TileLink)];
    let taps =
        Vec::from_iter((0..).zip(buses).map(|(at, (name, tap))| NamedTap::new(name, tap, at)));
    let monitor = hsc_hdl::system(axi_monitor(Monitors::Map), &taps, PciIds::default())?;
    let mut image = Image::new(Board::ULX3S_25F);
    image.monitors = Monitors::Map;
    let what = "AHB, AXI, Avalon and TileLink taps, FRL_map, ring, AXI-Lite on ECP5";
    rate_and_size(what, &*monitor, image.job()?, &SEEDS, ANY_SIZE, directory)
}

fn axi_monitor(monitors: Monitors) -> Build {
    let mut build = Build::new(Profile::SOC);
    (build.monitors, build.tap, build.port) = (monitors, Tap::Axi, ControlPort::AxiLite);
    build
}

fn with_map(build: Build, job: Job, seeds: &[u32], goals: Goals, directory: &Path) -> Result<()> {
    let (entries, metrics) = (build.map_entries, build.metrics.name());
    let what = format!("AXI tap, FRL_map of {entries} with {metrics}, ring, AXI-Lite on ECP5");
    let monitor = hsc_hdl::monitor(build, PciIds::default())?;
    rate_and_size(&what, &*monitor, job, seeds, goals, directory)
}

/// The size includes the harness.
fn rate_and_size(
    what: &str,
    monitor: &dyn Design,
    job: Job,
    seeds: &[u32],
    Goals { mhz, luts, rams }: Goals,
    directory: &Path,
) -> Result<()> {
    let figures = clock_rate(what, monitor, job, seeds, mhz, directory)?;
    row("its logic", figures.cells.used.into(), "LUTs", luts, "carries and small RAMs included");
    row("its memory", figures.ram.used.into(), "block RAMs", rams, "");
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

/// Puts `design` in the place of what `job` would build.
fn clock_rate(
    what: &str,
    design: &dyn Design,
    mut job: Job,
    seeds: &[u32],
    least: f64,
    directory: &Path,
) -> Result<Figures> {
    job.top = harness::TOP;
    job.verilog = hsc_flow::export(design, BLOCK, Language::Verilog)?;
    job.verilog += &harness::around(design, BLOCK);
    let mut runs = Vec::new();
    for &seed in seeds {
        job.seed = seed;
        runs.push(job.run(directory, &|_| ())?.figures);
    }
    let rates: Vec<_> = runs.iter().map(|run| run.clocks["clk"].mhz).collect();
    let each: Vec<_> = rates.iter().map(|mhz| format!("{mhz:.1}")).collect();
    row(what, median(rates), "MHz", Target::AtLeast(least), format!("seeds: {}", each.join(", ")));
    Ok(runs.swap_remove(0))
}
