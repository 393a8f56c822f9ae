//! Monitors with several named taps.

mod soc;

use std::collections::BTreeMap;
use std::iter::repeat;

use hsc_hdl::NamedTap;
use hsc_host::{Bus, Cost, Driver, Kind, MapSettings, Record, Tally, Timing};
use hsc_regmap::{Build, Metrics, Monitors, Profile, SourceBits, Tap};

use self::soc::Soc;
use super::with_map::{Records, mapped};
use crate::bus_taps::lanes::BUSY;
use crate::bus_taps::lanes::agents::{Habits, Transfer};
use crate::dynamic::script::pages;
use crate::export_gates::assert_faithful;
use crate::slow_export_reset::assert_comes_up;

const CALM: Habits = Habits { offer: 0.15, ..BUSY };
const FLOOD: Habits = Habits { offer: 1.0, take: 1.0, answer: 1.0, ..BUSY };
const ENDING: Habits = Habits { offer: 0.0, ..FLOOD };

fn build(monitors: Monitors, metrics: Metrics) -> Build {
    let mut build = mapped(Profile::SOC, monitors);
    (build.metrics, build.ring_depth) = (metrics, 64);
    build
}

/// Sources 0, 4 to 7, 2 and 1.
fn four_buses() -> [NamedTap; 4] {
    let taps =
        [("cpu", Tap::Ahb, 0), ("xbar", Tap::Axi, 4), ("dma", Tap::Avalon, 2), ("io", Tap::Apb, 1)];
    let mut taps = taps.map(|(name, tap, source)| NamedTap::new(name, tap, source));
    (taps[1].bus.id_bits, taps[1].bus.source_bits) = (6, SourceBits::new(5, 4));
    taps[1].source_names = vec!["gpu".to_owned()];
    (taps[1].bus.own_clock, taps[2].bus.own_clock) = (true, true);
    taps
}

fn enable(driver: &mut Driver<Soc>, build: Build, records: &mut Records) {
    match build.monitors.has_map() {
        true => driver.configure_map(pages(""), MapSettings::new(12), records).unwrap(),
        false => driver.configure(pages(""), records).unwrap(),
    }
}

/// Runs the buses with a flush amid their traffic, and leaves the totals read.
fn measure(build: Build, taps: &[NamedTap], habits: &[Habits]) -> (Driver<Soc>, Records) {
    let mut driver = Driver::probe(Soc::new(build, taps)).unwrap();
    let mut records = Records::default();
    enable(&mut driver, build, &mut records);
    driver.bus_mut().behave(habits.iter().copied());
    driver.bus_mut().idle(150);
    driver.flush(&mut records).unwrap();
    driver.bus_mut().behave(repeat(ENDING));
    driver.bus_mut().idle(100);
    driver.disable(&mut records).unwrap();
    driver.flush(&mut records).unwrap();
    driver.totals().unwrap();
    (driver, records)
}

/// What each bus carried, under the sources of the system.
fn carried(soc: &Soc, taps: &[NamedTap]) -> Vec<Vec<Transfer>> {
    let of_bus = |(bus, tap): (&soc::Watched, &NamedTap)| {
        let is_sliced = u64::from(tap.bus.source_bits.is_some());
        let source = |it: Transfer| u64::from(tap.first_source) + is_sliced * it.source;
        let taken = &bus.agents.borrow().taken;
        taken.iter().map(|&(_, it)| Transfer { source: source(it), ..it }).collect()
    };
    soc.buses.iter().zip(taps).map(of_bus).collect()
}

/// The events in the records of each source.
fn counts((dynamic, map): &Records) -> BTreeMap<u16, u64> {
    let dynamic = dynamic.iter().filter_map(Record::as_dynamic).map(|it| (it.src, it.count.into()));
    let mut counts = BTreeMap::new();
    for (source, count) in dynamic.chain(map.iter().map(|it| (it.src, it.tally.count))) {
        *counts.entry(source).or_default() += count;
    }
    counts
}

