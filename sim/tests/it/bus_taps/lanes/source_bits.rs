//! Sources that are a slice of the id.

use hsc_regmap::{Build, Metrics, SourceBits, Tap};

use super::agents::Habits;
use super::rig::Rig;
use super::{BUSY, assert_unspoiled, build};
use crate::export_gates::assert_faithful;

/// Four masters behind a crossbar with ids of ten bits.
fn crossbar(tap: Tap) -> Build {
    let mut build = build(tap, Metrics::Latency, false);
    (build.bus.id_bits, build.bus.source_bits) = (10, SourceBits::new(9, 8));
    build
}

fn run(tap: Tap, ids_a_master: u64, seed: u64) -> Rig {
    let mut rig = Rig::enabled(crossbar(tap), seed);
    rig.run(Habits { sources: ids_a_master, abandon: 0.005, depth: 20, answer: 0.4, ..BUSY }, 400);
    rig.finish();
    assert!(rig.given.len() > 30 && rig.dropped == 0);
    rig
}

#[test]
fn the_slice_is_the_source_and_the_whole_id_matches_the_answer() {
    for tap in [Tap::Axi, Tap::TileLink, Tap::Ahb, Tap::Obi, Tap::Wishbone] {
        let rig = run(tap, 16, 1);
        assert_eq!(rig.counted(), rig.carried(), "{tap:?}");
        assert_eq!(rig.given.iter().map(|transfer| transfer.source).max(), Some(3));
    }
}

#[test]
fn ids_that_meet_in_a_row_are_untimed_and_never_mistimed() {
    for (seed, tap) in (0..6).zip([Tap::Axi, Tap::TileLink].into_iter().cycle()) {
        let rig = run(tap, 256, seed);
        let timed = assert_unspoiled(&rig.counted(), &rig.carried());
        let could_be = rig.carried().iter().filter(|it| it.timing.is_some()).count();
        assert!(could_be / 4 < timed && timed < could_be, "{tap:?}: {timed} of {could_be}");
    }
}

#[test]
fn slow_shared_rows_export_what_they_simulate() {
    assert_faithful(&run(Tap::TileLink, 256, 0).bench);
}
