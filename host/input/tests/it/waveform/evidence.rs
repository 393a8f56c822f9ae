//! A reading is held against what the waveform itself shows.

use hsc_input::{AddressUnit, BusProtocol, SignalRole};

use super::{Reading, found, options, read, vcd};

const WISHBONE: &str = "cyc stb ack adr:32";
const CLASSIC: [&str; 4] = ["cyc stb ack=0 adr=100 stall=0", "", "ack", "cyc=0 stb=0 ack=0"];
const PIPELINED: [&str; 4] = ["cyc stb ack=0 adr=100", "ack adr=1000", "stb=0", "cyc=0 ack=0"];

/// The number of transfers, and whether that is exact.
fn outcome(reading: &Reading) -> (usize, bool) {
    (reading.events.len(), !reading.facts.cut_short)
}

fn refusal(text: &str) -> String {
    read(text, &options(|_| ())).unwrap_err()
}

#[test]
fn a_forced_rule_that_the_answers_contradict_is_not_exact() {
    let forced = |text: String, bus| read(text, &options(|o| o.bus = Some(bus))).unwrap();
    let classic = || vcd(&format!("{WISHBONE} stall"), &CLASSIC);
    assert_eq!(outcome(&forced(classic(), BusProtocol::Wishbone)), (1, true));
    assert_eq!(outcome(&forced(classic(), BusProtocol::WishbonePipelined)), (3, false));
    assert_eq!(outcome(&forced(vcd(WISHBONE, &PIPELINED), BusProtocol::Wishbone)), (1, false));
}

#[test]
fn a_waveform_may_start_and_end_amid_a_cycle() {
    let classic = [&CLASSIC[2..], &CLASSIC, &CLASSIC[..2]].concat();
    assert_eq!(outcome(&found(vcd(&format!("{WISHBONE} stall"), &classic))), (1, true));
    let pipelined = [&["cyc stb=0 ack", "cyc=0 ack=0"], &PIPELINED[..], &PIPELINED[..2]].concat();
    assert_eq!(outcome(&found(vcd(WISHBONE, &pipelined))), (4, true));
    let stalled = ["cyc stb ack=0 stall=0 adr=0", "stall", "stall=0 ack", "adr=100"];
    assert_eq!(outcome(&found(vcd(&format!("{WISHBONE} stall"), &stalled))), (3, true));
}

#[test]
fn an_answer_with_no_request_makes_a_classic_count_inexact_if_the_rule_matters() {
    let end = ["cyc stb ack adr=100", "adr=1000", "adr=1100", "stb=0", "cyc=0 ack=0"];
    let cut = vcd(WISHBONE, &[&end[..], &["cyc stb adr=10000", ""]].concat());
    assert_eq!(outcome(&found(&cut)), (3, false));
    found(&cut).assert_notes("no request, as on a pipelined bus: 1. See --bus wishbone-pipelined");
    found(&cut).assert_notes("The first breach is at 450 ns (#45).");
    let pipelined = options(|o| o.bus = Some(BusProtocol::WishbonePipelined));
    assert_eq!(outcome(&read(&cut, &pipelined).unwrap()), (5, true));
    assert_eq!(outcome(&found(vcd(WISHBONE, &end))), (3, true));
    let held = [&end[..], &["cyc stb", "ack", "cyc=0 stb=0 ack=0"]].concat();
    assert_eq!(outcome(&found(vcd(WISHBONE, &held))), (4, true));
}

#[test]
fn cycles_of_both_kinds_or_with_no_answer_stop_the_reading() {
    let mixed = vcd(&format!("{WISHBONE} stall"), &[CLASSIC, PIPELINED].concat());
    assert!(refusal(&mixed).ends_with("--bus wishbone\n  --bus wishbone-pipelined"));
    let unanswered = vcd(WISHBONE, &["cyc stb ack=0 adr=0", "", "cyc=0 stb=0"]);
    assert!(refusal(&unanswered).contains("--signal ack=PATH"));
    let endless = ["cyc stb ack=0 stall=0 adr=0", "", "adr=100", ""].repeat(20);
    assert!(refusal(&vcd(&format!("{WISHBONE} stall"), &endless)).contains("ever answered"));
}

