//! Short scenarios, read back from their VCD.

use hsc_regmap::Profile;
use hsc_sim::{Detail, Oscilloscope};

use super::reference::{Clock, Source, Tables};
use super::rig::Rig;
use crate::dynamic::script::read;

fn scenario(tables: &Tables, before: &[Clock], shown: &[Clock], more: &[&str]) -> String {
    let mut rig = Rig::new(Profile::CLASSIC, 0);
    rig.load(tables);
    rig.run(before);
    let scope = Oscilloscope::start(&mut rig.bench, Detail::default());
    rig.run(shown);
    rig.pause(2);
    let signals =
        [&["ev_valid", "ev_ready", "counted"], more, &["rec_valid", "rec_data", "idle"]].concat();
    scope.diagram(&mut rig.bench, &signals, ..).unwrap()
}

#[test]
fn counting_between_two_global_events() {
    let mut tables = Tables::counting_page_one(1);
    tables.counters[0].enable = Some(Source::Global(1));
    tables.counters[0].disable = Some(Source::Global(2));
    // The event beside the start is too early; the one beside the stop still counts.
    let hit = Clock::event(read(1));
    let with = |number| Clock { global: Some(number), ..hit };
    let shown = [with(1), hit, with(2), hit, Clock { swap: 1, ..Clock::event(read(2)) }];
    insta::assert_snapshot!(scenario(
        &tables,
        &[],
        &shown,
        &["filtered", "global_valid", "global_number"]
    ));
}

#[test]
fn two_counters_overflow_in_one_clock() {
    let mut tables = Tables::counting_page_one(0);
    for counter in [3, 5] {
        tables.counters[counter].count = Some(Source::Entry(0));
    }
    let hit = Clock::event(read(1));
    insta::assert_snapshot!(scenario(
        &tables,
        &vec![hit; 65534],
        &[hit; 2],
        &["registers_interrupt", "overflow_index"]
    ));
}
