//! The model and the gateware give the reference's records.

use fastrand::Rng;
use hsc_hdl::PciIds;
use hsc_host::{Bus, Driver, Event, EventList, EventSink, Settings, Window, replay};
use hsc_regmap::{Build, Profile};
use hsc_sim::bench::Bench;
use hsc_sim::{Model, RtlDevice};

use super::{gateware, tiny};
use crate::dynamic::reference::{Outcome, expected};
use crate::dynamic::script::{Step, pages, random_events, random_settings, read, write};

fn replayed(
    driver: &mut Driver<impl Bus + EventSink>,
    settings: Settings,
    events: &[Event],
) -> Outcome {
    let mut records = Vec::new();
    let totals = replay(driver, settings, &mut EventList::new(events), &mut records).unwrap();
    Outcome { records, totals }
}

fn workload(seed: u64, profile: Profile, count: usize) -> (Settings, Vec<Event>, Outcome) {
    let mut random = Rng::with_seed(seed);
    let mut settings = random_settings(&mut random);
    settings.init = settings.init.with_enable(true);
    if !profile.can_anchor() {
        settings.window = Window::Aligned;
    }
    let events = random_events(&mut random, profile, count);
    let steps = events.iter().copied().map(Step::Event);
    let script: Vec<_> =
        [Step::Init(settings)].into_iter().chain(steps).chain([Step::SwapAll]).collect();
    (settings, events, expected(profile, &script))
}

#[test]
fn both_engines_give_the_reference_s_records_whatever_the_buffers() {
    for &profile in Profile::ALL {
        for (seed, build) in [(1, Build::new(profile)), (2, tiny(profile))] {
            let (settings, events, expected) = workload(seed, profile, 300);
            let mut model = Driver::probe(Model::new(build).unwrap()).unwrap();
            assert_eq!(replayed(&mut model, settings, &events), expected, "{profile} model");
            assert_eq!(
                replayed(&mut gateware(build), settings, &events),
                expected,
                "{profile} rtl"
            );
        }
    }
}

/// A recorded run of a workload, the live entries, the interrupt and an overload.
pub fn exercised(profile: Profile) -> Driver<RtlDevice> {
    let mut bench = Bench::new(hsc_hdl::monitor(tiny(profile), PciIds::default()).unwrap(), "clk");
    bench.record();
    let mut driver = Driver::probe(RtlDevice::on(bench, profile).unwrap()).unwrap();
    let (settings, events, expected) = workload(3, profile, 100);
    assert_eq!(replayed(&mut driver, settings, &events), expected);

    let mut records = Vec::new();
    driver.configure(pages(""), &mut records).unwrap();
    driver.set_ring_interrupt(Some(1)).unwrap();
    driver.feed(&[read(1), write(2)], &mut records).unwrap();
    assert_eq!(driver.live_entries().unwrap().len(), 2);
    driver.bus_mut().set_traffic((0..80).map(|page| Some(read(page))));
    driver.bus_mut().idle(100).unwrap();
    assert!(driver.totals().unwrap().lost > 0);
    driver
}

#[test]
fn the_live_counters_are_what_a_flush_then_writes() {
    for &profile in Profile::ALL {
        let (settings, events, _) = workload(4, profile, 60);
        let mut driver = gateware(Build::new(profile));
        let (mut evicted, mut flushed) = (Vec::new(), Vec::new());
        driver.configure(settings, &mut evicted).unwrap();
        driver.feed(&events, &mut evicted).unwrap();
        let live = driver.live_entries().unwrap();
        driver.drain(&mut evicted).unwrap();
        driver.flush(&mut flushed).unwrap();
        assert!(!live.is_empty());
        assert_eq!(live, flushed);
        assert_eq!(driver.live_entries().unwrap(), []);
    }
}
