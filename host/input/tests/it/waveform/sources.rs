//! Sources from a slice of the id.

use hsc_input::WaveformOptions;

use super::{costs, options, read, vcd};

const READS: &str = "arvalid arready araddr:32 arid:20 arlen:8 arsize:3 rvalid rready rlast rid:20";

fn bits(text: &str) -> WaveformOptions {
    options(|o| o.source_bits = Some(text.parse().unwrap()))
}

fn two_reads() -> String {
    let clocks = [
        "arvalid arready araddr=0 arlen=0 arsize=0 rvalid=0 rready rlast arid=10000000000000000001",
        "arid=10000000000000000010",
        "arvalid=0 rvalid rid=10000000000000000010",
        "rid=10000000000000000001",
        "rvalid=0",
    ];
    vcd(READS, &clocks)
}

#[test]
fn the_source_is_a_slice_and_answers_go_by_the_whole_id() {
    let reading = read(two_reads(), &bits("19:18")).unwrap();
    assert_eq!(reading.events, ["R 0x0 from 2"; 2]);
    assert_eq!(costs(&reading), ["1 B in 3 after 0", "1 B in 1 after 0"]);
}

#[test]
fn bits_that_the_bus_lacks_are_refused() {
    let refusal = |text, options| read(text, &options).unwrap_err();
    assert_eq!(
        refusal(two_reads(), bits("20:18")),
        "w: --source-bits 20:18 reaches beyond `tb.arid`, whose bits are 19:0"
    );
    assert!(refusal(vcd("cyc ack adr:32", &[]), bits("0")).ends_with("has none: leave it out"));
    assert!(
        refusal(vcd("htrans:2 haddr:8 hready", &[]), bits("0")).ends_with("--signal hmaster=PATH")
    );
    let mut both = bits("1:0");
    both.merge_sources = true;
    assert!(refusal(two_reads(), both).contains("do not go together"));
    assert!(refusal(two_reads(), options(|_| ())).contains("use --source-bits"));
}
