//! Random traffic, good and bad, against a naive reference.

use std::collections::HashMap;

use hsc_regmap::blink::slot;
use hsc_sim::blink::{Beat, packet};

use super::{Rig, Seen};
use hsc_sim::bench::Bench;

/// The link's clocks, and for each packet but an echo its event, or none if it is lost.
pub fn traffic(seed: u64, packets: usize, sizes: u32) -> (Vec<Beat>, Vec<Option<Seen>>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let (mut beats, mut outcomes) = (Vec::new(), Vec::new());
    let mut open = HashMap::<_, (u64, u128)>::new();
    for _ in 0..packets {
        let mut node = || random.choice([0, 1, 1, 1, 2, 2, 2, 5, 129, 0x101]).unwrap();
        let (requester, responder): (u16, u16) = (node(), node());
        let id = random.choice([0, 0, 0, 16, 63]).unwrap();
        let address = u64::from(random.u32(..1 << 14)) << random.choice([0, 0, 0, 32]).unwrap();
        let code = random.choice([1, 1, 2, 2, 3, 4, 8, 8, 8, 8, 0, 33]).unwrap();
        let (from, to) = if code == 8 { (responder, requester) } else { (requester, responder) };
        let mut words = packet(from, to, code, random.u32(..sizes) as usize, id, address);
        words[2..].fill_with(|| random.u64(..));
        let (length, is_echo) = (words.len(), random.u8(..10) == 0);
        match random.u8(..20) {
            _ if is_echo => words = vec![words[0] | 1 << 40],
            0 => words.truncate(random.u32(1..length as u32) as usize),
            1 => words.resize(length + random.choice([1, 64]).unwrap(), 0),
            _ => {}
        }
        beats.extend(words.iter().enumerate().map(|(index, &word)| Some((index == 0, word))));
        match random.u8(..10) {
            0 => beats.push(None),
            1 => beats.extend([None, Some((false, random.u64(..)))]),
            _ => {}
        }
        if is_echo {
            continue;
        }

        let (key, whole) = ((requester, responder, id), words.len() == length);
        let slot_of = |(requester, responder, id)| slot(requester as u8, responder as u8, id);
        let found = match code {
            _ if requester > 255 || responder > 255 => None,
            4 => whole.then_some((address, 0x088)),
            8 if !whole => None,
            8 => open.remove(&key).map(|(address, operation)| (address, operation | 0x010)),
            _ => {
                open.retain(|&other, _| slot_of(other) != slot_of(key));
                (whole && (1..=3).contains(&code)).then(|| {
                    open.insert(key, (address, 1 << (code - 1)));
                    (address, 1 << (code - 1) | 0x008)
                })
            }
        };
        let direction = match (from, to) {
            (1, _) => 0x020,
            (_, 1) => 0x040,
            _ => 0,
        };
        outcomes.push(found.map(|(address, bits): (u64, u128)| {
            [requester.into(), responder.into(), address.into(), bits | direction]
        }));
    }
    (beats, outcomes)
}

#[test]
fn a_link_that_the_monitor_keeps_up_with_gives_just_the_reference_s_events() {
    for (seed, period) in [(1, 15_002), (2, 29_000), (3, 30_000), (4, 71_234), (5, 480_002)] {
        let (beats, outcomes) = traffic(seed, 400, 4);
        let events: Vec<_> = outcomes.iter().flatten().copied().collect();
        assert!(events.iter().any(|event| event[3] & 0x010 != 0), "some response is paired");
        let lost = (outcomes.len() - events.len()) as u128;
        let mut rig = Rig::new(period);
        rig.wire.show(beats);
        assert_eq!(rig.run(&[]), (events, lost), "{period} ps");
    }
}

#[test]
fn a_link_that_overruns_the_crossing_has_each_packet_delivered_in_order_or_counted_as_lost() {
    for (seed, period) in [(6, 936), (7, 1_874), (8, 1_500)] {
        let (beats, outcomes) = traffic(seed, 3000, 1);
        let mut rig = Rig::new(period);
        rig.wire.show(beats);
        let (events, lost) = rig.run(&[]);
        assert_eq!(events.len() + lost as usize, outcomes.len(), "{period} ps");
        let mut expected = outcomes.iter().flatten();
        assert!(events.len() < expected.clone().count(), "{period} ps is an overload");
        assert!(events.iter().all(|event| expected.any(|other| other == event)));
    }
}

#[test]
fn a_loss_in_every_clock_of_a_link_32_times_as_fast_is_counted() {
    let mut rig = Rig::new(938);
    rig.wire.show([Some((true, 0)); 5000]);
    assert_eq!(rig.run(&[]), (vec![], 5000));
}

/// A recorded run of dense and of sparse packets.
pub fn exercised() -> Bench {
    let mut rig = Rig::new(2_500);
    rig.wire.show(traffic(9, 600, 1).0);
    rig.wire.show(traffic(10, 100, 4).0);
    assert!(rig.run(&[]).0.len() > 100);
    rig.bench
}
