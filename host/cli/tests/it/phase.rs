//! The example that counts the writes to one array during one phase.

use std::fs;

use serde_json::json;

use crate::shell::Shell;
use crate::static_counts::ENGINES;

#[test]
fn the_sort_writes_once_for_each_inversion_and_each_key_but_the_first() {
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/phase");
    let read = |name| fs::read_to_string(format!("{example}/{name}")).unwrap();
    let shell = Shell::with_file("STAT.toml", read("STAT.toml"));
    shell.tool(
        "gcc",
        &["-Wall", "-Wextra", "-Werror", "-o", "phase", &format!("{example}/phase.c")],
    );
    fs::write(shell.path("trace"), shell.tool(shell.path("phase").to_str().unwrap(), &[])).unwrap();

    let key = |i: usize| i * 29 % 53;
    let inversions: usize = (0..48).map(|j| (0..j).filter(|&i| key(i) > key(j)).count()).sum();
    let expected =
        json!({"writes_in_sort": inversions + 47, "writes_in_all": inversions + 47 + 96});
    for engine in ENGINES {
        let report = shell.json(&format!("run trace --config STAT.toml --engine {engine}"));
        assert_eq!(report["counters"], expected, "{engine}");
    }
    let report = shell.hsc("run trace --config STAT.toml");
    let table = &report[report.find("counter ").unwrap()..];
    assert!(read("README.md").contains(table), "the README should show\n{table}");
}
