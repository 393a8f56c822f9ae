//! FRL_stat against the reference.

use fastrand::Rng;
use hsc_host::{Event, Reason, WordAddress};
use hsc_regmap::Profile;
use hsc_sim::bench::Bench;

use super::reference::{Clock, Controls, EventEntry, Source, Tables, expected};
use super::rig::Rig;
use crate::dynamic::script::{random_type, read};

/// Tables with holes, duplicates and overlaps, and events on and just beside their bounds.
fn random_case(seed: u64, profile: Profile) -> (Tables, Vec<Clock>) {
    let mut random = Rng::with_seed(seed);
    let page_bits = profile.static_address_bits - 10;
    let names: Vec<_> = (0..10)
        .map(|_| (random.u16(..1 << profile.static_node_bits), random.u64(..1 << page_bits)))
        .collect();
    let bounds = [0, 1, 100, 511, 512, 1022, 1023];
    let source = |random: &mut Rng, chance| {
        let number = random.usize(..16);
        (random.f32() < chance).then(|| {
            if random.u8(..3) == 0 { Source::Global(number) } else { Source::Entry(number) }
        })
    };
    let mut tables = Tables::default();
    for index in 0..16 {
        tables.pages[index] = (random.u8(..8) != 0).then(|| names[random.usize(..names.len())]);
        tables.events[index] = (random.u8(..8) != 0).then(|| EventEntry {
            page: random.choice([index, index / 4]).unwrap(),
            offsets: bounds[random.usize(..4)]..=bounds[random.usize(2..7)],
            types: if random.bool() { 0 } else { random.u16(..128) },
        });
        let (enable, disable) = (source(&mut random, 0.5), source(&mut random, 0.4));
        tables.counters[index] = Controls { enable, disable, count: source(&mut random, 0.95) };
    }
    let clock = |_| {
        let (mut node, mut page) = names[random.usize(..names.len())];
        match random.u8(..12) {
            0 => node ^= 1 << random.u32(..profile.id_bits),
            1 => page ^= 1 << random.u32(..page_bits),
            _ => {}
        }
        let address = WordAddress::new(page * 1024 + bounds[random.usize(..7)]);
        let event = Event::new(random.u16(..32), node, address, random_type(&mut random));
        Clock {
            event: (random.u8(..8) != 0).then_some(event),
            global: (random.u8(..3) == 0).then(|| random.usize(..16)),
            swap: if random.u8(..100) == 0 { random.u16(..) } else { 0 },
        }
    };
    let script = (0..400).map(clock).chain([Clock::FLUSH]).collect();
    (tables, script)
}

#[test]
fn every_profile_follows_the_reference_under_any_back_pressure() {
    for &profile in Profile::ALL {
        let (mut counted, mut records) = (0, 0);
        for seed in 0..10 {
            let (tables, script) = random_case(seed, profile);
            let mut rig = Rig::new(profile, seed);
            rig.stalls = [0.0, 0.8][seed as usize % 2];
            rig.load(&tables);
            rig.run(&script);
            assert_eq!(rig.outcome, expected(&tables, &script), "{profile}, seed {seed}");
            counted += rig.outcome.counted;
            records += rig.outcome.records.len();
        }
        assert!(counted > 500 && records > 80, "too tame: {counted} counted, {records} records");
    }
}

/// A recorded run of random tables and events, with back-pressure.
pub fn exercised(profile: Profile) -> Bench {
    let (tables, script) = random_case(1, profile);
    let mut rig = Rig::new(profile, 1);
    rig.bench.record();
    rig.stalls = 0.5;
    rig.write(0xa00, 7);
    rig.load(&tables);
    rig.run(&script);
    (0..16).for_each(|counter| _ = rig.read(0x9c0 + 4 * counter));
    rig.bench
}

