//! Exports without initial values: reset alone brings them up.

use std::time::Duration;

use hsc_flow::{ExportOptions, Language};
use hsc_hdl::{Design, PciIds};
use hsc_host::transport::ByteLink;
use hsc_host::{Driver, MapSettings};
use hsc_regmap::{Build, ControlPort, Metrics, Monitors, Profile, Tap};
use hsc_sim::bench::{Bench, CheckError};
use hsc_sim::uart::SerialLine;

use crate::bus_taps::host::Host;
use crate::bus_taps::traffic::Load;
use crate::dynamic::script::pages;
use crate::export_gates::{assert_clean, assert_synthesisable};
use crate::monitor::with_map::{Records, mapped};
use crate::{blink, dynamic, map_block, pci_waves, stat_block};

/// Outputs that start with the first are promised only while the second is high.
type Qualified<'a> = &'a [(&'a str, &'a str)];

fn bare(bench: &Bench, language: Language) -> String {
    let mut options = ExportOptions::new(language);
    options.initial_values = false;
    bench.export_with(&options).unwrap()
}

/// Verilog's `if` takes an X for 0, which is what RustHDL's RAM holds. Noise has no such luck.
fn with_noise_in_ram(verilog: &str) -> String {
    let fill = |line: &str| {
        let declaration = line.trim().strip_prefix("(* no_rw_check *)")?.strip_suffix("];")?;
        let (declaration, last) = declaration.rsplit_once(" [0:")?;
        let name = declaration.rsplit(' ').next()?;
        Some(format!(
            "{line}\ninteger {name}_n; initial for ({name}_n = 0; {name}_n <= {last}; \
             {name}_n = {name}_n + 1) {name}[{name}_n] = {{{}}};",
            ["$random"; 8].join(", ")
        ))
    };
    let lines: Vec<_> = verilog.lines().map(|line| fill(line).unwrap_or(line.to_owned())).collect();
    let noisy = lines.join("\n");
    assert_eq!(noisy.matches("initial for").count(), verilog.matches("no_rw_check").count());
    noisy
}

/// The recorded run starts with one clock of `rst`, and the export repeats it from any state.
pub fn assert_comes_up(bench: &Bench, qualified: Qualified) {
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
    let mut runs = vec![(Language::Verilog, verilog.clone()), (Language::Vhdl, vhdl.clone())];
    if verilog.contains("no_rw_check") {
        runs.push((Language::Verilog, with_noise_in_ram(&verilog)));
    }
    for (run, (language, text)) in runs.iter().enumerate() {
        let outcome = bench.check_from_unknown(*language, text, qualified);
        outcome.unwrap_or_else(|error| panic!("run {run}: {error}"));
    }
    assert_clean(&verilog, "");
    assert_synthesisable(&vhdl);
}

fn monitor(build: Build) -> Box<dyn Design> {
    hsc_hdl::monitor(build, PciIds::default()).unwrap()
}

#[test]
fn every_core_of_frl_dyn() {
    for &profile in Profile::ALL {
        assert_comes_up(&dynamic::properties::exercised(profile), &[("rec_data", "rec_valid")]);
    }
}

#[test]
fn frl_stat() {
    let run = stat_block::properties::exercised(Profile::SOC);
    let run = run.rerun_from_reset(hsc_hdl::frl_stat(Profile::SOC)).unwrap();
    assert_comes_up(&run, &[("rec_data", "rec_valid")]);
}

#[test]
fn frl_map_with_latency() {
    let run = map_block::properties::exercised(Profile::SOC, Metrics::Latency);
    assert_comes_up(&run, &[("rec_", "rec_valid")]);
}

#[test]
fn the_pci_target() {
    let run = pci_waves::exercised().rerun_from_reset(hsc_hdl::pci_target(PciIds::default()));
    assert_comes_up(&run.unwrap(), &[]);
}

#[test]
fn the_b_link_tap_and_its_crossing() {
    assert_comes_up(&blink::properties::exercised(), &[("ev_", "ev_valid")]);
}

#[test]
fn a_monitor_on_a_serial_line() {
    const BAUD: u32 = 9600;
    let mut build = Build::new(Profile::SOC);
    (build.port, build.clock_hz, build.baud) = (ControlPort::Uart, 8 * BAUD, BAUD);
    let mut bench = Bench::new(monitor(build), "clk");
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
    assert_comes_up(line.bench(), &[]);
}

#[test]
fn a_whole_monitor_whose_bus_has_its_own_clock() {
    let mut build = mapped(Profile::SOC, Monitors::Map);
    (build.tap, build.port, build.bus.own_clock) = (Tap::Axi, ControlPort::AxiLite, true);
    build.metrics = Metrics::Latency;
    let (mut driver, mut records) =
        (Driver::probe(Host::new(build, 1)).unwrap(), Records::default());
    driver.configure_map(pages(""), MapSettings::new(2), &mut records).unwrap();
    let load = Load { clocks: 40, busy: 0.3, sources: 1, top_bit: false };
    driver.bus_mut().traffic.borrow_mut().load = load;
    for clock in 0..60 {
        let bench = &mut driver.bus_mut().bench;
        for answer in ["rvalid", "rready", "rlast", "bvalid", "bready"] {
            bench.set(bench.pin(&format!("mon_axi_{answer}")), clock % 4 == 3);
        }
        driver.bus_mut().idle(1);
    }
    driver.disable(&mut records).unwrap();
    driver.flush(&mut records).unwrap();
    assert!(
        records.1.iter().any(|record| record.tally.latency.is_some_and(|it| it.sum > 0)),
        "{records:?}"
    );
    let run = driver.into_bus().bench.rerun_from_reset(monitor(build)).unwrap();
    assert_comes_up(&run, &[]);
}

#[test]
fn a_register_that_misses_the_clear_is_found() {
    let bench = blink::properties::exercised();
    let (text, clear) = (bare(&bench, Language::Verilog), "write_pointer <= 16'd0;");
    assert!(text.contains(clear));
    let outcome = bench.check_from_unknown(
        Language::Verilog,
        &text.replace(clear, ";"),
        &[("ev_", "ev_valid")],
    );
    assert!(matches!(outcome, Err(CheckError::Mismatch { .. })), "{outcome:?}");
}
