//! Conservation and bounds under hard traffic, and the twin.

use std::collections::HashSet;

use fastrand::Rng;
use hsc_host::{
    Claim, Cost, Costs, Driver, MapRecord, MapSettings, Reason, Timing, TransactionType,
};
use hsc_regmap::{Build, Metrics, Profile, Tap};
use hsc_sim::Model;
use hsc_sim::bench::Bench;

use super::bounds::{assert_bounded, assert_resolved};
use super::rig::{Rig, Transfer, small};
use crate::model_map::{Records, pages, read};

pub fn page(number: u64) -> Transfer {
    (read(1, number << 12), Cost::new(64, Some(Timing::new(9, 2))))
}

/// Few pages often, and many seldom.
fn skewed(random: &mut Rng, transaction: TransactionType) -> Transfer {
    let page = random.u64(..1 << 20) >> random.u8(..24);
    let mut event = read(random.u16(..4) * u16::from(page > 3), page << 12 | random.u64(..4096));
    event.transaction = if random.u8(..20) == 0 { TransactionType::LOCK } else { transaction };
    let timing = (random.u8(..5) > 0).then(|| Timing::new(random.u32(9..999), random.u32(..9)));
    (event, Cost::new(random.u32(1..=512), timing))
}

fn busy_clock(rig: &mut Rig, load: f32) {
    let transfers = [TransactionType::READ, TransactionType::WRITE]
        .map(|kind| (rig.random.f32() < load).then(|| skewed(&mut rig.random, kind)));
    rig.clock(transfers);
}

fn check(rig: &mut Rig) {
    rig.flush();
    assert_eq!((rig.counted, rig.filtered), (rig.offered.len() as u64, 0));
    assert_bounded(&rig.offered, &rig.records, rig.build.metrics, 12);
}

fn sizes(records: &[MapRecord]) -> HashSet<Option<u8>> {
    records.iter().map(|record| record.place.map(|place| place.bytes_log2)).collect()
}

#[test]
fn two_events_a_clock_are_all_counted_at_any_speed_of_the_link() {
    let mut seen = HashSet::new();
    for (seed, (stalls, load)) in (0..).zip([(1.0, 1.0), (0.97, 1.0), (0.0, 1.0), (0.9, 0.4)]) {
        let mut rig = Rig::counting(small(Metrics::ALL[2 - seed as usize % 3]), seed);
        rig.stalls = stalls;
        (0..1200).for_each(|_| busy_clock(&mut rig, load));
        check(&mut rig);
        seen.extend(sizes(&rig.records));
    }
    assert_eq!(seen, [None, Some(12), Some(17), Some(22)].into());
}

#[test]
fn one_key_back_to_back_and_with_every_short_gap_makes_one_record() {
    let mut rig = Rig::counting(small(Metrics::Latency), 0);
    for gap in [0, 1, 2, 3, 4, 5, 0] {
        for _ in 0..6 {
            rig.send(page(7));
            rig.pause(gap);
        }
    }
    check(&mut rig);
    assert_eq!(rig.records.len(), 1);
}

/// With two slots a way, some of any few keys share each of their slots.
#[test]
fn keys_that_share_slots_in_neighbouring_clocks_keep_their_own_counts() {
    for (seed, keys) in [(0, 3), (1, 6), (2, 10), (3, 24)] {
        let mut rig = Rig::counting(small(Metrics::Bytes), seed);
        rig.stalls = if seed % 2 == 0 { 1.0 } else { 0.7 };
        for _ in 0..600 {
            let number = rig.random.u64(..keys) * 0x1235;
            rig.send(page(number));
        }
        check(&mut rig);
        if keys <= 4 {
            assert_resolved(&rig.offered, &rig.records, Metrics::Bytes, 12);
            assert_eq!(rig.records.len() as u64, keys);
        }
    }
}

#[test]
fn a_sweep_under_traffic_ends_and_gives_all_that_came_before_it() {
    for (seed, (stalls, load)) in (0..).zip([(0.0, 1.0), (0.8, 1.0), (0.8, 0.6), (0.2, 0.1)]) {
        let mut rig = Rig::counting(small(Metrics::Count), seed);
        rig.stalls = stalls;
        // Source 3 stops at the sweep, so its records must be complete when that ends.
        (0..300).for_each(|_| busy_clock(&mut rig, load));
        let before = rig.offered.iter().filter(|(event, _)| event.src == 3).count() as u64;
        rig.set("sweep", true);
        for clock in 0.. {
            let mut lane = |kind| {
                let (mut event, cost) = skewed(&mut rig.random, kind);
                event.src %= 3;
                (rig.random.f32() < load).then_some((event, cost))
            };
            let transfers = [lane(TransactionType::READ), lane(TransactionType::WRITE)];
            rig.clock(transfers);
            rig.set("sweep", false);
            assert!(clock < 10_000, "the sweep starves");
            if !rig.is_high("sweeping") {
                break;
            }
        }
        let given = rig.records.iter().filter(|record| record.src == 3);
        assert_eq!(given.map(|record| record.tally.count).sum::<u64>(), before, "seed {seed}");
        check(&mut rig);
    }
}

#[test]
fn a_few_keys_in_every_clock_stay_resolved_through_sweeps() {
    let mut rig = Rig::counting(small(Metrics::Count), 0);
    for clock in 0..1500 {
        rig.set("sweep", clock % 500 == 20);
        rig.send(page(clock % 3));
    }
    check(&mut rig);
    assert_resolved(&rig.offered, &rig.records, Metrics::Count, 12);
}

