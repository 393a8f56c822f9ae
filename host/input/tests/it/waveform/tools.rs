//! The ways in which other tools name, sample and store a bus.

use std::fs;
use std::process::Command;

use hsc_input::{SignalRole, Waveform};

use super::{found, fst, options, read, vcd};

fn file(name: &str) -> Vec<u8> {
    fs::read(format!("{}/tests/it/waveform/files/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn each_tools_dump_gives_its_transfers_exactly_as_vcd_and_as_fst() {
    let three = "R 0x1000, R 0x2000, W 0x3000";
    for (name, transfers) in [
        ("scope_last_sample.vcd", "R 0x1000, W 0x2000, R 0x3000"),
        ("pipelined_without_stall.vcd", "R 0x1000, R 0x2000, R 0x3000"),
        ("classic_with_tied_stall.vcd", "R 0x1000, W 0x2000"),
        ("reset_active_low_late.vcd", three),
        ("array_ports.vcd", three),
        ("ila_brackets.vcd", three),
        ("ila_no_clock.vcd", three),
        ("spinal_shared.vcd", "R 0x1000, W 0x2000"),
    ] {
        for reading in [found(file(name)), found(fst(&file(name), "--fourpack"))] {
            assert_eq!(reading.events.join(", ").replace(" from 0", ""), transfers, "{name}");
            assert!(!reading.facts.cut_short, "{name}");
        }
    }
}

#[test]
fn litex_ids_are_sources() {
    let events = found(file("litex_axi.vcd")).events;
    let from = |id| events.iter().filter(|event| event.ends_with(&format!("from {id}"))).count();
    assert_eq!([0, 1, 2, 3].map(from), [6; 4]);
}

#[test]
fn numbered_ports_are_buses_of_their_own() {
    for [one, two] in [["[0]", "[1]"], ["_0", "_1"], ["0", "1"], ["_0_o", "_1_o"]] {
        let signals = format!("cyc{one}:1:a ack{one}:1:a adr{one}:32:b cyc{two}:1:c ack{two}:1:c");
        let text = vcd(&format!("{signals} adr{two}:32:d"), &["a c b=100 d=1000"]);
        assert!(read(&text, &options(|_| ())).unwrap_err().contains("found 2 buses"), "{two}");
        let second = options(|o| o.signals.push((SignalRole::Cyc, format!("tb.cyc{two}"))));
        assert_eq!(read(&text, &second).unwrap().events, ["R 0x8 from 0"]);
    }
}

#[test]
fn an_address_that_is_dumped_in_slices_is_joined() {
    let text = vcd("cyc ack low:16:l high:16:h", &["cyc ack l=100 h=1"]);
    let text = text.replace("low", "adr [15:0]").replace("high", "adr [31:16]");
    assert_eq!(found(text).events, ["R 0x10004 from 0"]);
}

#[test]
fn an_analysers_unchanged_samples_count_but_a_simulation_needs_its_clock() {
    let dump = |other: &str| {
        format!(
            "$var reg 1 t {other} $end $var reg 1 v arvalid $end $var reg 1 r arready $end
             $var reg 8 a araddr $end $enddefinitions $end #0 0t 0v 1r b100 a #4 1v #7 0v #9\n"
        )
    };
    assert_eq!(found(dump("_TRIGGER")).events.len(), 3);
    assert!(read(dump("other"), &options(|_| ())).unwrap_err().contains("--clock none"));
    let steps = options(|o| o.clock = Some("none".to_owned()));
    assert_eq!(read(dump("other"), &steps).unwrap().events.len(), 3);
    let odd_name = vcd("cyc ack adr:32", &["cyc ack adr=0", "adr=100"]).replace("clk", "phi");
    assert!(read(odd_name, &options(|_| ())).unwrap_err().ends_with("--clock tb.phi"));
}

#[test]
fn what_is_not_read_is_named_with_a_way_forward() {
    let error = |file: &[u8]| read(file, &options(|_| ())).unwrap_err();
    assert!(error(&file("records_left_out.vcd")).contains("`axi_m2s`: assign the members"));
    let ghw = b"GHDLwave\n\x10\0\x01\x01\x04\x01\0";
    assert!(Waveform::recognise(&ghw[..]).0 && error(ghw).contains("--fst=waves.fst"));
    assert!(error(&file("ports_sized.evcd")).contains("extended VCD is not read"));

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/waveform/files/ports_sized.evcd");
    let converted = Command::new("evcd2vcd").arg(path).output().expect("install gtkwave").stdout;
    let inputs = options(|o| {
        o.clock = Some("clk_I".to_owned());
        o.signals.push((SignalRole::ArValid, "arvalid_I".to_owned()));
    });
    assert_eq!(read(converted, &inputs).unwrap().events, ["R 0x8 from 0"]);
}
