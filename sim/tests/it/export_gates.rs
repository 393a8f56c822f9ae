//! What every export must pass: Icarus and GHDL against RustHDL, two linters and two synthesisers.

use std::path::Path;
use std::process::Command;

use hsc_flow::Language;
use hsc_hdl::Design;
use hsc_sim::bench::{Bench, TOP_NAME};

/// Runs a tool in `directory`, and gives all that it printed.
pub fn tool(directory: &Path, package: &str, name: &str, arguments: &[&str]) -> String {
    let output = Command::new(name).args(arguments).current_dir(directory).output();
    let output = output.unwrap_or_else(|error| panic!("{name}: {error}; install `{package}`"));
    let log = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{name} failed:\n{log}");
    log
}

/// Elaborates `design.v` in slang, with its warnings as errors.
const SLANG: &str = "from pyslang.driver import Driver
slang = Driver()
slang.addStandardArgs()
assert slang.parseCommandLine('slang -Werror design.v') and slang.processOptions()
assert slang.parseAllSources() and slang.runFullCompilation(True)";

/// Neither slang, Verilator nor Yosys has a word to say, and `assertions` hold in Yosys.
pub fn assert_clean(text: &str, assertions: &str) {
    let directory = tempfile::tempdir().unwrap();
    let directory = directory.path();
    std::fs::write(directory.join("design.v"), text).unwrap();
    let python = concat!(env!("CARGO_MANIFEST_DIR"), "/../.tools/bin/python");
    tool(directory, "scripts/requirements.txt", python, &["-c", SLANG]);
    let log = tool(directory, "verilator", "verilator", &["--lint-only", "-Wall", "design.v"]);
    assert!(!log.contains("%Warning"), "{log}");
    let script = format!(
        "read_verilog -noautowire design.v; hierarchy -check -top {TOP_NAME}; proc; \
         check -assert; select -assert-none t:$dlatch; {assertions}"
    );
    assert_eq!(tool(directory, "yosys", "yosys", &["-q", "-p", &script]), "");
}

/// GHDL takes `text` as VHDL-93, and synthesises it without a warning or a latch. Gives its notes.
pub fn assert_synthesisable(text: &str) -> String {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("design.vhd"), text).unwrap();
    tool(directory.path(), "ghdl", "ghdl", &["-a", "--std=93", "--warn-error", "design.vhd"]);
    let arguments = ["--synth", "--std=08", "--out=none", "design.vhd", "-e", TOP_NAME];
    let log = tool(directory.path(), "ghdl", "ghdl", &arguments);
    // It passes vendors' attributes by, and says so.
    let mut warnings = log.lines().filter(|line| line.contains("warning"));
    assert!(warnings.all(|line| line.contains("unhandled attribute")), "{log}");
    assert!(!log.contains("latch"), "{log}");
    log
}

/// A recorded run with random inputs, rich in the extremes that make arithmetic wrap.
pub fn shaken(design: Box<dyn Design>, clock: &str, clocks: usize) -> Bench {
    let mut bench = Bench::new(design, clock);
    bench.record();
    let inputs = bench.ports().iter().filter(|port| port.is_input && port.name != clock);
    let is_reset = |name: &str| ["reset", "rst"].contains(&name);
    let inputs: Vec<_> = inputs.map(|port| (bench.pin(&port.name), is_reset(&port.name))).collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..clocks {
        for &(pin, is_reset) in &inputs {
            let value = match random.u8(..8) {
                _ if is_reset => (random.u8(..) == 0).into(),
                0 => 0,
                1 => u128::MAX,
                _ => random.u128(..),
            };
            bench.set(pin, value);
        }
        bench.tick();
    }
    bench
}

/// Passes a recorded bench through every gate, and gives its Verilog.
pub fn assert_faithful(bench: &Bench) -> String {
    let text = bench.export(Language::Verilog).unwrap_or_else(|error| panic!("{error}"));
    bench.check_export().unwrap_or_else(|error| panic!("{error}"));
    assert_clean(&text, "");
    let vhdl = bench.export(Language::Vhdl).unwrap();
    assert_synthesisable(&vhdl);
    assert!(!text.contains('$') && !vhdl.contains('$'));
    text
}
