//! What counts as a transfer.

use hsc_host::{Batch, EventSource, TimeUnit};
use hsc_input::{AddressUnit, BusProtocol, SignalRole, Waveform};

use super::{AXI, found, options, read, vcd};

#[test]
fn each_axi_handshake_is_an_event_with_the_values_from_before_the_edge() {
    let clocks = [
        "arvalid arready=0 araddr=10000 arid=11 arlock=0",
        "arready",
        "awvalid=H awready awaddr=HL00000",
        "awready=L arlock araddr=1000",
        "arvalid=x",
    ];
    let events = found(vcd(AXI, &clocks)).events;
    assert_eq!(events, ["R 0x10 from 3", "R 0x10 from 3", "W 0x40 from 0", "L 0x8 from 3"]);
}

#[test]
fn an_event_has_the_time_of_its_edge() {
    let text = vcd(AXI, &["awvalid awready awaddr=0"]);
    let mut waves = Waveform::open("w", text.as_bytes(), &options(|_| ())).unwrap();
    let mut batch = Batch::default();
    waves.fill(&mut batch).unwrap();
    assert_eq!(batch.times(), [(0, 15)]);
    assert_eq!(waves.facts().time_unit, Some(TimeUnit::Femtoseconds(10_000_000)));
}

#[test]
fn an_unknown_address_or_id_is_lost() {
    let clocks = ["arvalid arready arid=0 araddr=z", "araddr=1u00", "araddr=100", "arid=-"];
    let reading = found(vcd(AXI, &clocks));
    assert_eq!((reading.events, reading.lost), (vec!["R 0x4 from 0".to_owned()], 3));
    assert_eq!(read(vcd(AXI, &clocks), &options(|o| o.merge_sources = true)).unwrap().lost, 2);
}

#[test]
fn classic_wishbone_counts_acks_and_pipelined_counts_requests() {
    let clocks = ["cyc stb we adr=100 stall=0 ack=0", "stall ack adr=1000", "ack=0 err", "cyc=0"];
    let text = vcd("cyc stb we adr:32 ack stall err", &clocks);
    assert_eq!(found(&text).events, ["W 0x4 from 0"]);
    let classic = read(&text, &options(|o| o.bus = Some(BusProtocol::Wishbone))).unwrap();
    assert_eq!(classic.events, ["W 0x8 from 0"]);
    classic.assert_notes("ERR or RTY, and are left out: 1.");
}

#[test]
fn the_address_unit_follows_the_option_or_else_the_width() {
    let bus = |signals| vcd(&format!("cyc stb ack {signals}"), &["cyc stb ack adr=101"]);
    let unit = |unit| options(|o| o.address_unit = Some(unit));
    assert_eq!(found(bus("adr:30")).events, ["R 0x14 from 0"]);
    assert_eq!(read(bus("adr:30"), &unit(AddressUnit::Byte)).unwrap().events, ["R 0x4 from 0"]);
    let wide = read(bus("adr:16 dat:64"), &unit(AddressUnit::Word)).unwrap();
    assert_eq!(wide.events, ["R 0x28 from 0"]);
    found(bus("adr:16")).assert_notes("may count words");
}

#[test]
fn a_reset_is_believed_only_if_the_waveform_starts_in_it() {
    let bus = |clocks| vcd("cyc ack adr:32 rst", clocks);
    let text = bus(&["cyc ack adr=0 rst", "rst=0 adr=100"]);
    assert_eq!(found(&text).events, ["R 0x4 from 0"]);
    let unused = options(|o| o.signals.push((SignalRole::Reset, "none".to_owned())));
    assert_eq!(read(&text, &unused).unwrap().events.len(), 2);
    assert_eq!(found(bus(&["rst=0", "cyc ack adr=0 rst"])).events.len(), 1);
}

#[test]
fn an_address_that_is_dumped_bit_by_bit_is_joined() {
    let text = vcd("cyc ack adr[4] adr[2] adr[3]", &["cyc ack adr[4] adr[3]=0 adr[2]"]);
    assert_eq!(found(text).events, ["R 0x14 from 0"]);
}

#[test]
fn a_long_address_is_read_whole_and_lost_to_one_unknown_bit_anywhere() {
    let digits = format!("{:b}", 0x1_a53c_81f4_u64);
    let address = |digits: &str| {
        found(vcd("arvalid arready araddr:33", &[&format!("arvalid arready araddr={digits}")]))
    };
    assert_eq!(address(&digits).events, ["R 0x1a53c81f4 from 0"]);
    for place in 0..digits.len() {
        assert_eq!(address(&[&digits[..place], "x", &digits[place + 1..]].concat()).lost, 1);
    }
}
