//! Whole monitors that have FRL_map, behind event ports.

use std::collections::BTreeMap;

use fastrand::Rng;
use hsc_hdl::PciIds;
use hsc_host::{
    Bus, Cost, Costs, Driver, Event, EventSink, Kind, MapRecord, MapSettings, Record, Tally,
    Timing, Totals,
};
use hsc_regmap::{Build, Metrics, Monitors, Profile};
use hsc_sim::bench::Bench;
use hsc_sim::{Engine, RtlDevice};

use super::{count_page_one, gateware, start_flush, sum, tiny};
use crate::dynamic::script::{pages, read, write};
use crate::export_gates::assert_faithful;

pub type Records = (Vec<Record>, Vec<MapRecord>);

/// The smallest table, ring and FIFO.
pub fn mapped(profile: Profile, monitors: Monitors) -> Build {
    let mut build = tiny(profile);
    (build.monitors, build.map_entries) = (monitors, 16);
    build
}

pub fn count(records: &Records) -> u64 {
    records.1.iter().map(|record| record.tally.count).sum()
}

fn start(driver: &mut Driver<impl Bus>) -> Records {
    let mut records = Records::default();
    driver.configure_map(pages(""), MapSettings::new(12), &mut records).unwrap();
    records
}

fn finish(driver: &mut Driver<impl Bus>, records: &mut Records) -> Totals {
    driver.disable(records).unwrap();
    driver.flush(records).unwrap();
    driver.totals().unwrap()
}

/// Replays more keys than the table holds, and checks every sum of every key.
fn replay_exactly(driver: &mut Driver<impl Bus + EventSink>, metrics: Metrics) {
    let mut random = Rng::with_seed(5);
    let (mut events, mut bytes, mut timings) = (Vec::new(), Vec::new(), Vec::new());
    let mut expected = BTreeMap::new();
    for _ in 0..40 {
        let (page, writes, src) = (random.u64(..9), random.bool(), random.u16(..2));
        let (event, kind) =
            if writes { (write(page), Kind::Write) } else { (read(page), Kind::Read) };
        let timing = random.bool().then(|| Timing::new(random.u32(9..65536), random.u32(..9)));
        let cost = Cost::new(random.u32(..65536), timing);
        let tally = expected.entry((src, kind, page * 1024)).or_insert(Tally::zero(metrics));
        tally.add(&Tally::one(cost, metrics));
        events.push(Event { src, ..event });
        bytes.push(cost.bytes);
        timings.push(timing);
    }

    let mut records = start(driver);
    driver.feed_with(&events, Costs::new(&bytes, &timings), &mut records).unwrap();
    let totals = finish(driver, &mut records);
    let mut found = BTreeMap::new();
    for record in &records.1 {
        let place = record.place.filter(|place| (place.bytes_log2, place.dst) == (12, 2)).unwrap();
        let key = (record.src, record.kind, place.base.get());
        found.entry(key).or_insert(Tally::zero(metrics)).add(&record.tally);
    }
    assert_eq!(found, expected);
    assert_eq!(totals, Totals { seen: 40, counted: 40, filtered: 0, lost: 0 });
}

fn recorded(build: Build) -> Driver<RtlDevice> {
    let mut bench = Bench::new(hsc_hdl::monitor(build, PciIds::default()).unwrap(), "clk");
    bench.record();
    Driver::probe(RtlDevice::on(bench, build.profile).unwrap()).unwrap()
}

#[test]
fn a_source_that_waits_is_resolved_in_every_record_format() {
    for (profile, metrics) in [
        (Profile::SOC, Metrics::Count),
        (Profile::WIDE, Metrics::Bytes),
        (Profile::SOC, Metrics::Latency),
    ] {
        let mut build = mapped(profile, Monitors::Map);
        build.metrics = metrics;
        replay_exactly(&mut gateware(build), metrics);
    }
}

#[test]
fn slow_verilator_takes_the_costs_and_refuses_bytes_that_its_port_would_cut() {
    let mut build = mapped(Profile::SOC, Monitors::Map);
    build.metrics = Metrics::Latency;
    let mut driver = Driver::probe(Engine::Verilator.start(build).unwrap()).unwrap();
    replay_exactly(&mut driver, Metrics::Latency);
    for mut device in [driver.into_bus(), Engine::Rtl.start(build).unwrap()] {
        let error = device.offer_with(&[read(0)], Costs::new(&[65536], &[])).unwrap_err();
        assert!(error.to_string().contains("65536 bytes"), "{error}");
    }
}

