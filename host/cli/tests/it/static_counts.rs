//! `hsc run --config` against counters that know bytes, and no pages or entries.

use std::fs;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::shell::Shell;

pub const ENGINES: &[&str] =
    if cfg!(feature = "gateware") { &["model", "rtl"] } else { &["model"] };

const OPERATIONS: [&str; 4] = ["read", "write", "lock", "move"];

struct Range {
    node: u64,
    from: u64,
    to: u64,
    operation: Option<&'static str>,
}

struct Counter {
    count: String,
    start: Option<String>,
    stop: Option<String>,
}

/// Ranges that touch, or share bytes but no operation, around three page boundaries.
fn ranges(random: &mut Rng, base: u64) -> Vec<Range> {
    let mut ranges: Vec<Range> = Vec::new();
    for _ in 0..8 {
        let from = base + 4096 * random.u64(1..4) - 32 + 4 * random.u64(..12);
        let to = from + 4 * random.u64(..8) + 3;
        let operation = random.choice([None, Some("read"), Some("write"), Some("lock")]).unwrap();
        let node = 15 * random.u64(..2);
        let clashes = |other: &Range| {
            let shared = operation.zip(other.operation).is_none_or(|(ours, theirs)| ours == theirs);
            shared && node == other.node && from <= other.to && other.from <= to
        };
        if !ranges.iter().any(clashes) {
            ranges.push(Range { node, from, to, operation });
        }
    }
    ranges
}

fn counter(random: &mut Rng, ranges: &[Range]) -> Counter {
    let source = |random: &mut Rng, one_page: bool| {
        let index = random.usize(..ranges.len() + 2);
        match ranges.get(index) {
            Some(range) if !one_page || range.from / 4096 == range.to / 4096 => format!("e{index}"),
            _ => format!("global:{}", random.u8(13..16)),
        }
    };
    let count = source(random, false);
    let start = random.bool().then(|| source(random, true));
    let stop = random.bool().then(|| source(random, true));
    Counter { count, stop: stop.filter(|stop| Some(stop) != start.as_ref()), start }
}

fn config(ranges: &[Range], counters: &[Counter]) -> String {
    let line = |key, value: Option<&str>| {
        value.map_or(String::new(), |text| format!("{key} = '{text}'\n"))
    };
    let events = ranges.iter().enumerate().map(|(index, Range { node, from, to, operation })| {
        let types = line("type", *operation);
        format!(
            "[[event]]\nname = 'e{index}'\nnode = {node}\nfrom = {from}\nto = '{to:#x}'\n{types}"
        )
    });
    let counters = counters.iter().enumerate().map(|(index, Counter { count, start, stop })| {
        let switches = line("start", start.as_deref()) + &line("stop", stop.as_deref());
        format!("[[counter]]\nname = 'c{index}'\ncount = '{count}'\n{switches}")
    });
    events.chain(counters).collect()
}

/// A row of a trace, and the name of what it fires.
fn row(random: &mut Rng, ranges: &[Range]) -> (String, Option<String>) {
    if random.u8(..12) == 0 {
        let global = random.u8(13..16);
        return (format!("0,{global},global\n"), Some(format!("global:{global}")));
    }
    let near = random.choice(ranges).unwrap();
    let address = random.u64(near.from - 8..=near.to + 8);
    let node = if random.u8(..8) == 0 { near.node + 16 } else { near.node };
    let operation = random.choice(OPERATIONS).unwrap();
    let fired = ranges.iter().position(|range| {
        let passes = range.operation.is_none_or(|wanted| wanted == operation);
        passes && range.node == node && (range.from..=range.to).contains(&address)
    });
    (format!("{node},{address},{operation}\n"), fired.map(|index| format!("e{index}")))
}

/// A configuration and a trace, and the counts that they should give.
fn case(seed: u64, profile: &str) -> (Shell, Value) {
    let random = &mut Rng::with_seed(seed);
    let ranges = ranges(random, if profile == "wide" { 0x7ffe_ffff_e000 } else { 0x3fff_0000 });
    let counters: Vec<Counter> = (0..8).map(|_| counter(random, &ranges)).collect();
    let (rows, fired): (String, Vec<_>) = (0..400).map(|_| row(random, &ranges)).unzip();
    let expected = counters.iter().enumerate().map(|(index, Counter { count, start, stop })| {
        let (mut on, mut total) = (start.is_none(), 0);
        for name in fired.iter().flatten() {
            total += u64::from(on && name == count);
            on = (on || Some(name) == start.as_ref()) && Some(name) != stop.as_ref();
        }
        (format!("c{index}"), total)
    });
    let shell = Shell::with_file("s.toml", config(&ranges, &counters));
    fs::write(shell.path("t.csv"), format!("dst,address,type\n{rows}")).unwrap();
    (shell, expected.collect())
}

#[test]
fn random_configurations_count_what_their_byte_ranges_say() {
    for (seed, profile) in (0..90).zip(["classic", "soc", "wide"].into_iter().cycle()) {
        let (shell, expected) = case(seed, profile);
        // FRL_dyn's mask must not reach FRL_stat.
        let report =
            shell.json(&format!("run t.csv --config s.toml --profile {profile} --type read"));
        assert_eq!(report["counters"], expected, "seed {seed}");
    }
}

#[cfg(feature = "gateware")]
#[test]
fn each_monitor_gives_the_same_records_on_the_model_and_the_gateware() {
    for (seed, profile) in (0..).zip(["classic", "soc", "wide"]) {
        let (shell, expected) = case(seed, profile);
        let [model, rtl] = ["model", "rtl"].map(|engine| {
            let options = format!("--profile {profile} --engine {engine} --records");
            let mut report = shell.json(&format!("run t.csv --config s.toml {options}"));
            let records = report["records"].as_array_mut().unwrap();
            records.sort_by_key(|record| record.get("counter").is_some());
            assert!(records.last().unwrap().get("counter").is_some());
            report
        });
        assert_eq!(rtl["counters"], expected, "{profile}");
        assert_eq!(model, rtl, "{profile}");
    }
}

#[test]
fn a_long_run_of_globals_neither_ends_the_trace_nor_stops_at_16_bits() {
    let trace = format!("address,type\n{}0,read\n", "2,global\n".repeat(70_000));
    let shell = Shell::with_file("t.csv", trace);
    fs::write(shell.path("s.toml"), "[[counter]]\nname = 'marks'\ncount = 'global:2'").unwrap();
    let report = shell.json("run t.csv --config s.toml --records");
    assert_eq!(report["counters"], json!({"marks": 70_000}));
    assert_eq!(report["records"][0], json!({"counter": 0, "count": 65535, "reason": "overflow"}));
    assert_eq!(report["totals"]["seen"], 1);
    assert_eq!(shell.json("run t.csv")["totals"]["seen"], 1);
    assert!(shell.refusal(2, "run - --config -").contains("--config"));
}