/// Each tap has seen what its bus carried, and counted or lost it. Gives what each lost.
fn assert_lawful(driver: &mut Driver<Soc>, taps: &[NamedTap], records: &Records) -> Vec<u64> {
    let (carried, counts) = (carried(driver.bus_mut(), taps), counts(records));
    let totals = driver.totals().unwrap();
    let mut losses = Vec::new();
    for (tap, carried) in driver.taps().iter().zip(&carried) {
        let counted: u64 = counts.range(tap.sources.clone()).map(|(_, count)| count).sum();
        assert!(counted > 5, "{tap:?}");
        assert_eq!(tap.seen, Some(carried.len() as u64), "{tap:?}");
        assert_eq!(tap.lost, Some(carried.len() as u64 - counted), "{tap:?}");
        losses.extend(tap.lost);
    }
    let seen = carried.iter().flatten().count() as u64;
    assert_eq!((totals.seen, totals.lost), (seen, losses.iter().sum()));
    losses
}

#[test]
fn the_device_lists_its_taps_and_their_names() {
    let mut soc = Soc::new(build(Monitors::Dynamic, Metrics::Count), &four_buses());
    let (mut system, mut taps, mut names) = ([0], [0; 5], [0; 2]);
    soc.read(0x2000, &mut system).unwrap();
    soc.read(0x2040, &mut taps).unwrap();
    soc.read(0x2800, &mut names).unwrap();
    assert_eq!(system, [0x000d_0004]);
    assert_eq!(taps, [0x0000_0007, 0x0007_0413, 0x0002_0219, 0x0001_0108, 0]);
    assert_eq!(names, [0x0075_7063; 2]);

    let driver = Driver::probe(soc).unwrap();
    let names = driver.source_names().iter().map(|(source, name)| format!("{source} {name}"));
    let expected = ["0 cpu", "1 io", "2 dma", "4 gpu", "5 xbar.1", "6 xbar.2", "7 xbar.3"];
    assert_eq!(Vec::from_iter(names), expected);
}

#[test]
fn names_that_take_two_pages_are_read_whole() {
    let mut taps = [NamedTap::new("crossbar", Tap::Obi, 0)];
    (taps[0].bus.id_bits, taps[0].bus.source_bits) = (5, SourceBits::new(4, 0));
    taps[0].source_names = (0..32).map(|source| format!("{source:32}")).collect();
    let driver = Driver::probe(Soc::new(build(Monitors::Dynamic, Metrics::Count), &taps)).unwrap();
    assert!(driver.source_names().values().eq(&taps[0].source_names));
}

#[test]
fn slow_four_buses_on_three_clocks_give_each_source_its_bytes_and_latency() {
    let (taps, metrics) = (four_buses(), Metrics::Latency);
    let (mut driver, records) = measure(build(Monitors::Map, metrics), &taps, &[CALM; 4]);
    assert_eq!(assert_lawful(&mut driver, &taps, &records), [0; 4]);

    let (mut expected, mut found) = (BTreeMap::new(), BTreeMap::new());
    for it in carried(driver.bus_mut(), &taps).concat() {
        let kind =
            [Kind::Read, Kind::Write, Kind::Lock][usize::from(it.write) + 2 * usize::from(it.lock)];
        let timing = it.timing.map(|(latency, waited)| Timing::new(latency as u32, waited as u32));
        let one = Tally::one(Cost::new(it.bytes as u32, timing), metrics);
        expected.entry((it.source as u16, kind)).or_insert(Tally::zero(metrics)).add(&one);
    }
    for record in &records.1 {
        found.entry((record.src, record.kind)).or_insert(Tally::zero(metrics)).add(&record.tally);
    }
    assert_eq!(found, expected);
    assert_faithful(&driver.bus_mut().bench);
}

#[test]
fn slow_the_law_holds_for_each_tap_with_every_counter() {
    let taps = [("core", Tap::TileLink, 3), ("fetch", Tap::Obi, 9), ("soc", Tap::Wishbone, 31)];
    let mut taps = taps.map(|(name, tap, source)| NamedTap::new(name, tap, source));
    taps[1].bus.own_clock = true;
    for monitors in [Monitors::Both, Monitors::DynamicAndMap, Monitors::StaticAndMap] {
        let mut build = build(monitors, Metrics::Count);
        build.fifo_depth = 64;
        let (mut driver, records) = measure(build, &taps, &[CALM; 3]);
        assert_eq!(assert_lawful(&mut driver, &taps, &records), [0; 3], "{monitors:?}");
        if monitors == Monitors::Both {
            assert_faithful(&driver.bus_mut().bench);
        }
    }
}

