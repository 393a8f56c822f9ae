//! Runs the commands of the guides that take a problem to its fix, and checks what they show.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

use crate::shell::Shell;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn blocks<'a>(page: &'a str, fence: &'a str) -> impl Iterator<Item = &'a str> {
    page.split(fence).skip(1).map(|rest| rest.split_once("```").unwrap().0)
}

/// Each line that the guide shows must be printed, apart from its first `varying` words.
fn follow(guide: &str, varying: usize) -> Shell {
    let page = fs::read_to_string(format!("{ROOT}/docs/guides/{guide}")).unwrap();
    let shell = Shell::new();
    symlink(format!("{ROOT}/examples"), shell.path("examples")).unwrap();
    let binaries = Path::new(env!("CARGO_BIN_EXE_hsc")).parent().unwrap();
    let commands: String = ["exec 2>&1\n"].into_iter().chain(blocks(&page, "```sh\n")).collect();
    let mut script = Command::new("sh");
    script.args(["-ec", &commands]).current_dir(shell.path("")).env_remove("HSC");
    script.env("PATH", format!("{}:{}", binaries.display(), env::var("PATH").unwrap()));
    let output = script.output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{printed}");

    let words = |line: &str| Vec::from_iter(line.split_whitespace().skip(varying)).join(" ");
    let shown = Vec::from_iter(blocks(&page, "```text\n").flat_map(str::lines));
    assert!(shown.len() > 2);
    for line in shown {
        let is_printed = printed.lines().any(|it| words(it) == words(line));
        assert!(is_printed, "{guide} shows `{line}`, which is not in\n{printed}");
    }
    shell
}

#[test]
fn the_tutorial_finds_the_strided_array_and_the_fix_cures_it() {
    let shell = follow("tutorial.md", 0);
    let result = |program| shell.tool(shell.path(program).to_str().unwrap(), &[]);
    assert_eq!(result("naive"), result("fixed"));
    assert!(shell.path("naive.html").exists());
}

#[test]
fn padding_ends_the_false_sharing() {
    // The linker chooses the addresses, and the scheduler the handovers.
    let shell = follow("false-sharing.md", 3);
    let handovers = |program: &str| {
        let report = shell.json(&format!("run {program}.lackey --granularity 64 --elf {program}"));
        let rows =
            report["sharing"].as_array().unwrap().iter().filter(|row| row["symbol"] == "hits");
        Vec::from_iter(rows.map(|row: &Value| row["handovers"].as_u64().unwrap()))
    };
    assert!(matches!(handovers("packed")[..], [many] if many >= 100), "{:?}", handovers("packed"));
    assert_eq!(handovers("padded"), [1; 4]);
}

#[cfg(feature = "gateware")]
#[test]
fn short_bursts_end_the_cpu_s_wait() {
    let shell = follow("dma.md", 0);
    for capture in ["long.hsc", "short.hsc", "hsc-build/soc/waveform.hsc"] {
        let report = shell.json(&format!("report {capture}"));
        assert_eq!((&report["exact"], &report["taps"][0]["name"]), (&true.into(), &"cpu".into()));
        // The example's CPU makes 2000 accesses.
        assert_eq!(report["taps"][0]["seen"], 2000);
    }
}
