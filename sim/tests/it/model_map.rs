//! The model with FRL_map, and with FRL_stat beside a counter that waits.

use std::collections::BTreeMap;

use hsc_host::{
    Bus, ByteAddress, Claim, Cost, Costs, Cue, Driver, Event, InitWord, Kind, MapRecord,
    MapSettings, Record, Settings, Sources, Tally, Timing, TransactionType, TypeMask, Window,
};
use hsc_regmap::{Build, Metrics, Monitors, Profile, reg};
use hsc_sim::Model;

pub type Records = (Vec<Record>, Vec<MapRecord>);

pub fn pages() -> Settings {
    Settings::new(InitWord::new(true, 1023, TypeMask::ALL).unwrap(), Window::Aligned, true)
}

pub fn read(src: u16, address: u64) -> Event {
    Event::new(src, 0, ByteAddress::new(address).to_word(), TransactionType::READ)
}

fn small(profile: Profile, monitors: Monitors, metrics: Metrics) -> Build {
    let mut build = Build::new(profile);
    (build.monitors, build.metrics) = (monitors, metrics);
    (build.map_entries, build.ring_depth, build.fifo_depth) = (16, 4, 4);
    build
}

fn started(build: Build, map: Option<MapSettings>) -> Driver<Model> {
    let mut driver = Driver::probe(Model::new(build).unwrap()).unwrap();
    driver.start_with(Claim::Fresh, pages(), map, None, &mut Records::default()).unwrap();
    driver
}

/// Four sources over a thousand pages.
pub fn traffic(events: usize) -> (Vec<Event>, Vec<u32>, Vec<Option<Timing>>) {
    let mut random = fastrand::Rng::with_seed(1);
    let mut next = |_| {
        let transaction = [TransactionType::READ, TransactionType::WRITE][random.usize(..2)];
        let event = read(random.u16(..4), random.u64(..1000 << 12) >> random.u8(..12));
        let timing = random.bool().then(|| Timing::new(random.u32(3..90), random.u32(..3)));
        (Event { transaction, ..event }, random.u32(1..=256), timing)
    };
    (0..events).map(&mut next).collect()
}

pub fn sums<K: Ord>(tallies: impl Iterator<Item = (K, Tally)>) -> BTreeMap<K, Tally> {
    let mut sums = BTreeMap::new();
    for (key, tally) in tallies {
        sums.entry(key).or_insert(Tally::zero(tally.metrics())).add(&tally);
    }
    sums
}

pub fn by_page(records: &[MapRecord]) -> BTreeMap<(u16, Kind, u64), Tally> {
    sums(records.iter().map(|record| {
        let place = record.place.filter(|place| place.bytes_log2 == 12).expect("a fine range");
        ((record.src, record.kind, place.base.get() >> 10), record.tally)
    }))
}

pub fn true_pages(
    events: &[Event],
    costs: Costs,
    metrics: Metrics,
) -> BTreeMap<(u16, Kind, u64), Tally> {
    sums(events.iter().enumerate().map(|(index, event)| {
        let key = (event.src, event.transaction.kind(), event.address.get() >> 10);
        (key, Tally::one(costs.get(index), metrics))
    }))
}

#[test]
fn a_source_that_waits_has_everything_resolved_in_every_format() {
    let (events, bytes, timings) = traffic(3000);
    let costs = Costs::new(&bytes, &timings);
    for profile in [Profile::SOC, Profile::WIDE] {
        for &metrics in Metrics::ALL {
            let build = small(profile, Monitors::All, metrics);
            let mut driver = started(build, Some(MapSettings::new(12)));
            let mut records = Records::default();
            driver.feed_with(&events, costs, &mut records).unwrap();
            driver.finish(&mut records).unwrap();
            assert_eq!(driver.audit(Some(3000)).unwrap().counted, 3000);
            assert_eq!(by_page(&records.1), true_pages(&events, costs, metrics));
            assert_eq!(records.0, []);
        }
    }
}

