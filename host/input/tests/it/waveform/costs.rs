//! Bytes and latency.

use hsc_input::{BusProtocol, SignalRole};
use hsc_regmap::Metrics;

use super::{costs, found, fst, options, read, vcd};

const READS: &str =
    "arvalid arready araddr:32 arid:4 arlen:8 arsize:3 rvalid rready rlast rid:4 rst";
const WRITES: &str = "awvalid awready awaddr:32 awid:4 awlen:8 awsize:3 bvalid bready bid:4";
const IDLE: &str =
    "arvalid=0 arready araddr=0 arid=0 arlen=0 arsize=10 rvalid=0 rready rlast rid=0";
const WISHBONE: &str = "cyc stb adr:32 ack err sel:4";

fn reads(clocks: &[&str]) -> String {
    vcd(READS, &[&[IDLE], clocks].concat())
}

#[test]
fn one_id_is_answered_in_order_and_others_overtake_it() {
    let text = reads(&[
        "arvalid arready=0 arid=1 arlen=11",
        "",
        "arready",
        "arlen=11111111 arsize=111",
        "arid=10 arlen=0 arsize=0",
        "arvalid=0 rvalid rid=1 rlast=0",
        "rid=10 rlast",
        "rid=1 rready=0",
        "rready",
        "",
        "rvalid=0",
    ]);
    let expected = ["16 B in 8 after 2", "32768 B in 6 after 0", "1 B in 2 after 0"];
    let reading = found(&text);
    assert_eq!(reading.facts.metrics, Metrics::Latency);
    assert_eq!(reading.events, ["R 0x0 from 1", "R 0x0 from 1", "R 0x0 from 2"]);
    assert_eq!(costs(&reading), expected);
    assert_eq!(costs(&found(fst(text.as_bytes(), "-4"))), expected);
    assert_eq!(costs(&read(&text, &options(|o| o.merge_sources = true)).unwrap()), expected);
}

#[test]
fn a_response_may_come_with_its_request_but_not_before() {
    let clocks = [
        "awvalid=0 awready awaddr=0 awid=0 awlen=1 awsize=11 bvalid=0 bready bid=0",
        "bvalid",
        "awvalid",
        "bvalid=0",
        "awvalid=0 bvalid bid=1",
        "bid=0",
        "",
        "bvalid=0 awvalid",
        "awvalid=0",
    ];
    let reading = found(vcd(WRITES, &clocks));
    assert_eq!(costs(&reading), ["16 B in 0 after 0", "16 B in 2 after 0", "16 B"]);
    reading.assert_notes("Answers with no request, which time nothing: 3.");
    reading.assert_notes("their end is not known: 1.");
}

#[test]
fn a_reset_ends_what_is_in_flight_whatever_its_polarity() {
    for [held, free] in [["rst", "rst=0"], ["rst=0", "rst"]] {
        let clocks = [
            held,
            free,
            "arvalid",
            "arvalid=0",
            held,
            free,
            "arvalid",
            "arvalid=0 rvalid",
            "rvalid=0",
        ];
        assert_eq!(costs(&found(reads(&clocks))), ["4 B", "4 B in 1 after 0"]);
    }
}

#[test]
fn an_unknown_id_leaves_transfers_untimed_and_an_unknown_size_leaves_only_counts() {
    let clocks = [
        "arvalid",
        "arid=1",
        "arvalid=0 rvalid rid=x",
        "rvalid=0 arvalid",
        "arvalid=0 rvalid rid=1",
        "rvalid=0",
    ];
    assert_eq!(costs(&found(reads(&clocks))), ["4 B"; 3]);

    let reading = found(reads(&["arvalid", "arlen=x", "arvalid=0"]));
    assert_eq!((reading.events.len(), reading.facts.metrics), (2, Metrics::Count));
    reading.assert_notes("size has an unknown bit");
}

#[test]
fn a_late_start_keeps_no_latency_that_an_extra_answer_disproves() {
    let clocks = [
        "arvalid",
        "arvalid=0 rvalid",
        "",
        "rvalid=0 arvalid",
        "arvalid=0 rvalid",
        "rvalid=0",
        "",
        "",
    ];
    let whole = found(reads(&clocks));
    assert_eq!(costs(&whole), ["4 B in 1 after 0"; 2]);
    let late = found(reads(&clocks).replace("#0\n", "#1\n"));
    assert_eq!(costs(&late), ["4 B", "4 B in 1 after 0"]);
    late.assert_notes("starts while the bus runs");
}

#[test]
fn a_late_start_gives_no_latency_to_an_id_that_never_rests() {
    let clocks = ["arvalid", "rvalid", "", ""];
    assert_eq!(costs(&found(reads(&clocks)))[0], "4 B in 1 after 0");
    assert_eq!(costs(&found(reads(&clocks).replace("#0\n", "#1\n"))), ["4 B"; 4]);
}

