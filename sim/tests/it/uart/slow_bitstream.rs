//! The shipped HX8K bitstream itself, turned back into Verilog.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use hsc_analysis::measure_generated;
use hsc_hdl::Port;
use hsc_host::Driver;
use hsc_host::transport::UartBone;
use hsc_regmap::Monitors;
use hsc_sim::bench::Bench;
use hsc_sim::uart::SerialLine;
use hsc_sim::verilator::Verilator;

use super::{PINS, assert_exact};

const INSTALL: &str = "scripts/install-tools installs it";

/// What a tool prints, run at the top of the repository.
fn tool(program: &str, arguments: &[&str]) -> String {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let output = Command::new(program).args(arguments).current_dir(repository).output();
    let output = output.unwrap_or_else(|error| panic!("cannot run {program} ({error}): {INSTALL}"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Yosys's models of the iCE40's cells, for the block RAM.
fn cell_models() -> String {
    let found = env::split_paths(&env::var_os("PATH").unwrap())
        .find_map(|bin| fs::read_to_string(bin.join("../share/yosys/ice40/cells_sim.v")).ok());
    let models = found.unwrap_or_else(|| panic!("Yosys's cells_sim.v is missing: {INSTALL}"));
    format!("`define NO_ICE40_DEFAULT_ASSIGNMENTS\n{models}")
}

/// `icebox_vlog` declares its ports again as wires, which only the older form of header allows.
fn with_old_style_ports(chip: &str) -> String {
    let (_, rest) = chip.split_once("module chip (").unwrap();
    let (ports, body) = rest.split_once(");").unwrap();
    let names: Vec<_> = ports.split(',').flat_map(|port| port.split_whitespace().last()).collect();
    // An escaped name ends only at a space.
    format!("module chip ({} );\n{} ;{body}", names.join(" , "), ports.replace(',', ";"))
}

#[test]
fn the_dynamic_image_gives_the_right_histogram_at_its_uart_pins() {
    let directory = tempfile::tempdir().unwrap();
    let unpacked = directory.path().join("chip.asc");
    let unpacked = unpacked.to_str().unwrap();
    tool("iceunpack", &["bitfiles/hx8k-breakout-dynamic.bin", unpacked]);
    let pins = "constraints/hx8k-breakout.pcf";
    let chip = tool("icebox_vlog", &["-s", "-c", "-d", "ct256", "-p", pins, unpacked]);
    let chip = with_old_style_ports(&chip);

    let ports = vec![Port::input("clk", 1), Port::input("uart_rx", 1), Port::output("uart_tx", 1)];
    let verilator = Verilator::default().with_cache(directory.path()).with_optimisation(1);
    let bench = Bench::from_verilog(&(cell_models() + &chip), "chip", ports, "clk", &verilator);
    let line = SerialLine::new(bench.unwrap(), PINS, 12_000_000, 115_200);

    let mut driver = Driver::probe(UartBone::new(line)).unwrap();
    let report = measure_generated(&mut driver, 1000).unwrap();
    assert_exact(&report, 1000, Monitors::Dynamic);
    assert!(report.record_count > report.ranges.len() as u64, "no range was evicted: {report:?}");
}