#[test]
fn a_full_ring_and_a_sweep_lose_nothing_for_frl_map_or_for_frl_stat() {
    let mut build = mapped(Profile::SOC, Monitors::StaticAndMap);
    build.fifo_depth = 128;
    let mut driver = gateware(build);
    count_page_one(driver.bus_mut(), 1);
    let mut records = start(&mut driver);
    let event = |turn: u64| Some(if turn.is_multiple_of(3) { read(1) } else { write(turn * 37) });
    driver.bus_mut().set_traffic((0..300).map(event));
    driver.bus_mut().idle(150).unwrap();
    start_flush(driver.bus_mut());
    driver.bus_mut().idle(150).unwrap();
    let status = driver.status().unwrap();
    assert!(status.ring_full && status.sweeping && status.map_busy, "{status:?}");

    let totals = finish(&mut driver, &mut records);
    assert_eq!(totals, Totals { seen: 300, counted: 300, filtered: 0, lost: 0 });
    let reads = records.1.iter().filter(|record| record.kind == Kind::Read);
    assert_eq!((count(&records), reads.map(|record| record.tally.count).sum::<u64>()), (300, 100));
    assert!(records.1.iter().any(|record| record.place.is_none_or(|at| at.bytes_log2 > 12)));
    assert_eq!((driver.static_totals()[0], driver.static_lost().unwrap()), (100, 0));
}

#[test]
fn the_model_reads_as_the_gateware_does_with_all_three_counters() {
    let dumps = [Engine::Model, Engine::Rtl].map(|engine| {
        let mut device = engine.start(mapped(Profile::SOC, Monitors::All)).unwrap();
        count_page_one(&mut device, 1);
        let mut driver = Driver::probe(device).unwrap();
        let mut records = start(&mut driver);
        driver.feed(&[read(1), write(2), read(1)], &mut records).unwrap();
        assert_eq!(finish(&mut driver, &mut records).counted, 3);
        let mut dump = [0; 56];
        for (offset, words) in [0, 0x1800].into_iter().zip(dump.chunks_mut(28)) {
            driver.bus_mut().read(offset, words).unwrap();
        }
        (dump, records.0)
    });
    assert_eq!(dumps[0], dumps[1]);
}

#[test]
fn a_reset_is_pending_until_the_table_is_wiped_and_takes_no_other_command() {
    let mut build = mapped(Profile::SOC, Monitors::Map);
    build.map_entries = 256;
    let mut driver = gateware(build);
    let mut records = start(&mut driver);
    driver.feed(&[read(1), write(2)], &mut records).unwrap();
    let mut last = [0];
    driver.bus_mut().read(0x14, &mut last).unwrap();
    let reset = (last[0] & 0x00ff_0000) + 0x0001_01c5;
    driver.bus_mut().write(0x14, &[reset]).unwrap();
    start_flush(driver.bus_mut());
    driver.bus_mut().read(0x14, &mut last).unwrap();
    assert!(last == [reset] && driver.status().unwrap().command_pending);

    assert_eq!(finish(&mut driver, &mut records).seen, 0);
    assert_eq!(count(&records), 0);
}

/// Each counter in turn gets events of which one is too wide, and FRL_stat counts throughout.
fn take_turns(driver: &mut Driver<RtlDevice>) {
    let show = |driver: &mut Driver<RtlDevice>| {
        let events = [read(1), write(2), Event { src: 32, ..read(1) }, read(1), read(3)];
        driver.bus_mut().set_traffic(events.map(Some).into_iter());
        driver.bus_mut().idle(8).unwrap();
    };
    count_page_one(driver.bus_mut(), 1);
    let mut records = start(driver);
    show(driver);
    driver.configure(pages("read"), &mut records).unwrap();
    assert_eq!((count(&records), sum(&records.0)), (4, 0));
    show(driver);
    let totals = finish(driver, &mut records);
    assert_eq!((count(&records), sum(&records.0)), (4, 3));
    assert_eq!(totals, Totals { seen: 10, counted: 7, filtered: 1, lost: 2 });
    assert_eq!((driver.static_totals()[0], driver.static_lost().unwrap()), (4, 2));
}

#[test]
fn slow_of_frl_dyn_and_frl_map_only_one_counts_and_the_export_agrees() {
    let mut driver = recorded(mapped(Profile::SOC, Monitors::All));
    take_turns(&mut driver);
    assert_faithful(driver.bus_mut().bench());
}

#[test]
fn slow_frl_map_alone_exports_what_it_simulates() {
    let mut build = mapped(Profile::SOC, Monitors::Map);
    build.metrics = Metrics::Latency;
    let mut driver = recorded(build);
    replay_exactly(&mut driver, Metrics::Latency);
    assert_faithful(driver.bus_mut().bench());
}
