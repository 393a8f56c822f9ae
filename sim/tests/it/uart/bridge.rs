//! The bridge, byte by byte.

use std::time::Duration;

use hsc_host::transport::ByteLink;
use hsc_regmap::{Monitors, Profile};
use hsc_sim::uart::SerialLine;
use hsc_sim::{Detail, Oscilloscope};

use super::soft::SoftBoard;
use super::{BAUD, board, line, small};
use crate::export_gates::assert_faithful;

const IDENTIFY: &str = "02 01 00000000";

fn bridge(baud: u32) -> SerialLine {
    line(board(small(Profile::CLASSIC, Monitors::Dynamic)), baud)
}

fn send(line: &mut impl ByteLink, hex: &str) {
    let digits = hex.replace(' ', "");
    let byte = |at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap();
    line.write(&(0..digits.len()).step_by(2).map(byte).collect::<Vec<_>>()).unwrap();
}

/// All that comes back, in words.
fn ask(line: &mut impl ByteLink, hex: &str) -> String {
    send(line, hex);
    let (mut reply, mut byte) = (Vec::new(), [0]);
    while line.read(&mut byte, Duration::from_millis(3)).unwrap() == 1 {
        reply.push(format!("{:02x}", byte[0]));
    }
    reply.chunks(4).map(<[_]>::concat).collect::<Vec<_>>().join(" ")
}

#[test]
fn all_four_commands_work_with_the_rate_two_percent_off_either_way() {
    for baud in [BAUD, BAUD * 98 / 100, BAUD * 102 / 100] {
        let line = &mut bridge(baud);
        assert_eq!(ask(line, "02 02 00000000"), "4853434d 00000001");
        assert_eq!(ask(line, "04 02 00000000"), "4853434d 4853434d");
        assert_eq!(ask(line, "01 02 00000006 deadbeef 00000002"), "");
        assert_eq!(ask(line, "02 02 00000006"), "000dbeef 00000002");
        assert_eq!(ask(line, "03 02 00000006 00000001 00000003"), "");
        assert_eq!(ask(line, "02 02 00000006"), "00000003 00000002");
    }
}

/// The checksums are zlib's `crc32`, inverted and lowest byte first.
const CHECKED: [(&str, &str); 8] = [
    ("b1 02 00000000", "4853434d 00000001 8d875f4d"),
    ("b1 00 00000000", "8c9eab9f"),
    ("78 01 00000006 00001234 60379038", "00000000"),
    ("78 01 00000006 00004321 00000000", "32f5932c"),
    ("b1 01 00000006", "00001234 0b123abc"),
    ("78 02 00000006 00000005 4c7b3728 00000002 2c610eee", "00000000"),
    ("02 02 00000006", "00000005 00000002"),
    ("b1 01 00008000", "00000000 15778a74"),
];

#[test]
fn the_checked_commands_answer_alike_in_the_gateware_its_export_and_its_twin() {
    let build = small(Profile::CLASSIC, Monitors::Dynamic);
    let mut bench = board(build);
    bench.record();
    let (line, twin) = (&mut line(bench, BAUD), &mut SoftBoard::new(build, true));
    for (request, reply) in CHECKED {
        assert_eq!([ask(line, request), ask(twin, request)], [reply; 2], "{request}");
    }
    assert_faithful(line.bench());
}

#[test]
fn a_checked_write_with_any_bit_flipped_writes_nothing() {
    let line = &mut bridge(BAUD);
    let write = u128::from_str_radix(&CHECKED[2].0.replace(' ', ""), 16).unwrap();
    let silence = line.clocks_in(Duration::from_millis(21));
    for bit in 0..14 * 8 {
        assert_ne!(ask(line, &format!("{:028x}", write ^ 1 << bit)), "00000000", "bit {bit}");
        line.hold(true, silence);
    }
    assert_eq!(ask(line, "02 02 00000006"), "00000000 00000000");
}

