use proptest::prelude::*;

use super::{Schedule, assert_breach, exact, pause, vcd};

pub const SIGNALS: &str = "req gnt addr:32 we be:4 aid:2 rvalid rready rdata:32";
const IDLE: &str = "req=0 gnt addr=0 we=0 be=1111 aid=0 rvalid=0 rready";

#[test]
fn answers_come_in_order_whatever_the_ids() {
    let clocks = [
        IDLE,
        "req gnt=0 aid=1",
        "gnt",
        "we be=11 aid=10 addr=100",
        "req=0 rvalid rready=0",
        "rready",
        "req",
        IDLE,
    ];
    let expected =
        ["R 0x0 from 1: 4 B in 4 after 1", "W 0x4 from 2: 2 B in 3 after 0", "W 0x4 from 2: 2 B"];
    assert_eq!(exact(&vcd(SIGNALS, &clocks)), expected);
}

#[test]
fn a_part_that_starts_at_time_0_is_exact_and_keeps_no_latency_that_it_disproves() {
    let clocks =
        [&format!("{IDLE} req")[..], "req=0 rvalid", "", IDLE, "req", "req=0 rvalid", IDLE];
    let text = vcd(SIGNALS, &clocks).replace("#0\n0!\n#5\n", "#0\n");
    assert_eq!(exact(&text), ["R 0x0 from 0: 4 B", "R 0x0 from 0: 4 B in 1 after 0"]);
    assert_eq!(exact(&vcd(SIGNALS, &[IDLE, "rvalid", IDLE])), [""; 0]);
}

#[test]
fn breaches_have_their_time() {
    for change in ["req=0", "addr=100", "we"] {
        assert_breach(SIGNALS, &[IDLE, "req gnt=0", change], 2, "a request went or changed");
    }
    assert_breach(SIGNALS, &[IDLE, "req", "req=0 rvalid", ""], 3, "rvalid came with no");
    assert_breach(SIGNALS, &[IDLE, "req", "req=0 rvalid rready=0", IDLE], 3, "rvalid fell");
    let with_reset = format!("{SIGNALS} rst");
    assert_breach(&with_reset, &[IDLE, "rst", "rst=0", "req rvalid"], 3, "rvalid came with no");
}

proptest! {
    #[test]
    fn random_traffic_gives_its_schedule(seed: u64) {
        let (mut random, mut schedule) = (fastrand::Rng::with_seed(seed), Schedule::default());
        let (mut offered, mut end) = (0, 0);
        for _ in 0..20 {
            offered += pause(&mut random);
            let taken = offered + pause(&mut random);
            let valid = end.max(taken) + 1 + pause(&mut random);
            end = valid + pause(&mut random) / 2;
            let (writes, lanes, id) = (random.u64(..2), random.u64(1..16), random.u64(..4));
            let address = schedule.address();
            schedule.set(offered..=taken, &[("req", 1), ("addr", address), ("we", writes), ("be", lanes), ("aid", id)]);
            schedule.set([taken], &[("gnt", 1)]);
            schedule.set(valid..=end, &[("rvalid", 1)]);
            schedule.set([end], &[("rready", 1)]);
            schedule.expect(['R', 'W'][writes as usize], id, lanes.count_ones(), [offered, taken, taken, end]);
            offered = taken + 1;
        }
        schedule.check(SIGNALS, &mut random, false);
    }
}