fn three_obi_buses() -> [NamedTap; 3] {
    [("a", 0), ("b", 1), ("c", 2)].map(|(name, source)| NamedTap::new(name, Tap::Obi, source))
}

#[test]
fn a_flooded_monitor_loses_only_the_transfers_of_the_buses_that_flood_it() {
    let taps = [("a", Tap::Axi, 0), ("b", Tap::Axi, 1), ("c", Tap::Obi, 2)];
    let taps = taps.map(|(name, tap, source)| NamedTap::new(name, tap, source));
    let (mut driver, records) =
        measure(build(Monitors::Map, Metrics::Count), &taps, &[FLOOD, FLOOD, CALM]);
    let lost = assert_lawful(&mut driver, &taps, &records);
    assert!(lost[0] > 50 && lost[1] > 50 && lost[2] == 0, "{lost:?}");
}

#[test]
fn what_frl_dyn_s_full_fifo_loses_is_charged_to_its_tap() {
    let taps = three_obi_buses();
    let mut build = build(Monitors::Dynamic, Metrics::Count);
    (build.profile, build.ring_depth) = (Profile::CLASSIC, 4);
    let (mut driver, records) = measure(build, &taps, &[Habits { offer: 0.25, ..FLOOD }; 3]);
    let lost = assert_lawful(&mut driver, &taps, &records);
    assert!(lost.iter().all(|&lost| lost > 0), "{lost:?}");
}

#[test]
fn under_traffic_every_tap_starts_and_stops_in_the_same_clock() {
    let taps = three_obi_buses();
    for monitors in [Monitors::Dynamic, Monitors::Map] {
        let mut build = build(monitors, Metrics::Count);
        build.fifo_depth = 256;
        let mut soc = Soc::new(build, &taps);
        soc.behave(repeat(Habits { depth: usize::MAX, ..FLOOD }));
        let mut driver = Driver::probe(soc).unwrap();
        let mut records = Records::default();
        for _ in 0..2 {
            enable(&mut driver, build, &mut records);
            driver.disable(&mut records).unwrap();
        }
        driver.flush(&mut records).unwrap();
        let (totals, counts) = (driver.totals().unwrap(), counts(&records));
        assert!(totals.seen > 30, "{totals}");
        for (tap, counted) in driver.taps().iter().zip(counts.values()) {
            assert_eq!(tap.seen, Some(totals.seen / 3), "{monitors:?}");
            assert_eq!(tap.lost, Some(totals.seen / 3 - counted), "{monitors:?}");
        }
        assert_eq!(counts.values().sum::<u64>(), totals.counted);

        driver.reset().unwrap();
        driver.totals().unwrap();
        assert!(driver.taps().iter().all(|tap| (tap.seen, tap.lost) == (Some(0), Some(0))));
    }
}

#[test]
fn slow_four_taps_on_three_clocks_come_up_by_reset_alone() {
    let (mut build, taps) = (build(Monitors::Map, Metrics::Latency), four_buses());
    let (mut driver, mut records) =
        (Driver::probe(Soc::new(build, &taps)).unwrap(), Records::default());
    enable(&mut driver, build, &mut records);
    for habits in [CALM, ENDING] {
        driver.bus_mut().behave(repeat(habits));
        driver.bus_mut().idle(25);
    }
    driver.flush(&mut records).unwrap();
    assert!(records.1.len() > 4, "{records:?}");
    let soc = driver.into_bus();
    build.port = hsc_regmap::ControlPort::Registers;
    let fresh = hsc_hdl::system(build, &taps, Default::default()).unwrap();
    assert_comes_up(&soc.bench.rerun_from_reset(fresh).unwrap());
}
