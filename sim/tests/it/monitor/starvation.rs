//! FRL_stat beside a counter that waits for a full ring.

use hsc_host::{Bus, Driver};
use hsc_regmap::{Build, Monitors, Profile, reg};
use hsc_sim::RtlDevice;

use super::{count_page_one, start_flush, sum, tiny};
use crate::dynamic::script::{pages, read};

const EVENTS: u64 = 240;

/// An enabled monitor whose first `counters` count page 1 of node 2.
fn counting_page_one(build: Build, counters: usize) -> Driver<RtlDevice> {
    let mut device = RtlDevice::new(build, None).unwrap();
    count_page_one(&mut device, counters);
    let mut driver = Driver::probe(device).unwrap();
    driver.configure(pages(""), &mut Vec::new()).unwrap();
    driver
}

fn both(fifo_depth: u32) -> Build {
    let mut build = tiny(Profile::SOC);
    (build.monitors, build.fifo_depth) = (Monitors::Both, fifo_depth);
    build
}

/// Every other event is page 1's, and each of the rest has a new page.
fn overload(device: &mut RtlDevice) {
    device
        .set_traffic((0..EVENTS).map(|turn| Some(read(if turn % 2 == 0 { 1 } else { turn + 1 }))));
    device.idle(EVENTS + 20).unwrap();
}

fn finish(driver: &mut Driver<RtlDevice>) {
    let mut records = Vec::new();
    driver.disable(&mut records).unwrap();
    driver.flush(&mut records).unwrap();
    assert_eq!(sum(&records), driver.totals().unwrap().counted);
}

#[test]
fn frl_stat_counts_on_while_frl_dyn_loses() {
    let mut driver = counting_page_one(both(4), 1);
    overload(driver.bus_mut());
    finish(&mut driver);
    let totals = driver.totals().unwrap();
    assert!(totals.seen == EVENTS && totals.lost > EVENTS / 2, "{totals}");
    assert_eq!((driver.static_totals()[0], driver.static_lost().unwrap()), (EVENTS / 2, 0));
}

#[test]
fn neither_a_command_that_waits_for_frl_dyn_nor_its_own_records_stop_frl_stat() {
    let mut driver = counting_page_one(both(128), 3);
    overload(driver.bus_mut());
    start_flush(driver.bus_mut());
    overload(driver.bus_mut());
    driver.bus_mut().idle(80).unwrap();
    let status = driver.status().unwrap();
    assert!(status.command_pending && status.ring_full && status.static_busy, "{status:?}");
    let mut counts = [0; 3];
    driver.bus_mut().read(reg::stat_live::OFFSET, &mut counts).unwrap();
    assert_eq!(counts, [0x1_0000 | (EVENTS as u32 / 2); 3], "flushed between the two runs");

    finish(&mut driver);
    assert_eq!(driver.static_totals()[..4], [EVENTS, EVENTS, EVENTS, 0]);
    assert_eq!(driver.static_lost().unwrap(), 0);
}

#[test]
fn what_frl_stat_misses_behind_a_full_queue_of_records_is_in_static_lost() {
    let mut driver = counting_page_one(both(4), 6);
    overload(driver.bus_mut());
    start_flush(driver.bus_mut());
    driver.bus_mut().set_traffic((0..100).map(|_| Some(read(1))));
    driver.bus_mut().idle(120).unwrap();
    finish(&mut driver);
    let missed = driver.static_lost().unwrap();
    assert!(missed > 90, "{missed}");
    assert_eq!(driver.static_totals()[..6], [EVENTS / 2 + 100 - missed; 6]);
}
