//! A whole monitor with latency, on a bus that never answers.

use hsc_host::{Driver, MapSettings};
use hsc_regmap::{ControlPort, Metrics, Monitors, Profile, Tap};

use super::host::Host;
use super::traffic::Load;
use crate::dynamic::script::pages;
use crate::monitor::with_map::{Records, count, mapped};

#[test]
fn slow_a_disable_or_a_change_of_counter_counts_every_transfer_in_flight() {
    for (monitors, own_clock) in [(Monitors::Map, true), (Monitors::DynamicAndMap, false)] {
        let mut build = mapped(Profile::SOC, monitors);
        (build.tap, build.port, build.metrics) = (Tap::Axi, ControlPort::AxiLite, Metrics::Latency);
        build.bus.own_clock = own_clock;
        let mut driver = Driver::probe(Host::new(build, 1)).unwrap();
        let mut records = Records::default();
        driver.configure_map(pages(""), MapSettings::new(12), &mut records).unwrap();
        driver.bus_mut().idle(20);
        let load = Load { clocks: 80, busy: 0.8, sources: 1, top_bit: false };
        driver.bus_mut().traffic.borrow_mut().load = load;
        driver.bus_mut().idle(100);

        let carried: u64 = driver.bus_mut().traffic.borrow().tally.values().sum();
        assert_eq!(driver.totals().unwrap().seen, carried - 2 * 31);
        if monitors.has_dynamic() {
            driver.configure(pages(""), &mut records).unwrap();
        } else {
            driver.disable(&mut records).unwrap();
        }
        driver.flush(&mut records).unwrap();
        let totals = driver.totals().unwrap();
        assert_eq!((totals.seen, totals.counted, count(&records)), (carried, carried, carried));
        assert!(records.1.iter().all(|record| record.tally.latency.unwrap().count == 0));
    }
}
