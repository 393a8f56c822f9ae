//! Literal packets on node 1's link.

use hsc_sim::bench::Bench;
use hsc_sim::blink::Wire;
use hsc_sim::{Detail, Oscilloscope};

use super::{Rig, Seen};

/// Node 1 reads byte 0x1000 of node 2, as transaction 5.
const READ: [u64; 2] = [0x0002_0004_0001_0005, 0x0000_0000_1000_0000];
const READ_SEEN: Seen = [1, 2, 0x400, 0x029];
const DATA: [u64; 4] = [0x0001_0021_0002_0005, 0, 0xaaaa, 0xbbbb];
const DATA_SEEN: Seen = [1, 2, 0x400, 0x051];
/// Node 3 writes 16 bytes, which look like a packet, to byte 0x2000 of node 1.
const WRITE: [u64; 4] = [0x0001_0009_0003_0005, 0x0000_0000_2000_0000, READ[0], READ[1]];
const WRITTEN: [u64; 2] = [0x0003_0020_0001_0005, 0];
const ECHO: [u64; 1] = [0x0001_0104_0002_0005];

fn rig() -> Rig {
    Rig::new(30_000)
}

#[test]
fn responses_out_of_order_get_their_own_address_and_operation() {
    let events = vec![READ_SEEN, [3, 1, 0x800, 0x04a], [3, 1, 0x800, 0x032], DATA_SEEN];
    assert_eq!(rig().run(&[&READ, &ECHO, &WRITE, &WRITTEN, &ECHO, &DATA]), (events, 0));
}

#[test]
fn a_passing_packet_has_no_direction_and_one_to_itself_is_outgoing() {
    let lock = [0x0003_000c_0002_0000, 0xffff_ffff_fffc_0000];
    let own_move = [0x0001_0010_0001_0000, 0x0000_0000_0004_0000];
    let events = vec![[2, 3, 0x3fff_ffff_ffff, 0x00c], [1, 1, 1, 0x0a8]];
    assert_eq!(rig().run(&[&lock, &own_move]), (events, 0));
}

#[test]
fn a_response_with_no_open_request_is_lost() {
    let mut rig = rig();
    assert_eq!(rig.run(&[&DATA]), (vec![], 1));
    assert_eq!(rig.run(&[&READ, &DATA, &DATA]), (vec![READ_SEEN, DATA_SEEN], 1));
    let moved = [0x0002_0010_0001_0005, READ[1]];
    assert_eq!(rig.run(&[&moved, &DATA]), (vec![[1, 2, 0x400, 0x0a8]], 1));
    let same_slot = [0x0003_0004_0001_0015, 0];
    assert_eq!(rig.run(&[&READ, &same_slot, &DATA]), (vec![READ_SEEN, [1, 3, 0, 0x029]], 1));
}

#[test]
fn a_spoiled_packet_is_lost_once_and_the_next_is_counted() {
    let mut rig = rig();
    let too_long = [READ[0], READ[1], 0];
    let unknown = [0x0002_0014_0001_0005, 0];
    let wide_source = [0x0002_0004_0101_0005, 0];
    let wide_target = [0x8002_0004_0001_0005, 0];
    for spoiled in [&READ[..1], &WRITE[..3], &too_long, &unknown, &wide_source, &wide_target] {
        assert_eq!(rig.run(&[spoiled]), (vec![], 1), "{spoiled:x?}");
        assert_eq!(rig.run(&[spoiled, &READ]), (vec![READ_SEEN], 1), "{spoiled:x?}");
    }
}

#[test]
fn the_response_to_a_truncated_request_does_not_get_an_older_address() {
    assert_eq!(rig().run(&[&READ, &READ[..1], &DATA]), (vec![READ_SEEN], 2));
}

#[test]
fn a_reset_of_one_clock_forgets_requests_and_losses_at_any_clock_ratio() {
    for period in [1_874, 30_000, 480_002] {
        let mut rig = Rig::new(period);
        for gap in [0, 3, 7, 50, 70] {
            assert_eq!(rig.run(&[&READ, &WRITTEN]), (vec![READ_SEEN], 1));
            rig.pulse_reset();
            (0..gap).for_each(|_| rig.tick());
            rig.pulse_reset();
            rig.wait_until_ready();
            assert_eq!(rig.run(&[&DATA]), (vec![], 1), "{period} ps, {gap} clocks apart");
        }
    }
}

#[test]
fn a_reset_waits_for_a_stopped_clock() {
    let mut bench = Bench::new(hsc_hdl::blink_tap(), "clk");
    let [reset, ready] = ["rst", "ready"].map(|name| bench.pin(name));
    let link_clock = bench.pin("blink_clk");
    let run = |bench: &mut Bench, clocks, running: bool| {
        for clock in 0..clocks {
            bench.set(link_clock, running && clock % 2 == 1);
            bench.tick();
        }
        bench.is_high(ready)
    };
    assert!(run(&mut bench, 600, true));
    bench.set(reset, true);
    bench.tick();
    bench.set(reset, false);
    assert!(!run(&mut bench, 600, false));
    assert!(!run(&mut bench, 100, true), "the table is emptied again");
    assert!(run(&mut bench, 500, true));
}

fn diagram(send: impl FnOnce(&Wire)) -> String {
    let mut rig = rig();
    let scope = Oscilloscope::start(&mut rig.bench, Detail::EverySignal);
    send(&rig.wire);
    (0..17).for_each(|_| rig.tick());
    let signals = [
        "blink_valid",
        "blink_first",
        "framer.ended",
        "pairing.seen",
        "ev_valid",
        "ev_addr",
        "ev_type",
        "dropped",
    ];
    scope.diagram(&mut rig.bench, &signals, ..).unwrap()
}

#[test]
fn a_read_its_echo_and_its_response() {
    insta::assert_snapshot!(diagram(|wire| [&READ[..], &ECHO, &DATA]
        .iter()
        .for_each(|words| wire.send(words))));
}

#[test]
fn a_truncated_write_before_a_read() {
    insta::assert_snapshot!(diagram(|wire| [&WRITE[..3], &READ]
        .iter()
        .for_each(|words| wire.send(words))));
}
