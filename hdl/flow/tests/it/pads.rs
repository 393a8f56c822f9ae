//! The boards' pins, in Icarus.

use std::fs;

use hsc_boards::Board;
use hsc_flow::build::Image;
use tempfile::TempDir;

use crate::tool::run;

/// What the module `slot` of `bench` prints about the board's default image.
fn simulate(board: Board, bench: &str) -> String {
    let directory = TempDir::new().unwrap();
    let top = Image::new(board).job().unwrap().verilog;
    fs::write(directory.path().join("all.v"), top + bench).unwrap();
    run(&directory, "iverilog", &["-s", "slot", "-o", "slot.vvp", "all.v"]);
    run(&directory, "vvp", &["-n", "slot.vvp"])
}

#[test]
fn the_ulx3s_holds_its_esp32_s_gpio0_high_from_before_the_first_clock() {
    let bench = r#"module slot;
        reg clk = 0;
        wire gpio0;
        hsc_board board (.clk(clk), .uart_rx(1'b1), .wifi_gpio0(gpio0));
        initial repeat (600) #1 begin $write("%b", gpio0); clk = !clk; end
    endmodule"#;
    assert_eq!(simulate(Board::ULX3S_25F, bench), "1".repeat(600));
    assert!(Board::ULX3S_25F.constraints.contains(r#"LOCATE COMP "wifi_gpio0" SITE "L2";"#));
    // nextpnr refuses a port without a pin.
    assert!(!Image::new(Board::HX8K_BREAKOUT).job().unwrap().verilog.contains("wifi_gpio0"));
}

#[test]
fn a_configuration_read_passes_through_the_pads_which_then_float() {
    let edges = simulate(Board::PCI_HX8K, include_str!("pads.v"));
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
