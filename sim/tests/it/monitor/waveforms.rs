//! Short scenarios of the whole monitor, read back from their VCD.

use hsc_host::Bus;
use hsc_regmap::{Profile, reg};
use hsc_sim::{Detail, Oscilloscope};

use super::{gateware, tiny};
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
