//! The wheel, its package and its LiteX core.

use super::{ROOT, run};
use crate::shell::Shell;

fn python(shell: &Shell, arguments: &[&str]) -> String {
    run(shell, ".tools/bin/python", arguments)
}

/// pytest fails if it finds no test.
fn pytest(file: &str) {
    let file = format!("{ROOT}/host/python/tests/{file}");
    let options = ["-B", "-m", "pytest", "-p", "no:cacheprovider", "--basetemp=pytest", &file];
    let log = python(&Shell::new(), &options);
    assert!(log.contains(" passed") && !log.contains(" skipped"), "{log}");
}

#[test]
fn the_package_runs_records_and_reports() {
    pytest("test_calls.py");
}

#[test]
fn the_litex_core_taps_and_maps_on_each_bus_standard() {
    pytest("test_litex.py");
}

#[test]
fn the_wheel_installs_into_a_clean_environment_and_runs_the_demo() {
    pytest("test_wheel.py");
}

#[test]
fn the_monitor_on_vexriscv_names_the_hot_array_and_agrees_with_a_tally() {
    let shell = Shell::new();
    let output = python(&shell, &["-B", &format!("{ROOT}/examples/litex/run.py"), "."]);
    assert!(output.contains("agree on every range"), "{output}");
    let report = shell.json("report run.hsc --elf software/firmware.elf");
    assert_eq!((&report["exact"], &report["symbols"][0]["name"]), (&true.into(), &"sieve".into()));
    // The sieve sets and tests each number from 2 on, and strikes out each prime's multiples.
    let primes = (2..2048).filter(|number| (2..*number).all(|it| number % it != 0));
    let struck: u64 = primes.map(|prime| 2047 / prime - 1).sum();
    assert_eq!(report["symbols"][0]["reads"], 2046);
    assert_eq!(report["symbols"][0]["writes"], 2046 + struck);
}
