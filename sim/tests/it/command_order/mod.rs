//! A command acts after all that the tap took before it, and before all else. In Icarus, on exports.

use std::fs;

use hsc_flow::{Language, export};
use hsc_hdl::PciIds;
use hsc_regmap::{Build, ControlPort, Profile, Tap};
use tempfile::TempDir;

use crate::export_gates::tool;

/// Half periods of the bus's clock, in picoseconds: 3 times as fast as the monitor's, the same,
/// and 7 times as slow.
const HALF_PERIODS: [u32; 3] = [1_702, 5_000, 36_010];

struct Simulation(TempDir);

impl Simulation {
    fn new(bench: &str, build: Build, defines: &str) -> Self {
        let directory = TempDir::new().unwrap();
        let design = hsc_hdl::monitor(build, PciIds::default()).unwrap();
        let text = export(&*design, "hsc_monitor", Language::Verilog).unwrap();
        fs::write(directory.path().join("all.v"), format!("{bench}{text}")).unwrap();
        let arguments = format!("-g2012 -o tb {defines} all.v");
        let arguments: Vec<_> = arguments.split_whitespace().collect();
        tool(directory.path(), "iverilog", "iverilog", &arguments);
        Self(directory)
    }

    fn run(&self, arguments: &str) -> String {
        let arguments: Vec<_> = ["tb"].into_iter().chain(arguments.split_whitespace()).collect();
        tool(self.0.path(), "iverilog", "vvp", &arguments)
    }
}

fn build(tap: Tap, own_clock: bool) -> Build {
    let mut build = Build::new(Profile::SOC);
    (build.tap, build.port, build.bus.own_clock) = (tap, ControlPort::Registers, own_clock);
    build
}

#[test]
fn a_disable_or_a_reset_does_not_overtake_the_axi_tap_s_queue() {
    for (own_clock, defines) in [(false, ""), (true, "-DTAPCLK")] {
        let axi = Simulation::new(include_str!("axi_tb.v"), build(Tap::Axi, own_clock), defines);
        for (mode, seen) in [(1, "seen 960 counted 960"), (4, ""), (5, "seen 0 counted 0")] {
            let log = axi.run(&format!("+mode={mode} +n=480"));
            assert!(log.contains(seen) && log.contains("lost 0") && log.contains(" ok\n"), "{log}");
        }
    }
}

/// Runs `windows.v`, whose header explains `defines`.
fn measures_its_window(mut build: Build, defines: &str) {
    (build.fifo_depth, build.bus.id_bits) = (32, 6);
    let windows = Simulation::new(include_str!("windows.v"), build, defines);
    let halves = if build.bus.own_clock { &HALF_PERIODS[..] } else { &[5_000] };
    for half in halves {
        let log = windows.run(&format!("+half={half}"));
        assert!(log.contains("every measurement is right"), "{defines}, {half} ps: {log}");
    }
}

const BUS_TAPS: [(Tap, &str); 4] = [
    (Tap::Axi, "AXI"),
    (Tap::AxiLite, "AXI_LITE"),
    (Tap::Wishbone, "WISHBONE"),
    (Tap::WishbonePipelined, "PIPELINED"),
];

#[test]
fn a_bus_tap_counts_from_the_edge_of_the_enable_to_that_of_the_disable() {
    for (tap, name) in BUS_TAPS {
        measures_its_window(build(tap, false), &format!("-D{name} -DLAG=0"));
    }
}

#[test]
fn slow_a_bus_tap_keeps_its_window_on_a_fast_a_slow_or_a_stopped_clock() {
    for (tap, name) in BUS_TAPS {
        measures_its_window(build(tap, true), &format!("-D{name} -DOWN_CLOCK -DLAG=1"));
    }
}

#[test]
fn slow_the_b_link_tap_keeps_its_window_on_a_fast_a_slow_or_a_stopped_clock() {
    measures_its_window(build(Tap::BLink, true), "-DBLINK -DOWN_CLOCK -DLAG=0");
}

#[test]
fn the_event_ports_count_until_two_clocks_after_the_disable() {
    measures_its_window(build(Tap::Events, false), "-DEVENTS -DLAG=2");
}
