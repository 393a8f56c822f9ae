//! FRL_map behind the bus taps.

use std::collections::BTreeMap;

use hsc_host::{Driver, Kind, MapSettings, Totals};
use hsc_regmap::{Build, ControlPort, Monitors, Profile, Tap};

use super::with_map::{Records, count, mapped};
use crate::bus_taps::host::Host;
use crate::bus_taps::traffic::Load;
use crate::dynamic::script::pages;
use crate::export_gates::assert_faithful;

fn on_bus(tap: Tap, monitors: Monitors) -> Build {
    let mut build = mapped(Profile::SOC, monitors);
    (build.tap, build.port) = (tap, ControlPort::AxiLite);
    build
}

fn by_source(counts: impl Iterator<Item = (u64, Kind, u64)>) -> BTreeMap<(u64, Kind), u64> {
    counts.fold(BTreeMap::new(), |mut sums, (source, kind, count)| {
        *sums.entry((source, kind)).or_default() += count;
        sums
    })
}

/// Runs the load with nobody reading the ring, and checks the totals of every source and kind.
fn undrained(build: Build, load: Load) -> (Totals, Records, Host) {
    let mut driver = Driver::probe(Host::new(build, 1)).unwrap();
    let mut records = Records::default();
    driver.configure_map(pages(""), MapSettings::new(2), &mut records).unwrap();
    driver.bus_mut().idle(20);
    driver.bus_mut().traffic.borrow_mut().load = load;
    driver.bus_mut().idle(load.clocks + 20);
    assert!(driver.status().unwrap().ring_full, "{build:?}");
    driver.disable(&mut records).unwrap();
    driver.flush(&mut records).unwrap();

    let totals = driver.totals().unwrap();
    let host = driver.into_bus();
    let tally = host.traffic.borrow().tally.clone();
    assert_eq!(
        by_source(records.1.iter().map(|it| (it.src.into(), it.kind, it.tally.count))),
        by_source(tally.into_iter().map(|((source, _, kind), count)| (source, kind, count))),
        "{build:?}"
    );
    assert_eq!((totals.seen, totals.lost), (count(&records), 0), "{build:?}");
    (totals, records, host)
}

#[test]
fn slow_two_transfers_in_every_clock_are_counted_behind_a_ring_that_nobody_drains() {
    let load = Load { clocks: 400, busy: 1.0, sources: 3, top_bit: true };
    let (totals, records, host) = undrained(on_bus(Tap::Axi, Monitors::Map), load);
    assert_eq!(totals.counted, 800);
    assert!(records.1.iter().any(|record| record.place.is_none()));
    assert_faithful(&host.bench);
}

#[test]
fn slow_every_bus_tap_feeds_frl_map_beside_the_others_on_either_clock() {
    for (tap, monitors, own_clock) in [
        (Tap::Axi, Monitors::DynamicAndMap, false),
        (Tap::AxiLite, Monitors::Map, true),
        (Tap::Wishbone, Monitors::StaticAndMap, true),
        (Tap::WishbonePipelined, Monitors::Map, false),
    ] {
        let mut build = on_bus(tap, monitors);
        build.bus.own_clock = own_clock;
        undrained(build, Load { clocks: 120, busy: 0.8, sources: 2, top_bit: false });
    }
}