#[test]
fn a_transfer_that_outlasts_the_held_events_spoils_no_other() {
    let mut clocks = vec!["arvalid arid=1", "arid=0", "rvalid"];
    clocks.resize(70_000, "");
    clocks.extend(["arid=1", "arvalid=0 rid=1", "", "rvalid=0"]);
    let costs = costs(&found(reads(&clocks)));
    assert_eq!((costs.len(), &*costs[0], &*costs[70_000]), (70_001, "4 B", "4 B in 2 after 0"));
    assert!(costs[1..70_000].iter().all(|cost| cost == "4 B in 1 after 0"));
}

#[test]
fn quiet_time_steps_are_clocks_too() {
    let text = vcd("arvalid arready araddr:32 rvalid rready rdata:64", &[]);
    let header = text.split("#0").next().unwrap();
    let steps = "#0\n0arvalid\n1arready\nb0 araddr\n0rvalid\n1rready\n\
                 #2\n1arvalid\n#4\n0arvalid\n#40\n1rvalid\n#42\n0rvalid\n#90\n1rready\n";
    let reading = read(header.to_owned() + steps, &options(|o| o.clock = Some("none".into())));
    assert_eq!(costs(&reading.unwrap()), ["8 B in 19 after 0"]);
}

#[test]
fn a_classic_request_waits_until_its_ack_and_starts_again_after_an_error() {
    let clocks = [
        "cyc stb adr=0 sel=1101 ack=0 err=0",
        "",
        "ack",
        "sel=0",
        "ack=0 sel=1",
        "err",
        "err=0",
        "ack",
        "cyc=0",
    ];
    let reading = read(vcd(WISHBONE, &clocks), &options(|o| o.bus = Some(BusProtocol::Wishbone)));
    assert_eq!(
        costs(&reading.unwrap()),
        ["3 B in 2 after 2", "0 B in 0 after 0", "1 B in 1 after 1"]
    );
}

#[test]
fn a_pipelined_request_is_untimed_after_an_error_or_a_dropped_cycle() {
    let clocks = [
        "cyc stb adr=0 sel=1111 ack=0 err=0 stall",
        "stall=0",
        "adr=100",
        "adr=1000 ack",
        "stb=0 ack=0 err",
        "cyc=0 err=0",
        "cyc stb ack",
        "cyc=0",
    ];
    let pipelined = options(|o| o.bus = Some(BusProtocol::WishbonePipelined));
    let reading = read(vcd(&format!("{WISHBONE} stall"), &clocks), &pipelined).unwrap();
    assert_eq!(costs(&reading), ["4 B in 3 after 1", "4 B", "4 B", "4 B in 0 after 0"]);
}

#[test]
fn missing_signals_give_less_and_a_note() {
    let cases = [
        (READS.replace("arsize:3", ""), Metrics::Count, "--signal arsize=PATH"),
        (READS.replace("arlen:8", "arlen:16"), Metrics::Count, "--signal arlen=PATH"),
        (READS.replace("rlast", ""), Metrics::Bytes, "Reads have no latency: it has no rlast"),
        (READS.replace(" rid:4", " rid:8"), Metrics::Bytes, "--signal rid=PATH"),
        (READS.replace("arid:4", ""), Metrics::Bytes, "--signal arid=PATH"),
        (format!("{READS} {}", WRITES.replace("bvalid", "")), Metrics::Latency, "Writes have no"),
        ("arvalid arready araddr:32".into(), Metrics::Count, "--signal data=PATH"),
        ("awvalid awready awaddr:32 w_payload_data:64".into(), Metrics::Bytes, "taken as 8 bytes"),
        ("cyc ack adr:32 dat:16".into(), Metrics::Latency, "taken as 2 bytes"),
        ("cyc ack adr:32 sel".into(), Metrics::Count, "--signal data=PATH"),
        ("cyc ack adr:32 sel:8 dat:32".into(), Metrics::Count, "--signal sel=PATH"),
        ("cyc stall adr:32 sel:4".into(), Metrics::Bytes, "--signal ack=PATH"),
    ];
    for (signals, metrics, note) in cases {
        let reading = found(vcd(&signals, &[""]));
        assert_eq!(reading.facts.metrics, metrics, "{signals}");
        reading.assert_notes(note);
    }
    let named = options(|o| o.signals.push((SignalRole::ArSize, "tb.beat".to_owned())));
    let text = reads(&["arvalid", "arvalid=0"]).replace("arsize", "beat");
    assert_eq!(costs(&read(text, &named).unwrap()), ["4 B"]);
}
