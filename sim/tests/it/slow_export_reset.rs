//! Exports without initial values: reset alone brings them up.

use std::time::Duration;

use hsc_flow::{ExportOptions, Language};
use hsc_hdl::PciIds;
use hsc_host::transport::ByteLink;
use hsc_regmap::{Build, ControlPort, Metrics, Profile};
use hsc_sim::bench::{Bench, CheckError};
use hsc_sim::uart::SerialLine;

use crate::export_gates::{assert_clean, assert_synthesisable};
use crate::{blink, dynamic, map_block, pci_waves, stat_block};

fn options(language: Language) -> ExportOptions {
    let mut options = ExportOptions::new(language);
    options.initial_values = false;
    options
}

fn bare(bench: &Bench, language: Language) -> String {
    bench.export_with(&options(language)).unwrap()
}

/// The recorded run starts with one clock of `rst`, and the export repeats it from any state.
pub fn assert_comes_up(bench: &Bench) {
    let [verilog, vhdl] = [Language::Verilog, Language::Vhdl].map(|language| bare(bench, language));
    let code = |text: &str, marker| -> Vec<String> {
        text.lines()
            .map(str::trim)
            .filter(|line| !line.starts_with(marker))
            .map(Into::into)
            .collect()
    };
    for line in code(&verilog, "//") {
        let is_set = line.starts_with("reg ") && line.contains('=');
        assert!(!is_set && !line.starts_with("initial"), "{line}");
    }
    for line in code(&vhdl, "--") {
        let declares = line.starts_with("signal ") || line.contains(": out ");
        assert!(!(line.starts_with(":=") || declares && line.contains(":=")), "{line}");
    }
    for (language, text) in [(Language::Verilog, &verilog), (Language::Vhdl, &vhdl)] {
        bench.check_from_unknown(language, text).unwrap_or_else(|error| panic!("{error}"));
    }
    assert_clean(&verilog, "");
    assert_synthesisable(&vhdl);
}

#[test]
fn every_core_of_frl_dyn() {
    for &profile in Profile::ALL {
        assert_comes_up(&dynamic::properties::exercised(profile));
    }
}

#[test]
fn frl_stat() {
    let run = stat_block::properties::exercised(Profile::SOC);
    let run = run.rerun_from_reset(hsc_hdl::frl_stat(Profile::SOC)).unwrap();
    assert_comes_up(&run);
}

#[test]
fn frl_map_with_latency() {
    let run = map_block::properties::exercised(Profile::SOC, Metrics::Latency);
    assert_comes_up(&run);
}

#[test]
fn the_pci_target() {
    let run = pci_waves::exercised().rerun_from_reset(hsc_hdl::pci_target(PciIds::default()));
    assert_comes_up(&run.unwrap());
}

#[test]
fn the_b_link_tap_and_its_crossing() {
    assert_comes_up(&blink::properties::exercised());
}

#[test]
fn a_monitor_on_a_serial_line() {
    const BAUD: u32 = 9600;
    let mut build = Build::new(Profile::SOC);
    (build.port, build.clock_hz, build.baud) = (ControlPort::Uart, 8 * BAUD, BAUD);
    let mut bench = Bench::new(hsc_hdl::monitor(build, PciIds::default()).unwrap(), "clk");
    bench.record();
    bench.set(bench.pin("uart_rx"), true);
    for level in [true, false] {
        bench.set(bench.pin("rst"), level);
        bench.tick();
    }
    let mut line = SerialLine::new(bench, ["uart_rx", "uart_tx"], 8 * BAUD, BAUD);
    line.write(&[0x02, 1, 0, 0, 0, 0]).unwrap();
    let mut reply = [0; 4];
    for byte in reply.chunks_mut(1) {
        assert_eq!(line.read(byte, Duration::from_millis(5)).unwrap(), 1);
    }
    assert_eq!(&reply, b"HSCM");
    assert_comes_up(line.bench());
}

#[test]
fn a_register_that_misses_the_clear_or_a_ram_that_misses_the_wipe_is_found() {
    for (bench, right, wrong) in [
        (blink::properties::exercised(), "has_read <= 1'b0;", ";"),
        (dynamic::properties::exercised(Profile::SOC), "write_enable || wiping", "write_enable"),
    ] {
        let text = bare(&bench, Language::Verilog);
        assert!(text.contains(right), "{right}");
        let outcome = bench.check_from_unknown(Language::Verilog, &text.replace(right, wrong));
        assert!(matches!(outcome, Err(CheckError::Mismatch { .. })), "{right}: {outcome:?}");
    }
}

#[test]
fn a_design_without_a_reset_is_refused() {
    let board = hsc_hdl::dev_board(Build::new(Profile::SOC)).unwrap();
    let outcome = hsc_flow::export_with(&*board, "board", &options(Language::Verilog));
    assert_eq!(outcome, Err(hsc_flow::ExportError::NoReset));
}
