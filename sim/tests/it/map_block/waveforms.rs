//! Short scenarios, read back from their VCD.

use hsc_regmap::Metrics;
use hsc_sim::{Detail, Oscilloscope};

use super::properties::page;
use super::rig::{Rig, small};

fn diagram(rig: &mut Rig, scenario: impl FnOnce(&mut Rig)) -> String {
    let scope = Oscilloscope::start(&mut rig.bench, Detail::default());
    scenario(rig);
    rig.pause(33);
    let inputs = ["first_valid", "second_valid", "sweep"];
    let outputs = ["counted", "room", "sweeping", "rec_valid", "rec_word", "rec_last", "idle"];
    scope.diagram(&mut rig.bench, &[&inputs[..], &outputs].concat(), ..33).unwrap()
}

#[test]
fn two_events_in_one_clock_and_a_sweep() {
    insta::assert_snapshot!(diagram(&mut Rig::counting(small(Metrics::Count), 0), |rig| {
        rig.clock([Some(page(5)), Some(page(6))]);
        rig.send(page(5));
        rig.pulse("sweep");
    }));
}

#[test]
fn a_displaced_entry_goes_to_a_ring_that_has_room() {
    let mut rig = Rig::counting(small(Metrics::Bytes), 0);
    // These have the same slots.
    [3, 5, 6, 9].into_iter().for_each(|number| rig.send(page(number)));
    rig.wait_for("idle");
    insta::assert_snapshot!(diagram(&mut rig, |rig| rig.send(page(10))));
}