#[test]
fn frl_dyn_gives_the_same_records_in_a_longer_format() {
    let (events, ..) = traffic(500);
    let run = |build| {
        let (mut driver, mut records) = (started(build, None), Vec::new());
        driver.feed(&events, &mut records).unwrap();
        driver.drain(&mut records).unwrap();
        driver.flush(&mut records).unwrap();
        driver.feed(&events[..5], &mut records).unwrap();
        (records, driver.live_entries().unwrap())
    };
    for profile in [Profile::SOC, Profile::WIDE] {
        let alone = run(small(profile, Monitors::Dynamic, Metrics::Count));
        for &metrics in Metrics::ALL {
            assert_eq!(run(small(profile, Monitors::DynamicAndMap, metrics)), alone);
        }
    }
}

#[test]
fn a_bus_that_does_not_wait_loses_nothing_with_the_host_away() {
    let (events, bytes, timings) = traffic(5000);
    let costs = Costs::new(&bytes, &timings);
    let build = small(Profile::SOC, Monitors::Map, Metrics::Latency);
    let (mut driver, mut records) = (started(build, None), Records::default());
    for (index, &event) in events.iter().enumerate() {
        driver.bus_mut().observe_with(event, costs.get(index));
        if index == 2000 {
            driver.start_sweep(&mut records).unwrap();
        }
    }
    let status = driver.status().unwrap();
    assert!(status.sweeping && status.ring_full && !status.command_pending && !status.idle);
    driver.finish(&mut records).unwrap();

    assert_eq!(driver.audit(Some(5000)).unwrap().lost, 0);
    assert!(records.1.iter().any(|record| record.place.is_none()));
    let wanted = true_pages(&events, costs, Metrics::Latency).into_iter();
    assert_eq!(
        sums(records.1.iter().map(|record| ((record.src, record.kind), record.tally))),
        sums(wanted.map(|((src, kind, _), tally)| ((src, kind), tally)))
    );
}

#[test]
fn a_latency_beyond_the_timer_is_counted_but_not_timed() {
    let mut driver = started(small(Profile::SOC, Monitors::Map, Metrics::Latency), None);
    for latency in [65_535, 65_536] {
        driver.bus_mut().observe_with(read(0, 0), Cost::new(8, Some(Timing::new(latency, 0))));
    }
    let mut records = Records::default();
    driver.finish(&mut records).unwrap();
    let Tally { count, bytes, latency, .. } = records.1[0].tally;
    assert_eq!(
        (count, bytes, latency.map(|it| (it.count, it.max))),
        (2, Some(16), Some((1, 65_535)))
    );
}

#[test]
fn the_window_the_sources_and_the_cues_filter_together() {
    let word = |address| ByteAddress::new(address).to_word();
    let mut map = MapSettings::new(2);
    map.scope.window = Some((word(0x100), word(0x200)));
    map.scope.sources = Sources::only([1]);
    (map.scope.start, map.scope.stop) =
        (Some(Cue::Address(word(0x10))), Some(Cue::Address(word(0x200))));
    let mut driver = started(small(Profile::SOC, Monitors::Map, Metrics::Count), Some(map));
    assert_eq!(driver.map_settings().unwrap(), Some(map));
    let accesses = [
        (1, 0x104), // Too early.
        (2, 0x10),
        (1, 0xfc),
        (1, 0x100),
        (2, 0x108),
        (1, 0x204),
        (1, 0x200),
        (1, 0x10c), // After the stop.
        (1, 0x10),
        (1, 0x110),
    ];
    let mut records = Records::default();
    driver.feed(&accesses.map(|(src, address)| read(src, address)), &mut records).unwrap();
    driver.finish(&mut records).unwrap();
    let mut counted: Vec<_> = records.1.iter().map(|it| it.place.unwrap().base).collect();
    counted.sort();
    assert_eq!(counted, [0x100, 0x110, 0x200].map(word));
    assert_eq!(driver.audit(Some(10)).unwrap().filtered, 7);
}

