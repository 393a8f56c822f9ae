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
    // One line an edge, from the address phase on. The ids have 13 ones, so their parity is 1.
    insta::assert_snapshot!(edges, @r"
    ad 00000000 par z devsel z trdy z stop z perr z serr z inta z
    ad zzzzzzzz par 0 devsel z trdy z stop z perr z serr z inta z
    ad 00000000 par z devsel 0 trdy 1 stop 1 perr z serr z inta z
    ad 10f01af4 par 0 devsel 0 trdy 0 stop 1 perr z serr z inta z
    ad zzzzzzzz par 1 devsel 1 trdy 1 stop 1 perr z serr z inta z
    ad zzzzzzzz par z devsel z trdy z stop z perr z serr z inta z
    ");
}
