//! What the bus taps give FRL_map: each transfer once, with its bytes and its latency.

pub mod agents;
mod diagrams;
mod limits;
mod rig;
mod source_bits;
mod waveform;

use hsc_regmap::{Build, Metrics, Monitors, Profile, Tap};
use hsc_sim::bench::PCI_PERIOD;

use self::agents::{Habits, Transfer};
use self::rig::{Rig, sorted};
use crate::export_gates::assert_faithful;

/// What docs/reference/taps.md promises to follow on each channel.
const TRACKED: usize = 31;

pub const BUSY: Habits = Habits {
    offer: 0.7,
    take: 0.6,
    answer: 0.6,
    stray: 0.0,
    refuse: 0.0,
    abandon: 0.0,
    depth: 12,
    sources: 4,
};
const UNRULY: Habits = Habits { stray: 0.2, refuse: 0.2, abandon: 0.02, ..BUSY };
const UNANSWERED: Habits = Habits { offer: 1.0, take: 1.0, answer: 0.0, depth: 8, ..BUSY };

fn build(tap: Tap, metrics: Metrics, own_clock: bool) -> Build {
    let mut build = Build::new(Profile::SOC);
    (build.tap, build.monitors, build.metrics) = (tap, Monitors::Map, metrics);
    build.bus.own_clock = own_clock;
    build
}

fn taps() -> impl Iterator<Item = Tap> {
    Tap::BUSES.iter().copied()
}

fn every_timing_build() -> impl Iterator<Item = Build> {
    taps().flat_map(|tap| [false, true].map(|own| build(tap, Metrics::Latency, own)))
}

fn untimed(transfers: &[Transfer]) -> Vec<Transfer> {
    transfers.iter().map(|&transfer| Transfer { timing: None, ..transfer }).collect()
}

/// The same transfers, and no timing but the true one. Gives how many have one.
fn assert_unspoiled(counted: &[Transfer], carried: &[Transfer]) -> usize {
    assert_eq!(untimed(counted), untimed(carried));
    let timed = counted.iter().zip(carried).filter(|(counted, _)| counted.timing.is_some());
    timed.inspect(|(counted, carried)| assert_eq!(counted, carried)).count()
}

#[test]
fn every_transfer_has_its_cost_among_strays_refusals_and_resets() {
    for (seed, build) in (0..).zip(every_timing_build()) {
        let mut rig = Rig::enabled(build, seed);
        rig.run(BUSY, 150);
        rig.run(UNRULY, 350);
        rig.finish();
        assert!(rig.given.len() > 60 && rig.dropped == 0);
        assert_eq!(rig.counted(), rig.carried(), "{:?}, {:?}", build.tap, build.bus);
    }
}

#[test]
fn a_build_gives_only_the_metrics_that_it_has() {
    for (seed, tap) in (0..).zip(taps()) {
        for (metrics, own_clock) in
            [(Metrics::Count, seed % 2 == 0), (Metrics::Bytes, seed % 4 < 2)]
        {
            let mut build = build(tap, metrics, own_clock);
            build.bus.data_bits = 128;
            let mut rig = Rig::enabled(build, seed);
            rig.run(BUSY, 100);
            rig.finish();
            let mut carried = untimed(&rig.carried());
            carried.iter_mut().for_each(|it| it.bytes *= u64::from(metrics.has_bytes()));
            assert!(carried.len() > 10);
            assert_eq!(rig.counted(), carried, "{tap:?}, {metrics:?}");
        }
    }
}

#[test]
fn a_full_tracker_spoils_no_count_and_no_other_latency() {
    for (tap, sources) in [
        (Tap::Axi, 1),
        (Tap::Axi, 16),
        (Tap::WishbonePipelined, 2),
        (Tap::Avalon, 2),
        (Tap::Obi, 2),
    ] {
        let mut rig = Rig::enabled(build(tap, Metrics::Latency, false), sources);
        let flood = Habits { offer: 1.0, take: 1.0, answer: 1.0, depth: 80, sources, ..BUSY };
        rig.run(Habits { answer: 0.0, ..flood }, 200);
        rig.run(flood, 300);
        let under_load = rig.given.iter().filter(|transfer| transfer.timing.is_some()).count();
        rig.finish();
        let timed = assert_unspoiled(&rig.counted(), &rig.carried());
        assert!(timed < rig.given.len() && under_load > 2 * TRACKED, "{timed}, {under_load}");
    }
}

#[test]
fn as_many_as_are_promised_are_tracked() {
    for (depth, timed) in [(TRACKED, TRACKED), (TRACKED + 1, TRACKED)] {
        let mut rig = Rig::enabled(build(Tap::Axi, Metrics::Latency, false), 0);
        rig.run(Habits { depth, ..UNANSWERED }, 40);
        rig.finish();
        assert_eq!(rig.given.len(), 2 * depth);
        assert_eq!(assert_unspoiled(&rig.counted(), &rig.carried()), 2 * timed);
    }
}

