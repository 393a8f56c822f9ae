//! The signs of a reset are those that the gateware leaves.

use hsc_host::{Driver, DriverError};
use hsc_regmap::{Build, Profile};
use hsc_sim::Engine;

#[test]
fn a_guard_tells_a_reset_of_the_gateware_from_another_s_flush_and_snapshot() {
    let mut driver = Driver::probe(Engine::Rtl.start(Build::new(Profile::SOC)).unwrap()).unwrap();
    driver.guard().unwrap();
    driver.configure(super::pages(), &mut Vec::new()).unwrap();
    let mut other = Driver::probe(driver.bus_mut()).unwrap();
    other.flush(&mut Vec::new()).unwrap();
    other.totals().unwrap();
    driver.totals().unwrap();

    // The flush hides the reset's command, so that only the snapshot's sequence shows it.
    let mut other = Driver::probe(driver.bus_mut()).unwrap();
    other.reset().unwrap();
    other.flush(&mut Vec::new()).unwrap();
    assert!(matches!(driver.totals(), Err(DriverError::Reset)));
    driver.guard().unwrap();
    assert_eq!(driver.totals().unwrap().seen, 0);
}
