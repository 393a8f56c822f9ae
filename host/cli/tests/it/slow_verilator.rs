//! `hsc run --engine verilator`.

use std::fmt::Write;
use std::fs;
use std::process::Command;

use fastrand::Rng;
use serde_json::Value;

use crate::shell::{Shell, success};

const SHORT: &str = "address,type\n4,read\n";
const CONFIG: &str = r#"
[[event]]
name = "page"
from = 0x7f0000000000
to = 0x7f0000000fff

[[counter]]
name = "hot"
count = "page"
"#;

fn verilator(shell: &Shell, options: &str) -> Command {
    let mut command = shell.command(&format!("run t.csv --engine verilator {options}"));
    command.env("HSC_CACHE", env!("CARGO_TARGET_TMPDIR"));
    command
}

fn failure(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    String::from_utf8(output.stderr).unwrap()
}

/// One hot page, which overflows, among more pages than there are entries.
fn million_events() -> String {
    let (mut random, mut trace) = (Rng::with_seed(1), "src,dst,address,type\n".to_owned());
    for _ in 0..1_000_000 {
        let (src, page, kind) = match random.u8(..10) {
            0 => (random.u8(..2) * 255, random.u64(1..80), ["read", "write"][random.usize(..2)]),
            _ => (0, 0, "read"),
        };
        let address = 0x7f00_0000_0000 + 4096 * page + random.u64(..4096);
        writeln!(trace, "{src},0,{address:#x},{kind}").unwrap();
    }
    trace
}

#[test]
fn wide_gives_the_models_records_for_a_million_events_and_compiles_only_once() {
    let shell = Shell::with_file("t.csv", million_events());
    let run = || {
        let mut command = verilator(&shell, "--records --json");
        let output = command.env("HSC_CACHE", "a new cache").output().unwrap();
        (String::from_utf8(output.stderr.clone()).unwrap(), success(output))
    };
    let (notice, report) = run();
    assert!(notice.starts_with("Compiling") && notice.lines().count() == 1, "{notice}");
    assert!(report == shell.hsc("run t.csv --records --json"), "the model's report differs");

    let report: Value = serde_json::from_str(&report).unwrap();
    let records = report["records"].as_array().unwrap();
    let count = |reason| records.iter().filter(|record| record["reason"] == reason).count();
    assert_eq!((report["totals"]["counted"].as_u64(), count("overflow")), (Some(1_000_000), 13));
    assert!(count("evicted") > 10_000);

    fs::write(shell.path("t.csv"), SHORT).unwrap();
    assert_eq!(run(), (String::new(), shell.hsc("run t.csv --records --json")));
}

#[test]
fn a_configuration_counts_as_on_the_model() {
    let shell = Shell::with_file("t.csv", "address,type\n0x7f0000000010,read\n8,write\n");
    fs::write(shell.path("stat.toml"), CONFIG).unwrap();
    let report = success(verilator(&shell, "--config stat.toml").output().unwrap());
    assert!(report.contains("hot"));
    assert_eq!(report, shell.hsc("run t.csv --config stat.toml"));
}

#[test]
fn a_missing_tool_is_named_with_what_to_install() {
    let shell = Shell::with_file("t.csv", SHORT);
    for (variable, value, tool) in [("PATH", "", "verilator"), ("CXX", "absent++", "absent++")] {
        let mut command = verilator(&shell, "--profile classic");
        let message = failure(command.env("HSC_CACHE", "cache").env(variable, value));
        assert!(message.contains(&format!("`{tool}` is not installed")), "{message}");
        assert!(message.contains("apt install verilator g++"), "{message}");
    }
}

#[test]
fn a_cache_that_cannot_be_written_is_named_with_the_cure() {
    let shell = Shell::with_file("t.csv", SHORT);
    let message = failure(verilator(&shell, "--profile classic").env("HSC_CACHE", "t.csv"));
    assert!(message.contains("t.csv") && message.contains("set HSC_CACHE"), "{message}");
}

#[test]
fn a_waveform_is_refused_with_the_engine_that_writes_one() {
    let shell = Shell::with_file("t.csv", SHORT);
    assert!(shell.refusal(2, "run t.csv --engine verilator --vcd w.vcd").contains("--engine rtl"));
    assert!(!shell.path("w.vcd").exists());
}

#[test]
fn global_events_and_flushes_keep_their_places_among_the_events() {
    let (mut random, mut trace) = (Rng::with_seed(2), "address,type\n".to_owned());
    for _ in 0..20_000 {
        match random.u8(..8) {
            0 => writeln!(trace, "{},global", random.u8(1..3)),
            1..4 => writeln!(trace, "0x1000,read"),
            _ => writeln!(trace, "{:#x},write", random.u32(..1 << 20)),
        }
        .unwrap();
    }
    let shell = Shell::with_file("t.csv", trace);
    let config = r#"
        event = [{ name = "page", from = 0x1000, to = 0x1fff }]
        counter = [{ name = "phase", count = "page", start = "global:1", stop = "global:2" }]
    "#;
    fs::write(shell.path("stat.toml"), config).unwrap();
    for profile in ["classic", "wide"] {
        let options = format!("--profile {profile} --config stat.toml --epoch 997 --json");
        let report = success(verilator(&shell, &options).output().unwrap());
        assert!(report == shell.hsc(&format!("run t.csv {options}")), "{profile} differs");
        let phase = serde_json::from_str::<Value>(&report).unwrap()["counters"]["phase"].as_u64();
        assert!((3000..5000).contains(&phase.unwrap()));
    }
}
