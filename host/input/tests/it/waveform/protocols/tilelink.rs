use hsc_regmap::Metrics;
use proptest::prelude::*;

use super::{Schedule, assert_breach, exact, found, pause, vcd};
use crate::waveform::{options, read};

pub const SIGNALS: &str = "a_valid a_ready a_opcode:3 a_size:3 a_source:4 a_address:32 a_mask:4 \
                           d_valid d_ready d_opcode:3 d_size:3 d_source:4 c_valid c_ready";
const IDLE: &str = "a_valid=0 a_ready a_opcode=100 a_size=10 a_source=0 a_address=0 a_mask=1111 \
                    d_valid=0 d_ready d_opcode=1 d_size=10 d_source=0 c_valid=0 c_ready";

#[test]
fn a_message_is_one_event_that_the_last_beat_with_its_source_ends() {
    let clocks = [
        IDLE,
        "a_valid a_ready=0 a_size=11 a_source=1",
        "a_ready",
        "a_opcode=0 a_source=10 a_address=1000",
        "d_valid d_opcode=0 d_size=11 d_source=10",
        "a_valid=0 d_opcode=1 d_source=1",
        "d_ready=0",
        "d_ready",
        "a_valid a_opcode=10 a_size=10 a_source=1 d_size=10",
        IDLE,
    ];
    let expected = [
        "R 0x0 from 1: 8 B in 6 after 1",
        "W 0x8 from 2: 8 B in 1 after 0",
        "L 0x8 from 1: 4 B in 0 after 0",
    ];
    assert_eq!(exact(&vcd(SIGNALS, &clocks)), expected);
}

#[test]
fn a_put_partial_has_its_masks_bytes_and_no_latency_if_its_ack_is_early() {
    let (first, ack) =
        ("a_valid a_opcode=1 a_size=11 a_mask=1 d_valid=0", "d_valid d_opcode=0 d_size=11");
    let [with_last, early] = [format!("a_mask=110 {ack}"), format!("a_valid=0 {ack}")];
    let clocks = [
        IDLE,
        &format!("{first} a_ready=0"),
        "a_ready",
        &with_last,
        first,
        &early,
        "d_valid=0 a_valid",
        first,
    ];
    let expected = ["W 0x0 from 0: 3 B in 2 after 1", "W 0x0 from 0: 2 B", "W 0x0 from 0: 1 B"];
    assert_eq!(exact(&vcd(SIGNALS, &clocks)), expected);
}

#[test]
fn hints_and_permissions_are_no_events_and_channel_c_is_not_exact() {
    let clocks = [
        IDLE,
        "a_valid a_opcode=101",
        "a_opcode=111 a_source=1 d_valid d_opcode=10",
        "a_opcode=110 a_source=10 d_opcode=100 d_source=1",
        "a_valid=0 d_opcode=110 d_source=10",
        "d_opcode=101",
        IDLE,
    ];
    assert_eq!(exact(&vcd(SIGNALS, &clocks)), ["R 0x0 from 2: 4 B in 2 after 0"]);
    found(vcd(SIGNALS, &clocks)).assert_notes("are left out: 2.");
    let cached = found(vcd(SIGNALS, &[IDLE, "c_valid", IDLE]));
    assert!(cached.facts.cut_short);
    cached.assert_notes("write-backs are not counted: 1, the first at 250 ns (#25).");
}

#[test]
fn an_instruction_cache_with_pruned_fields_has_bytes_and_latency() {
    let signals = "a_valid a_ready a_address:32 d_valid d_opcode:3 d_size:4 d_data:64";
    let clocks = [
        "a_valid=0 a_ready a_address=0 d_valid=0",
        "a_valid",
        "a_valid=0 d_valid d_opcode=1 d_size=100",
        "",
        "d_valid=0",
    ];
    assert_eq!(exact(&vcd(signals, &clocks)), ["R 0x0 from 0: 16 B in 2 after 0"]);
    assert_eq!(
        found(vcd(&signals.replace("d_size", "other"), &[""])).facts.metrics,
        Metrics::Count
    );
    let refusal = |signals: String| read(vcd(&signals, &[""]), &options(|_| ())).unwrap_err();
    assert!(refusal(signals.replace("d_data", "a_data")).contains("--signal a_opcode=PATH"));
    assert!(refusal(signals.replace("d_data:64", "")).contains("--signal data=PATH"));
}

#[test]
fn breaches_have_their_time() {
    let put = "a_valid a_opcode=0 a_size=11";
    assert_breach(SIGNALS, &[IDLE, put, "a_source=1"], 2, "a message on A changed");
    assert_breach(SIGNALS, &[IDLE, "a_valid", ""], 2, "a source asked again");
    assert_breach(
        SIGNALS,
        &[IDLE, "a_valid d_valid", "a_valid=0"],
        2,
        "an answer came for a source",
    );
    assert_breach(SIGNALS, &[IDLE, "a_valid d_valid d_opcode=0"], 1, "an answer's opcode or size");
    let burst = [IDLE, "a_valid a_size=11", "a_source=1 d_valid d_size=11", "a_valid=0 d_source=1"];
    assert_breach(SIGNALS, &burst, 3, "a message on D changed");
}

proptest! {
    #[test]
    fn random_traffic_gives_its_schedule(seed: u64) {
        let (mut random, mut schedule) = (fastrand::Rng::with_seed(seed), Schedule::default());
        let (mut next, mut free, mut busy) = (0, [0; 4], Vec::<std::ops::Range<usize>>::new());
        for _ in 0..20 {
            let (opcode, size, source) = (random.u64(..5), random.u64(..5), random.usize(..4));
            let beats = |has_data: bool| if has_data { (1_usize << size).div_ceil(4) } else { 1 };
            let (address, mut first, mut masked) = (schedule.address(), None, 0);
            next = next.max(free[source]);
            for _ in 0..beats(opcode < 4) {
                let offered = next + pause(&mut random);
                let (taken, mask) = (offered + pause(&mut random), random.u64(..16));
                schedule.set(offered..=taken, &[
                    ("a_valid", 1), ("a_opcode", opcode), ("a_size", size), ("a_source", source as u64), ("a_address", address), ("a_mask", mask),
                ]);
                schedule.set([taken], &[("a_ready", 1)]);
                first.get_or_insert((offered, taken));
                (next, masked) = (taken + 1, masked + mask.count_ones());
            }
            // The first free stretch of D, so that answers overtake each other.
            let (step, has_data) = (random.usize(1..3), opcode >= 2);
            let stretches = (next - 1 + 3 * pause(&mut random)..).map(|start| start..start + step * (beats(has_data) - 1) + 1);
            let answer = stretches.into_iter().find(|it| busy.iter().all(|other| other.end <= it.start || it.end <= other.start)).unwrap();
            schedule.set(answer.clone(), &[("d_valid", 1), ("d_opcode", has_data.into()), ("d_size", size), ("d_source", source as u64)]);
            schedule.set(answer.clone().step_by(step), &[("d_ready", 1)]);
            let (offered, taken) = first.unwrap();
            let (bytes, counted) = if opcode == 1 { (masked, next - 1) } else { (1 << size, taken) };
            schedule.expect(['W', 'W', 'L', 'L', 'R'][opcode as usize], source as u64, bytes, [offered, taken, counted, answer.end - 1]);
            free[source] = answer.end - 1;
            busy.push(answer);
        }
        schedule.check(SIGNALS, &mut random, true);
    }
}
