//! Finding the bus.

use hsc_input::SignalRole;

use super::{AXI, found, options, read, vcd};

#[test]
fn several_buses_are_listed_as_options_and_stay_distinct() {
    let signals = "{g[0] cyc:1:a ack:1:a adr:32:b } {g[1] cyc:1:a ack:1:c adr:32:d }";
    let text = vcd(signals, &["a c b=100 d=1000"]);
    assert_eq!(
        read(&text, &options(|_| ())).unwrap_err(),
        "w: found 2 buses; count them all with --all-buses, or choose one:
  --bus wishbone --clock tb.clk --prefix 'tb.g[0].'
  --bus wishbone --clock tb.clk --prefix 'tb.g[1].'"
    );
    let second = read(&text, &options(|o| o.prefix = Some("tb.g[1]".to_owned()))).unwrap();
    assert_eq!(second.events, ["R 0x8 from 0"]);
}

#[test]
fn the_same_nets_in_two_scopes_are_one_bus() {
    let signals = r"cyc ack adr:32 {ram \CYC_I:1:cyc ACK_O:1:ack ADDR_I:32:adr }";
    let text = vcd(signals, &["cyc ack adr=100"]);
    found(&text).assert_notes("wishbone at tb.*, on the clock tb.clk");
    let inner = read(&text, &options(|o| o.prefix = Some("tb.ram.".to_owned()))).unwrap();
    assert_eq!(inner.events, ["R 0x4 from 0"]);
}

#[test]
fn the_target_may_answer_under_the_opposite_prefix() {
    let text = vcd("m_awvalid:1:v s_awready:1:r m_awaddr:32:a", &["v r a=100"]);
    assert_eq!(found(&text).events, ["W 0x4 from 0"]);
    found(&text).assert_notes("only writes are seen");
}

#[test]
fn a_bridge_has_two_buses_under_one_prefix() {
    let signals = "cyc_i adr_i:32 ack_o cyc_o adr_o:32 ack_i";
    let text = vcd(signals, &["cyc_i ack_o adr_i=100 cyc_o ack_i adr_o=1000"]);
    assert!(read(&text, &options(|_| ())).unwrap_err().ends_with("--signal cyc=tb.cyc_o"));
    let outer = options(|o| o.signals.push((SignalRole::Cyc, "tb.cyc_o".to_owned())));
    assert_eq!(read(&text, &outer).unwrap().events, ["R 0x8 from 0"]);
}

#[test]
fn one_port_can_be_taken_from_packed_vectors() {
    let text = vcd("go:2 where:16", &["go=10 where=1000000000100", "go=1"]);
    let paths = [("cyc", "tb.go[1]"), ("ack", "tb.go[1]"), ("adr", "tb.where[15:8]")];
    let signals = paths.map(|(role, path)| (SignalRole::from_name(role).unwrap(), path.to_owned()));
    let port = read(&text, &options(|o| o.signals = signals.to_vec())).unwrap();
    assert_eq!(port.events, ["R 0x10 from 0"]);
}

#[test]
fn of_two_clocks_the_one_that_starts_like_the_bus_is_nearer() {
    let text = vcd("cpu_clk dma_m_cyc:1:c dma_m_ack:1:c dma_m_adr:32:a", &["c a=0"]);
    found(text.replace("! clk", "! dma_clk")).assert_notes("on the clock tb.dma_clk");
}

#[test]
fn a_wrong_name_brings_near_ones() {
    let text = vcd(AXI, &[]);
    let error = read(&text, &options(|o| o.clock = Some("clk".to_owned()))).unwrap_err();
    assert!(error.starts_with("w: there is no signal `clk`; the nearest are:\n  tb.clk\n"));
    let error = read(&text, &options(|o| o.prefix = Some("td.".to_owned()))).unwrap_err();
    assert!(error.ends_with("--bus axi --clock tb.clk --prefix tb."), "{error}");
    let error = read(vcd("arvalid arrdy araddr:8", &[]), &options(|_| ())).unwrap_err();
    assert!(error.contains("nearest are:\n  --signal arready=tb.arrdy\n"), "{error}");
}
