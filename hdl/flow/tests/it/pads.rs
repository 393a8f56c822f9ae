//! The PCI card's pads, in Icarus.

use std::fs;
use std::process::Command;

use hsc_boards::Board;
use hsc_flow::build::Image;
use tempfile::TempDir;

#[test]
fn a_configuration_read_passes_through_the_pads_which_then_float() {
    let directory = TempDir::new().unwrap();
    let card = Image::new(Board::PCI_HX8K).job().unwrap().verilog;
    fs::write(directory.path().join("all.v"), card + include_str!("pads.v")).unwrap();
    let run = |program: &str, arguments: &[&str]| {
        let output = Command::new(program).args(arguments).current_dir(&directory).output();
        let output = output.expect("Icarus is missing: scripts/install-tools installs it");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    run("iverilog", &["-s", "slot", "-o", "slot.vvp", "all.v"]);
    let edges = run("vvp", &["-n", "slot.vvp"]);
    insta::assert_snapshot!(edges, @"");
}