#[test]
fn the_pins_start_and_stop_it() {
    let mut map = MapSettings::new(12);
    (map.scope.start, map.scope.stop) = (Some(Cue::Pin), Some(Cue::Pin));
    let mut driver = started(small(Profile::SOC, Monitors::Map, Metrics::Count), Some(map));
    let counted = [
        (false, false),
        (true, false),
        (false, false),
        (false, true),
        (true, true),
        (false, false),
    ]
    .map(|(start, stop)| {
        driver.bus_mut().set_map_pins(start, stop);
        driver.bus_mut().observe(read(0, 0));
        driver.totals().unwrap().counted
    });
    assert_eq!(counted, [0, 1, 2, 2, 3, 3]);
}

#[test]
fn registers_keep_only_what_fits_and_the_range_changes_only_in_an_empty_table() {
    let mut model = Model::new(small(Profile::SOC, Monitors::Map, Metrics::Bytes)).unwrap();
    let words = |model: &mut Model, offset| {
        let mut words = [0; 2];
        model.read(offset, &mut words).map(|()| words).unwrap()
    };
    for offset in [0x1820, 0x1838, 0x1840] {
        model.write(offset, &[u32::MAX; 2]).unwrap();
    }
    assert_eq!(words(&mut model, 0x1800), [0x104, 0]);
    assert_eq!(words(&mut model, 0x1820), [0xffff_fffc, 0]);
    assert_eq!(words(&mut model, 0x1840), [u32::MAX, 0]);
    model.write(0x1840, &[0]).unwrap();

    let init = |model: &mut Model, range_log2| {
        use reg::command::{OFFSET, OPCODE, SEQUENCE};
        model.write(reg::init::OFFSET, &[pages().init.pack()]).unwrap();
        model.write(0x1804, &[range_log2]).unwrap();
        let last = words(model, OFFSET)[0];
        let next =
            SEQUENCE.put(SEQUENCE.get(last) + 1) | OPCODE.put(hsc_regmap::code::opcode::INIT);
        model.write(OFFSET, &[last & reg::command::KEY.mask() | next]).unwrap();
        words(model, 0x1808)[0]
    };
    assert_eq!([0, 31, 6].map(|it| init(&mut model, it)), [0x100_0002, 0x100_001e, 0x100_0006]);
    model.observe(read(0, 0));
    assert_eq!(init(&mut model, 12), 0x100_0006);
    model.write(0x1838, &[0]).unwrap();
    assert_eq!(words(&mut model, 0x1838), [0xffff_fffc, 0]);
}

/// Counter 0 counts page 1 of node 0, and FRL_dyn is stalled behind a full ring.
fn stalled() -> Driver<Model> {
    let mut model = Model::new(small(Profile::SOC, Monitors::Both, Metrics::Count)).unwrap();
    for (offset, word) in [(0x800, 0x8000_0001), (0x880, 0x800f_fc00), (0x980, 0x8000_0000)] {
        model.write(offset, &[word]).unwrap();
    }
    let mut driver = Driver::probe(model).unwrap();
    driver.configure(pages(), &mut Vec::new()).unwrap();
    (2..100).for_each(|page| driver.bus_mut().observe(read(0, page << 12)));
    assert!(driver.status().unwrap().fifo_full);
    driver
}

#[test]
fn frl_stat_counts_on_beside_a_stalled_frl_dyn_until_its_own_queue_is_full() {
    for (events, missed) in [(200_000, 0), (270_000, 270_000 - 4 * 65_535)] {
        let mut driver = stalled();
        (0..events).for_each(|_| driver.bus_mut().observe(read(0, 0x1000)));
        driver.finish(&mut Vec::new()).unwrap();
        assert!(driver.totals().unwrap().lost > events);
        assert_eq!(driver.static_lost().unwrap(), missed);
        assert_eq!(driver.static_totals()[0], events - missed);
    }
}

#[test]
fn a_command_that_waits_for_frl_dyn_does_not_hold_frl_stat_up() {
    let (mut driver, mut records) = (stalled(), Vec::new());
    driver.start_sweep(&mut records).unwrap();
    (0..1000).for_each(|_| driver.bus_mut().observe(read(0, 0x1000)));
    assert!(driver.status().unwrap().command_pending);
    driver.finish(&mut records).unwrap();
    assert_eq!(driver.static_totals()[0], 1000);
}
