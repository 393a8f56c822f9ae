//! The C driver, and what `hsc unpack` makes of its printout.

use std::fs;

use hsc_analysis::Printout;
use serde_json::{Value, json};

use super::python;
use crate::shell::Shell;

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/registers");
const STRICT: [&str; 6] = ["-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Werror", "-I."];

#[test]
fn the_driver_writes_nothing_to_what_is_no_monitor_or_cannot_do_as_asked() {
    let shell = Shell::new();
    shell.hsc("regs --format c-driver -o hsc_driver.h");
    let program = format!("{HERE}/refusals.c");
    for (compiler, standard) in [("gcc", "-std=c99"), ("g++", "-std=c++11")] {
        shell.tool(compiler, &[&STRICT[..], &[standard, &program, "-o", "main"]].concat());
        let results = shell.tool(shell.path("main").to_str().unwrap(), &[]);
        assert_eq!(results, "1/0 2/0 2/0 2/0 2/0 2/0 3/1 4");
    }
}

/// The console's log of each measurement of program.c.
fn logs(shell: &Shell) -> Vec<String> {
    shell.hsc("regs --format c-driver --base 0x40000000 -o hsc_driver.h");
    fs::write(shell.path("soc.toml"), "[[tap]]\nname = 'cpu'\nprotocol = 'wishbone'").unwrap();
    shell.hsc(
        "gen monitor --profile soc --system soc.toml --port wishbone --monitors dyn,map \
         --map-entries 1024 --ring-depth 16 -o hsc_monitor.v",
    );
    let (program, soc) = (format!("{HERE}/program.c"), format!("{HERE}/soc.v"));
    let script = format!("-T{HERE}/../../../../../examples/picorv32/program.ld");
    let options = "-march=rv32i -mabi=ilp32 -O2 -ffreestanding -nostdlib -std=c99 -o program.elf";
    let options = Vec::from_iter(options.split(' ').chain(STRICT).chain([&*script, &*program]));
    shell.tool("riscv64-unknown-elf-gcc", &options);
    shell.tool("riscv64-unknown-elf-objcopy", &["-O", "verilog", "program.elf", "program.hex"]);
    let cpu =
        python(shell, "import pythondata_cpu_picorv32 as c; print(c.data_file('picorv32.v'))");
    let options = "--binary -Wno-fatal -MAKEFLAGS OPT_FAST=-O0 --top-module soc hsc_monitor.v";
    shell.tool("verilator", &Vec::from_iter(options.split(' ').chain([&*soc, cpu.trim()])));
    let log = shell.tool(shell.path("obj_dir/Vsoc").to_str().unwrap(), &[]);
    assert_eq!(log.matches("done\n").count(), 3, "{log}");
    log.split("measuring\n").skip(1).map(String::from).collect()
}

fn report(shell: &Shell, log: &str) -> Value {
    fs::write(shell.path("console.log"), log).unwrap();
    shell.hsc("unpack console.log -o run.hsc");
    shell.json("report run.hsc")
}

fn ranges(report: &Value) -> Vec<Value> {
    let row = |it: &Value| json!([it["address"], it["reads"], it["writes"]]);
    let mut rows = Vec::from_iter(report["ranges"].as_array().unwrap().iter().map(row));
    rows.sort_by_key(Value::to_string);
    rows
}

/// Without a line, or with one character changed, it is refused, right, or not exact.
fn assert_no_damage_goes_unnoticed(log: &str) {
    let whole = Printout::parse(log).unwrap();
    let lines = Vec::from_iter(log.lines());
    let without = (0..lines.len()).map(|at| [&lines[..at], &lines[at + 1..]].concat().join("\n"));
    let cut = (0..log.len()).step_by(41).map(|at| log[..at].to_owned());
    let changed = (0..log.len()).step_by(13).map(|at| format!("{}7{}", &log[..at], &log[at + 1..]));
    let mut noticed = 0;
    for text in without.chain(cut).chain(changed) {
        match Printout::parse(&text) {
            Ok(it) if it.totals.is_exact() && !it.facts.cut_short => {
                assert_eq!((&it.records, it.totals), (&whole.records, whole.totals), "{text}");
            }
            Ok(it) => noticed += usize::from(it.totals.is_balanced()),
            Err(_) => {}
        }
    }
    assert!(noticed > lines.len(), "{noticed}");
}

#[test]
fn slow_firmware_on_picorv32_measures_its_own_accesses_and_none_of_the_driver_s() {
    let shell = Shell::new();
    let logs = logs(&shell);
    let row =
        |range: u32| json!([format!("{:#x}", 0x4000 + 64 * range), 3, 3 + u32::from(range == 0)]);
    for log in &logs[..2] {
        let report = report(&shell, log);
        assert_eq!(ranges(&report), Vec::from_iter((0..40).map(row)), "{report:#}");
        assert_eq!(
            (&report["exact"], &report["sources"][0]["name"]),
            (&json!(true), &json!("cpu"))
        );
        assert_eq!(report["taps"][0]["counted"], 241);
        // Two reads for each `hsc_waiting`, and more.
        assert!(report["totals"]["filtered"].as_u64().unwrap() > 240, "{report:#}");
    }
    let watched = report(&shell, &logs[2]);
    assert_eq!(ranges(&watched), [json!(["0x4000", 0, 4]), json!(["0x4040", 0, 3])]);

    // As a terminal program logs it.
    let typed = logs[0].replace('\n', "\x1b[0m\r\n[12:00:01] ");
    assert_eq!(report(&shell, &typed)["totals"], report(&shell, &logs[0])["totals"]);
    let cut = report(&shell, &logs[0][..logs[0].len() / 2]);
    assert_eq!((&cut["exact"], &cut["taps"][0]["seen"]), (&json!(false), &Value::Null));
    assert_no_damage_goes_unnoticed(&logs[0]);

    assert!(
        shell.refusal(2, "unpack console.log -o run.hsc --lost 0").contains("says that itself")
    );
    fs::write(shell.path("console.log"), logs.concat()).unwrap();
    assert!(shell.refusal(1, "unpack console.log").contains("a second printout starts here"));
}