#[test]
fn a_counter_at_its_limit_is_written_out_or_moves_on() {
    let heavy = [(60_000, 0, 0), (0, 65_535, 0), (0, 65_535, 65_535), (0, 0, 0)];
    for (bytes, latency, waited) in heavy {
        let mut build = small(Metrics::Latency);
        // Counts move on at 128, and sums at 65,536.
        build.map_count_bits = 8;
        let mut rig = Rig::counting(build, 0);
        rig.stalls = 1.0;
        for clock in 0..300 {
            rig.send((page(5).0, Cost::new(bytes, Some(Timing::new(latency, waited)))));
            rig.pause(usize::from(clock % 7 == 0));
        }
        check(&mut rig);
        let overflows = rig.records.iter().filter(|record| record.reason == Reason::Overflow);
        let counts: Vec<_> = overflows.map(|record| record.tally.count).collect();
        if bytes + latency == 0 {
            assert!(counts.len() == 2 && counts.iter().all(|count| (128..=129).contains(count)));
        } else {
            // The queue and the outlet hold 17, and the rest has moved to a larger range.
            assert!(counts.len() == 17 && counts.iter().all(|count| (2..=3).contains(count)));
            assert_eq!(sizes(&rig.records), [Some(12), Some(17)].into());
        }
    }
}

fn twin(build: Build, range_log2: u8, offered: &[Transfer]) -> Vec<MapRecord> {
    let (mut driver, mut sink) =
        (Driver::probe(Model::new(build).unwrap()).unwrap(), Records::default());
    let map = Some(MapSettings::new(range_log2));
    driver.start_with(Claim::Fresh, pages(), map, None, &mut sink).unwrap();
    let (events, bytes, timings): (Vec<_>, Vec<_>, Vec<_>) =
        offered.iter().map(|&(event, cost)| (event, cost.bytes, cost.timing)).collect();
    driver.feed_with(&events, Costs::new(&bytes, &timings), &mut sink).unwrap();
    driver.flush(&mut sink).unwrap();
    sink.1
}

/// It looks at `room` a clock before it sends, which is as late as the block allows.
#[test]
fn a_source_that_waits_for_room_is_resolved_with_the_records_of_the_twin() {
    let mut wide = small(Metrics::Bytes);
    (wide.profile, wide.map_entries, wide.bus.address_bits) = (Profile::WIDE, 64, 64);
    let mut ports = small(Metrics::Count);
    (ports.tap, ports.map_entries) = (Tap::Events, 128);
    for (build, log2) in [(small(Metrics::Latency), 2), (wide, 30), (ports, 12)] {
        let mut rig = Rig::new(build, log2.into());
        rig.enable(log2.into());
        rig.stalls = 0.4;
        let mut had_room = false;
        while rig.offered.len() < 500 {
            let kind = [TransactionType::READ, TransactionType::WRITE][rig.random.usize(..5) / 4];
            let (mut event, cost) = skewed(&mut rig.random, kind);
            let word = event.address.get() << (build.profile.address_bits - 30);
            event.address = hsc_host::WordAddress::new(word);
            event.dst = if build.tap == Tap::Events { event.src * 9 } else { 0 };
            match std::mem::replace(&mut had_room, rig.is_high("room")) {
                true => rig.send((event, cost)),
                false => rig.pause(1),
            }
        }
        rig.wait_for("idle");
        rig.flush();
        assert_resolved(&rig.offered, &rig.records, build.metrics, log2);
        let sorted = |records: &[MapRecord]| {
            let mut lines: Vec<_> = records.iter().map(|record| format!("{record:?}")).collect();
            lines.sort();
            lines
        };
        assert_eq!(sorted(&rig.records), sorted(&twin(build, log2, &rig.offered)));
    }
}

#[test]
fn a_key_that_turns_hot_late_wins_an_entry_from_a_full_table() {
    let mut rig = Rig::counting(small(Metrics::Count), 0);
    rig.stalls = 1.0;
    (0..600).for_each(|clock| rig.send(page(0x1000 + clock / 6)));
    (0..1000).for_each(|clock| rig.send(page(if clock % 2 == 0 { 9 } else { 0x2000 + clock })));
    check(&mut rig);
    let hot = rig.records.iter().filter(|record| {
        record.place.is_some_and(|place| (place.bytes_log2, place.base.get()) == (12, 9 << 10))
    });
    assert!(hot.map(|record| record.tally.count).sum::<u64>() >= 475);
}

#[test]
fn a_reset_at_any_point_leaves_nothing_behind() {
    let mut rig = Rig::counting(small(Metrics::Count), 0);
    for into_the_sweep in [0, 3, 40, 90, 200] {
        rig.stalls = 0.8;
        (0..120).for_each(|_| busy_clock(&mut rig, 1.0));
        rig.pulse("sweep");
        (0..into_the_sweep).for_each(|_| busy_clock(&mut rig, 1.0));
        rig.reset();
        rig.enable(12);
        rig.send(page(3));
        check(&mut rig);
        assert_eq!(rig.records.len(), 1);
    }
}

/// A recorded run with overload, a sweep under traffic and a flush.
pub fn exercised(profile: Profile, metrics: Metrics) -> Bench {
    let mut build = small(metrics);
    (build.profile, build.map_count_bits) = (profile, 4);
    let mut rig = Rig::new(build, 1);
    rig.bench.record();
    rig.reset();
    rig.enable(12);
    rig.stalls = 0.6;
    for clock in 0..250 {
        rig.set("sweep", clock == 150);
        busy_clock(&mut rig, 0.95);
    }
    rig.stalls = 0.0;
    check(&mut rig);
    rig.bench
}
