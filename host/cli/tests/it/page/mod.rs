//! The page in a browser, the timeline behind it, and Perfetto's tracks.

mod inputs;
mod perfetto;
mod timeline;

use std::fs;
use std::process::Command;

use crate::shell::Shell;

/// With every input of [`inputs`].
fn shell() -> Shell {
    let shell = Shell::with_file("coarse.hsc", inputs::coarse());
    let texts = [
        ("soc.vcd", inputs::soc()),
        ("map.toml", inputs::memory_map()),
        ("wide.csv", inputs::wide()),
    ];
    texts.iter().for_each(|(name, text)| fs::write(shell.path(name), text).unwrap());
    shell
}

#[test]
fn in_chromium_the_page_gives_the_numbers_of_the_json() {
    let shell = shell();
    for (name, call) in [
        ("soc", "run soc.vcd --all-buses --memory-map map.toml"),
        ("wide", "run wide.csv --granularity 64"),
        ("lossy", "run wide.csv --granularity 64 --link 115200 --rate 1000000"),
        ("coarse", "report coarse.hsc"),
    ] {
        let json = shell.hsc(&format!("{call} --html {name}.html --json"));
        fs::write(shell.path(&format!("{name}.json")), json).unwrap();
    }
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/page/explore.js");
    let output = Command::new("node").arg(script).current_dir(shell.path("")).output();
    let output = output.expect("scripts/install-tools installs node");
    let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{said}\nscripts/install-tools installs what it needs");
}

#[test]
fn a_capture_gives_the_page_and_the_tracks_of_its_run() {
    let shell = shell();
    let options = "--memory-map map.toml --html page --perfetto tracks --json";
    let outputs = |call: &str| {
        let json = shell.hsc(&format!("{call} {options}"));
        (json, ["page", "tracks"].map(|name| fs::read(shell.path(name)).unwrap()))
    };
    for run in ["soc.vcd --all-buses", "soc.vcd --all-buses --monitors map", "wide.csv"] {
        assert!(outputs(&format!("run {run} -o c")) == outputs("report c"), "{run}");
    }
}
