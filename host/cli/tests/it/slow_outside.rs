//! The exported monitor among parts that others wrote.

mod python;

use std::process::Command;

use crate::shell::Shell;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// The output of a script that must succeed, run with the `hsc` and the Python package under test.
fn run(shell: &Shell, program: &str, arguments: &[&str]) -> String {
    let output = Command::new(format!("{ROOT}/{program}"))
        .args(arguments)
        .env("HSC", env!("CARGO_BIN_EXE_hsc"))
        .env("PYTHONPATH", format!("{ROOT}/host/python/src"))
        .current_dir(shell.path("."))
        .output()
        .unwrap_or_else(|error| {
            panic!("cannot run {program} ({error}): run scripts/install-tools")
        });
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{text}{}", String::from_utf8_lossy(&output.stderr));
    text
}

#[test]
fn on_other_people_s_buses_the_tally_the_monitor_and_the_waveform_agree() {
    let log = run(&Shell::new(), ".tools/bin/python", &[&format!("{ROOT}/sim/cocotb/run.py")]);
    assert!(log.contains("TESTS=2 PASS=2 FAIL=0"), "{log}");
    assert_eq!(log.matches("The waveform gives the tally's").count(), 2, "{log}");
}

#[test]
fn the_monitor_on_picorv32_names_the_hot_array_and_agrees_with_the_waveform() {
    let shell = Shell::new();
    run(&shell, "examples/picorv32/run.sh", &["."]);
    let report = shell.json("report monitor.hsc --elf program.elf");
    assert_eq!(report["exact"], true);
    assert_eq!(report["ranges"][0]["symbol"], "histogram");
    // Four digits of each of 256 samples, and one pass over the 16 bins each way.
    assert_eq!(report["ranges"][0]["reads"], 4 * 256 + 16);
    assert_eq!(report["ranges"][0]["writes"], 4 * 256 + 16);
    let counts = |capture| {
        let csv = shell.hsc(&format!("report {capture} --csv"));
        Vec::from_iter(csv.lines().map(|row| Vec::from_iter(row.split(',').take(9)).join(",")))
    };
    assert_eq!(counts("monitor.hsc"), counts("waveform.hsc"));
}
