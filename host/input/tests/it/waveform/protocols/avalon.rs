use hsc_input::AddressUnit;
use proptest::prelude::*;

use super::{Schedule, assert_breach, exact, found, pause, vcd};
use crate::waveform::{options, read};

pub const SIGNALS: &str =
    "read write address:32 waitrequest burstcount:4 byteenable:4 readdatavalid writeresponsevalid";
const IDLE: &str = "read=0 write=0 address=0 waitrequest=0 burstcount=1 byteenable=1111 readdatavalid=0 writeresponsevalid=0";

fn without(signal: &str) -> String {
    SIGNALS.replace(&format!(" {signal}"), &format!(" other:1:{signal}"))
}

#[test]
fn a_read_burst_ends_with_its_last_beat() {
    let clocks = [
        IDLE,
        "read burstcount=11 byteenable=1 waitrequest",
        "waitrequest=0",
        "burstcount=1 address=10000 readdatavalid",
        "read=0 readdatavalid=0",
        "readdatavalid",
        "",
        "",
        "read address=100000",
        IDLE,
    ];
    let expected = [
        "R 0x0 from 0: 12 B in 5 after 1",
        "R 0x10 from 0: 4 B in 4 after 0",
        "R 0x20 from 0: 4 B in 0 after 0",
    ];
    assert_eq!(exact(&vcd(SIGNALS, &clocks)), expected);
    let fixed = vcd(&without("readdatavalid"), &clocks);
    assert_eq!(exact(&fixed)[0], "R 0x0 from 0: 12 B in 1 after 1");
    found(fixed).assert_notes("a read ends when it is taken");
}

#[test]
fn a_write_burst_is_one_event_with_the_bytes_of_all_its_beats() {
    let clocks = [
        IDLE,
        "write address=10000 burstcount=11 waitrequest",
        "waitrequest=0",
        "write=0 address=x burstcount=0",
        "write byteenable=0",
        "byteenable=11 waitrequest",
        "waitrequest=0",
        "write=0 writeresponsevalid",
        "writeresponsevalid=0 write address=0 burstcount=100",
        "",
    ];
    let cut = "W 0x0 from 0: 4 B";
    assert_eq!(exact(&vcd(SIGNALS, &clocks)), ["W 0x10 from 0: 6 B in 6 after 1", cut]);
    let unanswered = vcd(&without("writeresponsevalid"), &clocks);
    assert_eq!(exact(&unanswered), ["W 0x10 from 0: 6 B in 5 after 1", cut]);
}

#[test]
fn breaches_have_their_time() {
    for change in ["read=0", "address=100", "burstcount=10"] {
        assert_breach(SIGNALS, &[IDLE, "read waitrequest", change], 2, "a request went or changed");
    }
    assert_breach(SIGNALS, &[IDLE, "read write"], 1, "read and write were high together");
    assert_breach(SIGNALS, &[IDLE, "write burstcount=0"], 1, "burstcount was 0");
    assert_breach(SIGNALS, &[IDLE, "write burstcount=10", "write=0 read"], 2, "a read came amid");
    assert_breach(SIGNALS, &[IDLE, "read", "read=0 readdatavalid", ""], 3, "readdatavalid came");
    assert_breach(SIGNALS, &[IDLE, "write writeresponsevalid", "write=0"], 2, "writeresponsevalid");
}

/// The last of these reads under a prefix, and whether it is exact.
fn last_read(
    prefix: &str,
    width: u32,
    addresses: &[u64],
    unit: Option<AddressUnit>,
) -> (String, bool) {
    let signals = format!("{prefix}read:1:r {prefix}address:{width}:a {prefix}readdata:32");
    let clocks: Vec<_> = addresses.iter().map(|address| format!("r a={address:b}")).collect();
    let text = vcd(&signals, &clocks.iter().map(String::as_str).collect::<Vec<_>>());
    let mut reading = read(text, &options(|o| o.address_unit = unit)).unwrap();
    (reading.events.pop().unwrap().replace(" from 0", ""), !reading.facts.cut_short)
}