#[test]
fn sixteen_overflows_in_a_few_clocks_lose_nothing_and_stall_nothing_while_the_ring_is_full() {
    // The upper eight are switched on one event after another, so they overflow that way too.
    let mut tables = Tables::counting_page_one(16);
    (8..16).for_each(|counter| tables.counters[counter].enable = Some(Source::Global(counter)));
    let staggered = (8..16).map(|number| Clock { global: Some(number), ..Clock::event(read(1)) });
    let script: Vec<_> =
        staggered.chain(std::iter::repeat_n(Clock::event(read(1)), 65_600)).collect();
    let mut rig = Rig::new(Profile::SOC, 0);
    rig.load(&tables);
    rig.stalls = 1.0;
    rig.offer(&script);
    assert_eq!((rig.waits, rig.get("registers_interrupt")), (0, 0));
    rig.stalls = 0.5;
    rig.run(&[Clock::FLUSH]);

    assert_eq!(rig.outcome, expected(&tables, &[script, vec![Clock::FLUSH]].concat()));
    assert_eq!(
        rig.outcome.records[..2],
        [(0, 65535, Reason::Overflow), (1, 65535, Reason::Overflow)]
    );
    assert_eq!((rig.read(0xa08), rig.get("registers_interrupt")), (0x0010_000f, 1));
    rig.write(0xa0c, 0x0010_000f);
    rig.pause(3);
    assert_eq!(rig.get("registers_interrupt"), 0);
}

#[test]
fn the_timer_keeps_its_rate_through_flushes_and_the_host_s_global_events() {
    let mut tables = Tables::default();
    tables.counters[0].count = Some(Source::Global(9));
    tables.counters[1].count = Some(Source::Global(3));
    let mut rig = Rig::new(Profile::CLASSIC, 0);
    rig.write(0xa00, 5);
    rig.write(0xa04, 9);
    rig.load(&tables);
    let start = rig.bench.clocks();
    for _ in 0..3 {
        rig.run(&[vec![Clock::global(3); 20], vec![Clock::FLUSH]].concat());
    }
    rig.pause(1003 - (rig.bench.clocks() - start));
    rig.set("enable", false);
    rig.run(&[Clock::FLUSH]);
    let total = |counter| {
        rig.outcome.records.iter().filter(|record| record.0 == counter).map(|record| record.1).sum()
    };
    assert_eq!((total(0), total(1)), (200_u16, 60_u16));
}

#[test]
fn the_tables_take_no_write_while_enabled_and_read_as_zero_after_a_reset() {
    let mut rig = Rig::new(Profile::CLASSIC, 0);
    rig.write(0x804, u32::MAX);
    rig.write(0x844, u32::MAX);
    rig.write(0x884, 0x7fff_ffff);
    assert_eq!([0x804, 0x844, 0x884].map(|offset| rig.read(offset)), [0x80ff_ffff, 0, 0]);

    rig.load(&Tables::counting_page_one(1));
    rig.write(0x980, 0);
    rig.run(&[Clock::event(read(1)); 3]);
    assert_eq!([0x980, 0x9c0].map(|offset| rig.read(offset)), [0x8000_0000, 0x1_0003]);

    rig.set("rst", true);
    rig.pause(1);
    rig.set("rst", false);
    rig.run(&[Clock::event(read(1)), Clock::FLUSH]);
    assert_eq!([0x800, 0x980, 0x9c0].map(|offset| rig.read(offset)), [0, 0, 0x1_0000]);
    assert_eq!((rig.outcome.filtered, rig.outcome.records.len()), (1, 0));
}

#[test]
fn ticks_that_a_full_ring_held_up_are_counted_after_a_disable() {
    let mut tables = Tables::counting_page_one(1);
    tables.counters[1].count = Some(Source::Global(0));
    let mut rig = Rig::new(Profile::SOC, 0);
    rig.write(0xa00, 10);
    rig.load(&tables);
    rig.stalls = 1.0;
    rig.tick(Clock { swap: 1, ..Clock::event(read(1)) });
    rig.pause(504);
    rig.set("enable", false);
    rig.stalls = 0.0;
    rig.run(&[]);
    rig.run(&[Clock::FLUSH]);
    assert_eq!(rig.outcome.records, [(0, 1, Reason::Flushed), (1, 50, Reason::Flushed)]);
}