#[test]
fn evidence_that_comes_after_the_held_transfers_still_counts() {
    let clocks = [&["cyc stb ack adr=0"][..], &vec![""; 70_000], &["cyc=0"], &PIPELINED].concat();
    assert!(refusal(&vcd(WISHBONE, &clocks)).contains("classic or pipelined"));
}

#[test]
fn axi_responses_that_nothing_asked_for_are_not_exact() {
    let signals = "arvalid arready araddr:32 rvalid rready rlast rst";
    let traffic =
        ["rst=0 arvalid=0 arready rvalid rready rlast", "arvalid araddr=0", "arvalid=0 rvalid=0"];
    assert_eq!(outcome(&found(vcd(signals, &traffic))), (1, true));
    let after_reset = found(vcd(signals, &[&["rst"][..], &traffic].concat()));
    assert_eq!(outcome(&after_reset), (1, false));
    after_reset.assert_notes("1 read requests meet 2 responses");
    after_reset.assert_notes("The first breach is at 250 ns (#25).");
}

#[test]
fn an_axi_request_that_goes_before_its_ready_is_not_exact() {
    let clocks = ["arvalid arready araddr=0", "arready=0", "arvalid=0"];
    let reading = found(vcd("arvalid arready araddr:32", &clocks));
    assert_eq!(outcome(&reading), (1, false));
    reading.assert_notes("breaks its protocol at 350 ns (#35): a request went or changed");
}

#[test]
fn traffic_on_both_sides_of_a_reset_is_unclear_and_a_wrong_forced_one_is_not_exact() {
    let busy = ["ack adr=100", "adr=1000"].repeat(4);
    let bus = |parts: &[&[&str]]| vcd("cyc ack adr:32 rst", &parts.concat());
    let both = bus(&[&["cyc rst=0"], &busy, &["rst"], &busy]);
    assert!(refusal(&both).ends_with("--signal reset=none"));
    let active_low = bus(&[&["cyc rst=0 ack=0", "rst"], &busy]);
    assert_eq!(outcome(&found(&active_low)), (8, true));
    let forced = options(|o| o.signals.push((SignalRole::Reset, "tb.rst".to_owned())));
    assert_eq!(outcome(&read(&active_low, &forced).unwrap()), (0, false));
}

/// Eight requests of one clock each, beside `slow`, which has half the rate.
fn with_slow_clock(fast: &str, slow: &str) -> String {
    let clocks = ["s arvalid arready araddr=0", "s=0 arvalid=0"].repeat(8);
    let text = vcd("arvalid arready araddr:32 SLOW:1:s", &clocks);
    text.replace("clk", fast).replace("SLOW", slow)
}

#[test]
fn the_clock_is_the_one_that_the_bus_moves_with() {
    assert_eq!(outcome(&found(with_slow_clock("clk", "slow_clk"))), (8, true));
    let misnamed = with_slow_clock("bus_clk", "clk");
    assert_eq!(outcome(&found(&misnamed)), (8, true));
    found(&misnamed).assert_notes("moves with tb.bus_clk");
    let forced = options(|o| o.clock = Some("tb.clk".to_owned()));
    assert_eq!(outcome(&read(&misnamed, &forced).unwrap()), (0, false));
    assert!(refusal(&with_slow_clock("phi", "clk")).contains("no rising edge of tb.clk"));
    assert!(refusal(&vcd(WISHBONE, &CLASSIC[1..]).replace("1!", "0!")).contains("never rises"));
}

#[test]
fn a_word_is_as_wide_as_the_data_or_sel_and_a_guess_is_not_exact() {
    let words = |signals: &str| {
        let text = vcd(&format!("cyc ack adr:16 {signals}"), &["cyc ack adr=1"]);
        let reading = read(text, &options(|o| o.address_unit = Some(AddressUnit::Word))).unwrap();
        (reading.events.concat(), !reading.facts.cut_short)
    };
    assert_eq!(words("dat_w:64"), ("R 0x8 from 0".to_owned(), true));
    assert_eq!(words("sel:8"), ("R 0x8 from 0".to_owned(), true));
    assert_eq!(words(""), ("R 0x4 from 0".to_owned(), false));
}
