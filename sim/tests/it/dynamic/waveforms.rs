//! Short scenarios of both cores, read back from their VCD.

use hsc_regmap::Profile;
use hsc_sim::{Detail, Oscilloscope};

use super::rig::Rig;
use super::script::{Step, pages, read, write};

const EVENTS: [&str; 5] = ["ev_valid", "ev_ready", "ev_addr", "counted", "filtered"];
const RECORDS: [&str; 3] = ["rec_valid", "rec_data", "idle"];

/// Runs `before` unseen and then draws `shown`, on the five-state core and on the pipeline.
fn scenario(before: &[Step], shown: &[Step]) -> String {
    let cores: [(_, &[_]); 2] = [(Profile::CLASSIC, &["state"]), (Profile::SOC, &[])];
    let diagrams = cores.map(|(profile, state)| {
        let mut rig = Rig::new(profile, 0);
        rig.step(Step::Init(pages("read")));
        rig.run(before);
        let scope = Oscilloscope::start(&mut rig.bench, Detail::default());
        rig.run(shown);
        rig.clock(None);
        let signals = [&["swap_all"][..], &EVENTS, state, &RECORDS].concat();
        format!("{profile}\n{}", scope.diagram(&mut rig.bench, &signals, ..).unwrap())
    });
    diagrams.join("\n")
}

fn reads(pages: impl IntoIterator<Item = u64>) -> Vec<Step> {
    pages.into_iter().map(|page| Step::Event(read(page))).collect()
}

#[test]
fn first_hit() {
    insta::assert_snapshot!(scenario(&[], &reads([1])));
}

#[test]
fn repeat() {
    insta::assert_snapshot!(scenario(&reads([1]), &[reads([1, 1]), vec![Step::SwapAll]].concat()));
}

#[test]
fn filtered() {
    insta::assert_snapshot!(scenario(&[], &[Step::Event(write(1)), Step::Event(read(2))]));
}

#[test]
fn eviction() {
    // Page 1 is counted again, which leaves page 2 the oldest.
    insta::assert_snapshot!(scenario(&reads((1..=16).chain([1])), &reads([17])));
}

#[test]
fn overflow() {
    insta::assert_snapshot!(scenario(&reads(std::iter::repeat_n(1, 65533)), &reads([1, 1, 1])));
}

#[test]
fn swap_all() {
    insta::assert_snapshot!(scenario(&reads([1, 2, 2, 3]), &[Step::SwapAll]));
}