#[test]
fn just_the_requests_between_enable_and_disable_count() {
    let same_clock = taps().flat_map(|tap| {
        [Metrics::Count, Metrics::Latency].map(|metrics| build(tap, metrics, false))
    });
    for (seed, build) in (0..).zip(same_clock) {
        let mut rig = Rig::new(build, None, seed);
        let mut windows = Vec::new();
        for _ in 0..3 {
            rig.run(Habits { answer: 0.4, ..BUSY }, 15);
            let start = rig.command(true);
            rig.run(Habits { offer: 1.0, take: 0.9, answer: 0.4, ..BUSY }, 25);
            rig.command(true);
            // The tap registers its pins, so a command's place is one clock before it is pending.
            windows.push(start - 1..rig.command(false) - 1);
        }
        rig.finish();
        let taken = rig.agents.borrow().taken.clone();
        let inside = taken.iter().filter(|(clock, _)| windows.iter().any(|it| it.contains(clock)));
        let mut inside = sorted(inside.map(|&(_, transfer)| transfer));
        inside.iter_mut().for_each(|it| it.bytes *= u64::from(build.metrics.has_bytes()));
        let timed = assert_unspoiled(&rig.counted(), &inside);
        assert_eq!(timed > 0, build.metrics.has_latency(), "{:?}", build.tap);
    }
}

#[test]
fn a_disable_finds_what_is_in_flight_on_a_bus_whose_clock_has_stopped() {
    let mut rig = Rig::new(build(Tap::Axi, Metrics::Latency, true), None, 0);
    rig.command(true);
    rig.agents.borrow_mut().habits = UNANSWERED;
    (0..5).for_each(|_| rig.pulse_bus());
    rig.command(false);
    assert_eq!((rig.counted(), rig.given.len()), (rig.carried(), 10));

    // Their answers are not taken for those of later requests.
    rig.given.clear();
    rig.command(true);
    rig.agents.borrow_mut().habits = Habits { answer: 1.0, ..UNANSWERED };
    (0..60).for_each(|_| rig.pulse_bus());
    rig.command(false);
    assert!(assert_unspoiled(&rig.counted(), &rig.carried()[10..]) > 20);
}

#[test]
fn the_reset_command_forgets_what_is_in_flight() {
    let mut rig = Rig::enabled(build(Tap::Axi, Metrics::Latency, false), 0);
    rig.run(UNANSWERED, 20);
    rig.reset_monitor();
    rig.command(true);
    rig.run(BUSY, 100);
    rig.finish();
    assert_eq!(rig.counted(), rig.carried()[16..]);
}

#[test]
fn a_bus_that_overruns_the_crossing_loses_transfers_but_falsifies_none() {
    let mut rig = Rig::new(build(Tap::Axi, Metrics::Latency, true), Some(PCI_PERIOD / 3), 5);
    rig.command(true);
    rig.run(Habits { depth: 40, ..BUSY }, 200);
    rig.finish();
    let (counted, mut carried) = (rig.counted(), rig.carried());
    assert!(rig.dropped > 0);
    assert_eq!(counted.len() + rig.dropped as usize, carried.len());
    carried.retain(|transfer| counted.iter().any(|it| it.word == transfer.word));
    assert!(assert_unspoiled(&counted, &carried) > 20);
}

#[test]
fn a_transfer_too_wide_for_the_profile_is_lost_and_spoils_no_latency() {
    for tap in [Tap::Axi, Tap::WishbonePipelined] {
        let mut build = build(tap, Metrics::Latency, false);
        build.bus.id_bits = 6;
        let mut rig = Rig::enabled(build, 1);
        rig.run(Habits { sources: 64, ..BUSY }, 200);
        rig.finish();
        let (fitting, others): (Vec<_>, _) = rig.carried().iter().partition(|it| it.source < 32);
        assert_eq!((rig.counted(), rig.dropped as usize), (fitting, others.len()));
    }
}

#[test]
fn noise_on_the_pins_hangs_no_tap_and_a_reset_puts_it_right() {
    for (seed, tap) in (0..).zip(taps()) {
        let mut rig = Rig::enabled(build(tap, Metrics::Latency, false), seed);
        let bus = rig.bench.ports().iter().filter(|port| port.name.starts_with("mon_"));
        let pins: Vec<_> = bus.map(|port| rig.bench.pin(&port.name)).collect();
        let mut random = fastrand::Rng::with_seed(seed);
        for _ in 0..300 {
            pins.iter().for_each(|&pin| rig.bench.set(pin, random.u32(..)));
            rig.step();
        }
        rig.quieten();
        rig.command(false);
        assert!(rig.given.len() > 1, "{tap:?}");

        rig.given.clear();
        rig.run(Habits { abandon: 1.0, ..Habits::default() }, 40);
        rig.command(true);
        rig.run(BUSY, 60);
        rig.finish();
        assert_eq!(rig.counted(), rig.carried(), "{tap:?}");
    }
}

#[test]
fn slow_the_lanes_export_what_they_simulate() {
    let builds = [
        build(Tap::Axi, Metrics::Latency, true),
        build(Tap::AxiLite, Metrics::Bytes, false),
        build(Tap::Wishbone, Metrics::Latency, true),
        build(Tap::WishbonePipelined, Metrics::Latency, false),
        build(Tap::Ahb, Metrics::Latency, true),
        build(Tap::Apb, Metrics::Latency, false),
        build(Tap::Avalon, Metrics::Latency, true),
        build(Tap::Avalon, Metrics::Bytes, false),
        build(Tap::TileLink, Metrics::Count, true),
        build(Tap::Obi, Metrics::Latency, false),
    ];
    for build in builds {
        let mut rig = Rig::enabled(build, 7);
        rig.run(UNRULY, 120);
        rig.run(Habits { depth: 40, ..UNANSWERED }, 50);
        rig.run(BUSY, 50);
        rig.command(false);
        assert_faithful(&rig.bench);
    }
}