#[test]
fn names_and_addresses_tell_bytes_from_words() {
    let many: Vec<_> = (0..=16).map(|word| 4 * word).collect();
    for (prefix, width, addresses, event, is_exact) in [
        ("avm_m0_", 16, &[8][..], "R 0x8", true),
        ("cpu_data_master_", 16, &[8], "R 0x8", true),
        ("avs_host_", 16, &[8], "R 0x20", true),
        ("mm_interconnect_0_ram_s1_", 16, &[8], "R 0x20", true),
        ("mem_", 32, &[8], "R 0x8", true),
        ("mem_", 30, &[8], "R 0x20", true),
        ("mem_", 16, &[7, 8], "R 0x20", true),
        ("mem_", 16, &many, "R 0x40", true),
        ("mem_", 16, &[8], "R 0x8", false),
        ("avm_", 16, &[7, 8], "R 0x8", false),
        ("avs_", 16, &many, "R 0x100", false),
    ] {
        assert_eq!(
            last_read(prefix, width, addresses, None),
            (event.to_owned(), is_exact),
            "{prefix}"
        );
    }
    assert_eq!(last_read("avs_", 16, &[8], Some(AddressUnit::Byte)), ("R 0x8".to_owned(), true));
    assert_eq!(last_read("avm_", 16, &[8], Some(AddressUnit::Word)), ("R 0x20".to_owned(), true));
}

#[test]
fn fixed_wait_states_and_a_dead_chipselect_are_not_exact() {
    assert!(!last_read("avs_", 4, &[1, 1, 2, 2, 3, 3], None).1);
    assert!(last_read("avs_", 4, &[1, 1, 2, 2, 3, 4], None).1);
    let dead = found(vcd(&format!("{SIGNALS} chipselect"), &[IDLE, "chipselect=0 read", IDLE]));
    assert!(dead.facts.cut_short);
    dead.assert_notes("--signal chipselect=none");
}

fn schedule(random: &mut fastrand::Rng, has_responses: bool) -> Schedule {
    let (mut schedule, mut next, mut free) = (Schedule::default(), 0, [0; 2]);
    for _ in 0..20 {
        let (writes, words, address) = (random.bool(), random.u32(1..5), schedule.address());
        let (mut first, mut bytes) = (None, 0);
        for _ in 0..if writes { words } else { 1 } {
            let offered = next + pause(random);
            let (taken, lanes) = (offered + pause(random), random.u64(..16));
            let strobe = if writes { "write" } else { "read" };
            schedule.set(
                offered..=taken,
                &[
                    (strobe, 1),
                    ("address", address),
                    ("burstcount", words.into()),
                    ("byteenable", lanes),
                ],
            );
            schedule.set(offered..taken, &[("waitrequest", 1)]);
            first.get_or_insert((offered, taken));
            (next, bytes) = (taken + 1, bytes + lanes.count_ones());
        }
        let (answer, answers) = match writes {
            true => ("writeresponsevalid", has_responses.into()),
            false => ("readdatavalid", words),
        };
        let (mut end, free) = (next - 1, &mut free[usize::from(writes)]);
        for _ in 0..answers {
            end = end.max(*free) + pause(random);
            schedule.set([end], &[(answer, 1)]);
            *free = end + 1;
        }
        let ((offered, taken), (kind, bytes)) =
            (first.unwrap(), if writes { ('W', bytes) } else { ('R', 4 * words) });
        schedule.expect(kind, 0, bytes, [offered, taken, next - 1, end]);
    }
    schedule
}

proptest! {
    #[test]
    fn random_traffic_gives_its_schedule(seed: u64, has_responses: bool) {
        let mut random = fastrand::Rng::with_seed(seed);
        let signals = if has_responses { SIGNALS.to_owned() } else { SIGNALS.replace("writeresponsevalid", "") };
        schedule(&mut random, has_responses).check(&signals, &mut random, false);
    }
}
