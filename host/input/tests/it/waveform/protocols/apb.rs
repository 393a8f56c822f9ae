use proptest::prelude::*;

use super::{Schedule, assert_breach, exact, pause, vcd};

pub const SIGNALS: &str = "psel:3 penable pready paddr:32 pwrite pstrb:4 prdata:32";
const IDLE: &str = "psel=0 penable=0 pready paddr=0 pwrite=0 pstrb=0";

#[test]
fn a_read_is_a_word_and_a_write_its_strobes() {
    let clocks = [
        IDLE,
        "psel=100",
        "penable",
        "psel=1 penable=0 pwrite pstrb=110 paddr=100",
        "penable pready=0",
        "",
        "pready",
        IDLE,
    ];
    let expected = ["R 0x0 from 0: 4 B in 1 after 1", "W 0x4 from 0: 2 B in 3 after 3"];
    assert_eq!(exact(&vcd(SIGNALS, &clocks)), expected);
}

#[test]
fn apb2_has_no_pready_and_no_strobes() {
    let clocks = ["psel=0 penable=0 paddr=0 pwrite", "psel", "penable", "psel=0"];
    let text = vcd("psel penable paddr:12 pwrite pwdata:16", &clocks);
    assert_eq!(exact(&text), ["W 0x0 from 0: 2 B in 1 after 1"]);
}

#[test]
fn of_several_readies_the_selected_one_counts() {
    let clocks = [IDLE, "psel=10 pready=101", "penable", "pready=10", IDLE];
    let text = vcd(&SIGNALS.replace("pready", "pready:3"), &clocks);
    assert_eq!(exact(&text), ["R 0x0 from 0: 4 B in 2 after 2"]);
}

#[test]
fn breaches_have_their_time() {
    assert_breach(SIGNALS, &[IDLE, "psel penable"], 1, "PENABLE was high with no clock of setup");
    assert_breach(SIGNALS, &[IDLE, "psel", "penable", ""], 3, "PENABLE was high");
    assert_breach(SIGNALS, &[IDLE, "psel", ""], 2, "PENABLE was low");
    for change in [IDLE, "paddr=100", "psel=10"] {
        assert_breach(SIGNALS, &[IDLE, "psel", "penable pready=0", change], 3, "a transfer went");
    }
}

#[test]
fn a_reset_may_end_a_transfer() {
    let clocks =
        [IDLE, "rst=0", "psel", "penable pready=0", "rst", IDLE, "rst=0", "psel", "penable", IDLE];
    assert_eq!(exact(&vcd(&format!("{SIGNALS} rst"), &clocks)).len(), 1);
}

proptest! {
    #[test]
    fn random_traffic_gives_its_schedule(seed: u64) {
        let (mut random, mut schedule) = (fastrand::Rng::with_seed(seed), Schedule::default());
        for _ in 0..20 {
            let setup = schedule.clocks.len() + pause(&mut random);
            let end = setup + 1 + pause(&mut random);
            let (writes, strobes, target) = (random.u64(..2), random.u64(..16), random.u32(..3));
            let address = schedule.address();
            schedule.set(setup..=end, &[("psel", 1 << target), ("paddr", address), ("pwrite", writes), ("pstrb", strobes * writes)]);
            schedule.set(setup + 1..=end, &[("penable", 1)]);
            schedule.set([end].into_iter().chain(random.bool().then_some(setup)), &[("pready", 1)]);
            let (kind, bytes) = [('R', 4), ('W', strobes.count_ones())][writes as usize];
            schedule.expect(kind, 0, bytes, [setup, end, end, end]);
        }
        schedule.check(SIGNALS, &mut random, true);
    }
}
