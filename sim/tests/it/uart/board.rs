//! The real driver on a whole development board.

use hsc_analysis::measure_generated;
use hsc_host::Driver;
use hsc_host::transport::UartBone;
use hsc_regmap::{Monitors, Profile};

use super::{BAUD, assert_exact, board, line, small};
use crate::export_gates::assert_faithful;

#[test]
fn the_histogram_is_exact_behind_a_full_ring_and_the_export_agrees() {
    let mut bench = board(small(Profile::CLASSIC, Monitors::Dynamic));
    bench.record();
    let mut driver = Driver::probe(UartBone::new(line(bench, BAUD))).unwrap();
    let report = measure_generated(&mut driver, 600).unwrap();
    assert_exact(&report, 600, Monitors::Dynamic);
    assert!(report.ranges.len() > 16 && report.record_count > 24, "{report:?}");
    assert_faithful(driver.bus_mut().link_mut().bench());
}
