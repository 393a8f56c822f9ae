//! The exports' ports, and the registers' places.

use std::collections::BTreeSet;

use super::kept;
use crate::shell::Shell;

/// Every block in each profile, and each tap and each port at least once.
const EXPORTS: &[&str] = &[
    "frl-dyn",
    "frl-dyn --profile soc",
    "frl-dyn --profile wide",
    "frl-stat",
    "frl-stat --profile soc",
    "frl-stat --profile wide",
    "pci-target",
    "pci-target --no-loader",
    "blink-tap",
    "monitor",
    "monitor --tap blink --monitors stat",
    "monitor --tap generator --port uart --clock-hz 12000000",
    "monitor --profile soc --tap axi --port axi-lite",
    "monitor --profile soc --tap axi-lite --port registers --tap-clock",
    "monitor --profile soc --tap wishbone --port wishbone --address-unit word --address-width 30",
    "monitor --profile wide --tap wishbone-pipelined --port axi-lite --id-width 2",
    "monitor --profile wide --port registers --monitors both",
];

/// The last module's name and ports, as in `hsc_monitor input [3:0] mon_axi_arid`.
fn ports(verilog: &str) -> Vec<String> {
    let (name, rest) = verilog.rsplit_once("\nmodule ").unwrap().1.split_once(" (").unwrap();
    let port = |line: &str| {
        let words = line.split([' ', ',']).filter(|word| !["", "wire", "reg"].contains(word));
        format!("{name} {}", words.collect::<Vec<_>>().join(" "))
    };
    rest.split_once("\n);").unwrap().0.lines().skip(1).map(port).collect()
}

#[test]
fn every_export_keeps_its_ports_and_has_no_new_input() {
    let shell = Shell::new();
    let of = |call: &&str| {
        let ports = ports(&shell.hsc(&format!("gen {call}")));
        ports.iter().map(|port| format!("{call}: {port}")).collect::<Vec<_>>()
    };
    let today = EXPORTS.iter().flat_map(of).collect();
    let released = kept("ports", &today);
    let undriven: Vec<_> = today.difference(&released).filter(|x| x.contains(" input ")).collect();
    assert!(undriven.is_empty(), "a design made for the release drives none of {undriven:#?}");
}

#[test]
fn every_register_and_field_keeps_its_place() {
    let header = Shell::new().hsc("regs --format c");
    let defined = header.lines().filter_map(|line| line.strip_prefix("#define "));
    let bare = defined.map(|line| line.split("/*").next().unwrap().split_whitespace());
    let today: BTreeSet<_> = bare.map(|words| words.collect::<Vec<_>>().join(" ")).collect();
    kept("registers", &today);
}
