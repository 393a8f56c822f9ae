//! Whole monitors that have FRL_stat.

use hsc_hdl::PciIds;
use hsc_host::{Bus, Driver, Record};
use hsc_regmap::{Build, Monitors, Profile};
use hsc_sim::RtlDevice;
use hsc_sim::bench::Bench;

use super::{count_page_one, sum, tiny};
use crate::dynamic::script::{pages, read};

/// Counter 0 counts page 1 of node 2, and counter 1 a timer with the shortest period.
fn started(build: Build) -> Driver<RtlDevice> {
    let mut bench = Bench::new(hsc_hdl::monitor(build, PciIds::default()).unwrap(), "clk");
    bench.record();
    let mut device = RtlDevice::on(bench, build.profile).unwrap();
    count_page_one(&mut device, 1);
    for (offset, word) in [(0x984, 0x8000_0010), (0xa00, 2)] {
        device.write(offset, &[word]).unwrap();
    }
    let mut driver = Driver::probe(device).unwrap();
    driver.configure(pages(""), &mut Vec::new()).unwrap();
    driver
}

#[test]
fn a_fast_timer_and_sustained_traffic_starve_no_command() {
    for &profile in Profile::ALL {
        for monitors in [Monitors::Static, Monitors::Both] {
            exercised(profile, monitors);
        }
    }
}

/// A recorded run in which commands meet a fast timer and sustained traffic.
pub fn exercised(profile: Profile, monitors: Monitors) -> Driver<RtlDevice> {
    let mut build = tiny(profile);
    build.monitors = monitors;
    let mut driver = started(build);
    let mut records: Vec<Record> = Vec::new();
    driver.bus_mut().set_traffic((0..).map(|turn| Some(read(turn % 3))));
    driver.bus_mut().idle(50).unwrap();
    driver.flush(&mut records).unwrap();
    driver.disable(&mut records).unwrap();
    driver.flush(&mut records).unwrap();

    let totals = driver.totals().unwrap();
    let [page_one, ticks, ..] = driver.static_totals();
    let counts = records.iter().filter_map(Record::as_dynamic);
    let dynamic: u64 = counts
        .filter(|record| record.base.get() == 1024)
        .map(|record| u64::from(record.count))
        .sum();
    if monitors == Monitors::Both {
        assert_eq!(sum(&records), totals.counted, "{profile}");
        // A third of the events are page 1's, and each counter misses some of its own.
        let missed = driver.static_lost().unwrap();
        assert!(page_one <= dynamic + totals.lost && dynamic <= page_one + missed, "{profile}");
    } else {
        assert_eq!((totals.counted, totals.filtered > 0), (page_one, true), "{profile}");
    }
    assert!(page_one > 0 && ticks > 25, "{profile}: {page_one} events, {ticks} ticks");
    driver
}
