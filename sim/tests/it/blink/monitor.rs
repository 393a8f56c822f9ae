//! Whole monitors with a B-Link tap, through the driver.

use hsc_hdl::PciIds;
use hsc_host::{Bus, Driver, Event, EventList, EventSink, TransactionType, replay};
use hsc_regmap::{Build, Profile, Tap};
use hsc_sim::bench::Bench;
use hsc_sim::{Model, RtlDevice, workload};

use super::properties::traffic;
use crate::dynamic::script::{pages, read};

fn build(profile: Profile, depth: u32) -> Build {
    let mut build = Build::new(profile);
    (build.tap, build.ring_depth, build.fifo_depth) = (Tap::BLink, depth, depth);
    build
}

#[test]
fn a_replay_loses_nothing_and_gives_the_model_s_records() {
    let events = workload::with_responses(&workload::heat(1).events[..300]);
    let cases = [
        (Profile::CLASSIC, 4, ""),
        (Profile::SOC, 16, "incoming"),
        (Profile::WIDE, 256, "response"),
    ];
    for (profile, depth, types) in cases {
        let build = build(profile, depth);
        let (mut found, mut expected) = (Vec::new(), Vec::new());
        let mut gateware = Driver::probe(RtlDevice::new(build, None).unwrap()).unwrap();
        let mut model = Driver::probe(Model::new(build).unwrap()).unwrap();
        let totals = replay(&mut gateware, pages(types), &mut EventList::new(&events), &mut found);
        let twin = replay(&mut model, pages(types), &mut EventList::new(&events), &mut expected);
        assert!(!expected.is_empty());
        assert_eq!((totals.unwrap(), found), (twin.unwrap(), expected), "{profile}");
    }
}

#[test]
fn under_overload_every_packet_is_counted_filtered_or_lost() {
    exercised(Profile::CLASSIC);
}

/// A recorded overload.
pub fn exercised(profile: Profile) -> Driver<RtlDevice> {
    let design = hsc_hdl::monitor(build(profile, 4), PciIds::default()).unwrap();
    let mut bench = Bench::new(design, "clk");
    bench.record();
    let mut driver = Driver::probe(RtlDevice::on(bench, profile).unwrap()).unwrap();
    let mut records = Vec::new();
    driver.configure(pages("read"), &mut records).unwrap();
    let (beats, outcomes) = traffic(1, 300, 1);
    let clocks = beats.len() as u64;
    driver.bus_mut().wire().unwrap().show(beats);
    driver.bus_mut().idle(clocks).unwrap();
    driver.flush(&mut records).unwrap();

    let totals = driver.totals().unwrap();
    assert_eq!(totals.seen, outcomes.len() as u64);
    assert_eq!(totals.seen, totals.counted + totals.filtered + totals.lost);
    assert!(totals.counted > 0 && totals.filtered > 0 && totals.lost > 0, "{totals}");
    driver
}

#[test]
fn the_local_node_decides_what_is_outgoing_and_outlasts_the_reset_command() {
    let mut device = RtlDevice::new(build(Profile::SOC, 16), None).unwrap();
    device.write(0xc00, &[0xffff_ff07]).unwrap();
    device.idle(10).unwrap();
    let mut driver = Driver::probe(device).unwrap();
    let events = [7, 0, 7].map(|src| Event { src, ..read(0) });
    let totals =
        replay(&mut driver, pages("outgoing"), &mut EventList::new(&events), &mut Vec::new());
    assert_eq!(totals.map(|totals| (totals.counted, totals.filtered)).unwrap(), (2, 1));
    let mut words = [0; 3];
    driver.bus_mut().read(0xc00, &mut words).unwrap();
    assert_eq!(words, [7, 1, 0]);
}

#[test]
fn an_event_that_no_packet_stands_for_is_refused() {
    let mut device = RtlDevice::new(build(Profile::WIDE, 16), None).unwrap();
    let mut refusal = |event| device.offer(&[event]).unwrap_err().to_string();
    assert!(refusal(Event { transaction: TransactionType::FETCH, ..read(0) }).contains("fetch"));
    assert!(refusal(read(1 << 36)).contains("48 bits"));
    let transaction = "read+response".parse().unwrap();
    assert!(refusal(Event { transaction, ..read(0) }).contains("no open request"));
}
