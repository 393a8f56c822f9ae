//! Short scenarios of the whole monitor, read back from their VCD.

use hsc_host::{Bus, MapSettings};
use hsc_regmap::{Monitors, Profile, reg};
use hsc_sim::{Detail, Oscilloscope};

use super::with_map::mapped;
use super::{gateware, start_flush, tiny};
use crate::dynamic::script::{pages, read};

#[test]
fn full_ring() {
    let mut driver = gateware(tiny(Profile::SOC));
    driver.configure(pages(""), &mut Vec::new()).unwrap();
    let mut device = driver.into_bus();
    device.set_traffic((0..).map(|page| Some(read(page))));
    device.idle(26).unwrap();
    let scope = Oscilloscope::start(device.bench(), Detail::EverySignal);
    device.idle(20).unwrap();
    // Frees two records.
    device.write(reg::ring_read::OFFSET, &[0x0002_00c5]).unwrap();
    device.idle(8).unwrap();
    let signals = [
        "pointers.write_pointer",
        "pointers.read_pointer",
        "pointers.full",
        "intake.ready",
        "ev_room",
        "intake.lost",
    ];
    insta::assert_snapshot!(scope.diagram(device.bench(), &signals, ..).unwrap());
}

#[test]
fn a_sweep_outlasts_its_command_and_waits_for_the_ring_while_events_are_counted() {
    let mut driver = gateware(mapped(Profile::SOC, Monitors::Map));
    driver.configure_map(pages(""), MapSettings::new(12), &mut Vec::new()).unwrap();
    let mut device = driver.into_bus();
    device.set_traffic((0..).map(|turn| Some(read(turn % 5))));
    device.idle(40).unwrap();
    let scope = Oscilloscope::start(device.bench(), Detail::EverySignal);
    start_flush(&mut device);
    device.idle(300).unwrap();
    let signals = [
        "commands.pending",
        "map_side.sweeping",
        "word_ring.writing",
        "pointers.write_pointer",
        "pointers.full",
        "map_side.counted",
        "map_side.lost",
    ];
    insta::assert_snapshot!(scope.diagram(device.bench(), &signals, ..).unwrap());
}
