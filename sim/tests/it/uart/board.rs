//! The real driver on a whole development board.

use hsc_analysis::measure_generated;
use hsc_host::transport::UartBone;
use hsc_host::{Bus, Driver};
use hsc_regmap::{Monitors, Profile};
use hsc_sim::Bench;
use hsc_sim::uart::SerialLine;
use hsc_sim::verilator::Verilator;

use super::{BAUD, assert_exact, board, line, small};
use crate::export_gates::assert_faithful;

#[test]
fn slow_the_histogram_is_exact_behind_a_full_ring_and_the_export_agrees() {
    let mut bench = board(small(Profile::CLASSIC, Monitors::Dynamic));
    bench.record();
    let mut driver = Driver::probe(UartBone::new(line(bench, BAUD))).unwrap();
    let report = measure_generated(&mut driver, 600).unwrap();
    assert_exact(&report, 600, Monitors::Dynamic);
    assert!(report.ranges.len() > 16 && report.record_count > 24, "{report:?}");
    assert_faithful(driver.bus_mut().link_mut().bench());
}

#[test]
fn slow_static_counters_are_exact() {
    for (profile, monitors) in
        [(Profile::SOC, Monitors::Both), (Profile::CLASSIC, Monitors::Static)]
    {
        let bus = UartBone::new(line(board(small(profile, monitors)), BAUD));
        let mut driver = Driver::probe(bus).unwrap();
        assert_exact(&measure_generated(&mut driver, 600).unwrap(), 600, monitors);
    }
}

#[test]
fn slow_the_generator_waits_for_frl_map_so_its_histogram_is_exact() {
    let mut build = small(Profile::SOC, Monitors::All);
    build.map_entries = 16;
    let design = hsc_hdl::dev_board(build).unwrap();
    let verilator = Verilator::default().with_cache(env!("CARGO_TARGET_TMPDIR"));
    let bench = Bench::verilated(&*design, "clk", &verilator).unwrap();
    let bus = UartBone::new(line(bench, BAUD));
    let report = measure_generated(&mut Driver::probe(bus).unwrap(), 600).unwrap();
    assert_exact(&report, 600, Monitors::All);
}

#[test]
fn an_abandoned_run_does_not_disturb_the_next() {
    let mut bus = UartBone::new(line(board(small(Profile::SOC, Monitors::Dynamic)), BAUD));
    let leds = |bus: &mut UartBone<SerialLine>| {
        let bench = bus.link_mut().bench();
        bench.get(bench.pin("led")) & 0b1101_1000
    };
    assert_eq!(leds(&mut bus), 0b1000_0000);
    bus.write(0x18, &[0x7ff, 3]).unwrap();
    bus.write(0x14, &[0x0001_02c5]).unwrap();
    bus.write(0x1400, &[0xffff_ffc5, 0x0001_00c5]).unwrap();
    bus.link_mut().hold(true, 1000);
    assert_eq!(leds(&mut bus), 0b1101_1000);
    let report = measure_generated(&mut Driver::probe(bus).unwrap(), 50).unwrap();
    assert_exact(&report, 50, Monitors::Dynamic);
}
