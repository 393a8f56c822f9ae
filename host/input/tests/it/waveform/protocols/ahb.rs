use proptest::prelude::*;

use super::{Schedule, assert_breach, exact, found, pause, vcd};

pub const SIGNALS: &str =
    "htrans:2 haddr:32 hready hsel hwrite hsize:3 hmaster:4 hexcl hmastlock hresp hwdata:32";
const IDLE: &str =
    "htrans=0 haddr=0 hready hsel hwrite=0 hsize=10 hmaster=0 hexcl=0 hmastlock=0 hresp=0";

#[test]
fn each_beat_waits_under_the_last_ones_data_and_ends_at_the_next_hready() {
    let clocks = [
        IDLE,
        "htrans=10 haddr=100 hmaster=11",
        "htrans=11 haddr=1000 hready=0",
        "",
        "hready",
        "htrans=1",
        "htrans=10 hwrite hsize=0 hmaster=1",
        "hsel=0",
        "hsel hexcl hsize=1",
        "hexcl=0 hmastlock",
    ];
    let expected = [
        "R 0x4 from 3: 4 B in 3 after 0",
        "R 0x8 from 3: 4 B in 3 after 2",
        "W 0x8 from 1: 1 B in 1 after 0",
        "L 0x8 from 1: 2 B in 1 after 0",
        "L 0x8 from 1: 2 B",
    ];
    assert_eq!(exact(&vcd(SIGNALS, &clocks)), expected);
}

#[test]
fn an_error_is_timed_and_may_cancel_the_next_transfer() {
    let clocks = [IDLE, "htrans=10", "haddr=100 hready=0 hresp", "htrans=0 hready", "hresp=0"];
    for signals in [SIGNALS.to_owned(), SIGNALS.replace("hresp", "other:1:hresp")] {
        assert_eq!(exact(&vcd(&signals, &clocks)), ["R 0x0 from 0: 4 B in 2 after 0"]);
    }
}

#[test]
fn breaches_have_their_time() {
    let waiting = [IDLE, "htrans=10", "haddr=100 hready=0"];
    for change in ["htrans=0", "haddr=1000", "hwrite"] {
        assert_breach(
            SIGNALS,
            &[&waiting[..], &[change]].concat(),
            3,
            "a transfer went or changed",
        );
    }
    assert_breach(SIGNALS, &[IDLE, "htrans=11"], 1, "HTRANS went from IDLE to SEQ");
    assert_breach(SIGNALS, &[IDLE, "htrans=10 hsize=11"], 1, "HSIZE was wider");
    assert_breach(SIGNALS, &[IDLE, "htrans=10", "htrans=0 hresp"], 2, "an error response");
}

#[test]
fn hreadyout_alone_will_not_do_beside_another_target() {
    let signals = SIGNALS.replace("hready", "hreadyout:1:hready");
    assert_eq!(exact(&vcd(&signals, &[IDLE, "htrans=10", "htrans=0"])).len(), 1);
    let shared = found(vcd(&signals, &[IDLE, "htrans=10 hsel=0", "hsel", "htrans=0"]));
    assert!(shared.facts.cut_short);
    shared.assert_notes("--signal hready=PATH");
}

proptest! {
    #[test]
    fn random_traffic_gives_its_schedule(seed: u64) {
        let (mut random, mut schedule) = (fastrand::Rng::with_seed(seed), Schedule::default());
        let (mut offered, mut free) = (0, 0);
        for _ in 0..20 {
            offered += pause(&mut random);
            let taken = offered.max(free);
            let end = taken + 1 + pause(&mut random);
            let (writes, size, master) = (random.u64(..2), random.u64(..3), random.u64(..16));
            let address = schedule.address();
            schedule.set(offered..=taken, &[
                ("htrans", 2), ("hsel", 1), ("haddr", address), ("hwrite", writes), ("hsize", size), ("hmaster", master),
            ]);
            schedule.set((free..=taken).chain([end]), &[("hready", 1)]);
            schedule.expect(['R', 'W'][writes as usize], master, 1 << size, [offered, taken, taken, end]);
            (offered, free) = (taken + 1, end);
        }
        schedule.check(SIGNALS, &mut random, true);
    }
}