#[test]
fn what_litex_s_client_sends_is_framed_as_it_means_it() {
    let line = &mut bridge(BAUD);
    assert_eq!(ask(line, "01 01 00 00 04 00 DE AD BE EF"), "");
    assert_eq!(ask(line, "03 02 00 00 04 00 00 00 00 01 00 00 00 02"), "");
    assert_eq!(ask(line, "02 02 00 00 04 01"), "00000000 00000000");
    assert_eq!(ask(line, IDENTIFY), "4853434d");
}

#[test]
fn an_unknown_command_and_a_count_of_zero_take_six_bytes_and_do_nothing() {
    let line = &mut bridge(BAUD);
    for idle in ["00 01", "05 01", "82 01", "01 00", "02 00", "03 00", "04 00"] {
        assert_eq!(ask(line, &format!("{idle} 00000000 {IDENTIFY}")), "4853434d", "{idle}");
    }
}

#[test]
fn no_address_outside_the_map_is_an_alias() {
    let line = &mut bridge(BAUD);
    for outside in (15..32).map(|bit| 1u32 << bit) {
        send(line, &format!("01 01 {:08x} 00000001", outside | 6));
        assert_eq!(ask(line, &format!("02 01 {outside:08x}")), "00000000");
    }
    assert_eq!(ask(line, "02 01 00000006"), "00000000");
    assert_eq!(ask(line, "02 02 00007fff"), "00000000 00000000");
}

#[test]
fn a_silence_drops_an_unfinished_request_and_a_slow_one_is_served() {
    let line = &mut bridge(BAUD);
    let request = ["01", "01", "00", "00", "00", "06", "00", "00", "12", "34"];
    let [pause, silence] = [18, 21].map(|ms| line.clocks_in(Duration::from_millis(ms)));
    for sent in 1..request.len() {
        send(line, &request[..sent].concat());
        line.hold(true, silence);
        assert_eq!(ask(line, "02 01 00000006"), "00000000", "after {sent} bytes");
    }
    for byte in request {
        send(line, byte);
        line.hold(true, pause);
    }
    assert_eq!(ask(line, "02 01 00000006"), "00001234");
}

#[test]
fn neither_a_glitch_nor_a_break_is_a_byte() {
    let line = &mut bridge(BAUD);
    for low_clocks in [2, 200] {
        line.hold(false, low_clocks);
        line.hold(true, 100);
        assert_eq!(ask(line, IDENTIFY), "4853434d");
    }
}

#[test]
fn the_generator_starts_only_with_the_key_and_the_next_sequence_number() {
    let line = &mut bridge(BAUD);
    let seen = |line: &mut SerialLine, number: u8| {
        ask(line, &format!("01 01 0000000f 00{number:02x}00c5 02 01 00000010"))
    };
    send(line, "01 01 00000006 000007ff 01 01 00000005 000102c5");
    send(line, "01 01 00000500 000007c5 01 01 00000500 00000902");
    send(line, "03 02 00000501 00010002 000200c5");
    assert_eq!(seen(line, 1), "00000000");
    send(line, "03 02 00000501 000100c5 000100c5");
    assert_eq!(seen(line, 2), "00000007");
    assert_eq!(ask(line, "02 03 00000500"), "00000700 00010000 00000000");
}

#[test]
fn a_read_from_its_last_stop_bit_to_the_first_bit_of_its_reply() {
    let line = &mut bridge(BAUD);
    send(line, "02 01 000000");
    line.hold(false, 70);
    let scope = Oscilloscope::start(line.bench(), Detail::EverySignal);
    line.hold(false, 2);
    line.hold(true, 18);
    let signals =
        ["uart_rx", "receiver.valid", "uart_bridge.phase", "uart_bridge.reading", "uart_tx"];
    insta::assert_snapshot!(scope.diagram(line.bench(), &signals, ..).unwrap());
}
