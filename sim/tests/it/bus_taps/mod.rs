//! Whole monitors on AXI and Wishbone buses, through AXI4-Lite and Wishbone control ports.

pub mod host;
mod in_flight;
pub mod lanes;
pub mod traffic;
mod words;

use std::collections::BTreeMap;

use hsc_flow::{Language, export};
use hsc_hdl::PciIds;
use hsc_host::{Bus, Driver, Kind, Record, Totals};
use hsc_regmap::{AddressUnit, Build, ControlPort, Profile, Tap};
use hsc_sim::bench::TOP_NAME;
use hsc_sim::{Detail, Oscilloscope};

use self::host::Host;
use self::traffic::Load;
use crate::dynamic::script::pages;
use crate::export_gates::{assert_clean, assert_faithful};

/// The count of each source, byte address of a page, and kind.
type Histogram = BTreeMap<(u64, u64, Kind), u64>;

const TAPS: [Tap; 4] = [Tap::Axi, Tap::AxiLite, Tap::Wishbone, Tap::WishbonePipelined];

fn build(tap: Tap, port: ControlPort) -> Build {
    let mut build = Build::new(Profile::SOC);
    (build.tap, build.port) = (tap, port);
    build
}

/// Gives the totals, the monitor's histogram and the bus's own.
fn measure(host: Host, load: Load) -> (Totals, Histogram, Histogram, Host) {
    let mut driver = Driver::probe(host).unwrap();
    let mut records = Vec::new();
    driver.configure(pages(""), &mut records).unwrap();
    driver.bus_mut().idle(20);
    driver.bus_mut().traffic.borrow_mut().load = load;
    while driver.bus_mut().traffic.borrow().load.clocks > 0 {
        driver.drain(&mut records).unwrap();
    }
    driver.bus_mut().idle(150);
    driver.flush(&mut records).unwrap();
    let mut histogram = Histogram::new();
    for record in records.iter().filter_map(Record::as_dynamic) {
        let key = (record.src.into(), record.base.to_bytes().get(), record.kind);
        *histogram.entry(key).or_default() += u64::from(record.count);
    }
    let totals = driver.totals().unwrap();
    let host = driver.into_bus();
    let tally = host.traffic.borrow().tally.clone();
    (totals, histogram, tally, host)
}

fn counts_exactly(build: Build, seed: u64, check_export: bool) {
    let load = Load { clocks: 200, busy: 0.6, sources: 4, top_bit: false };
    let (totals, histogram, tally, host) = measure(Host::new(build, seed), load);
    assert!(totals.is_exact() && totals.seen > 25, "{build:?}: {totals}");
    assert_eq!(histogram, tally, "{build:?}");
    if check_export {
        assert_faithful(&host.bench);
    }
}

#[test]
fn every_tap_gives_the_bus_s_own_tally_through_either_port_on_either_clock() {
    for (seed, tap) in (0..).zip(TAPS) {
        for port in [ControlPort::AxiLite, ControlPort::Wishbone] {
            for own_clock in [false, true] {
                let mut build = build(tap, port);
                build.bus.own_clock = own_clock;
                counts_exactly(build, seed, false);
            }
        }
    }
}

#[test]
fn slow_every_tap_and_port_exports_what_it_simulates() {
    let mut builds = TAPS.map(|tap| build(tap, ControlPort::AxiLite));
    (builds[0].profile, builds[0].bus.address_bits, builds[0].bus.own_clock) =
        (Profile::WIDE, 64, true);
    (builds[2].port, builds[2].bus.address_unit, builds[2].bus.address_bits) =
        (ControlPort::Wishbone, AddressUnit::Word, 29);
    builds[2].bus.data_bits = 64;
    (builds[3].port, builds[3].profile, builds[3].bus.id_bits) =
        (ControlPort::Wishbone, Profile::CLASSIC, 1);
    builds.into_iter().for_each(|build| counts_exactly(build, 9, true));
}

#[test]
fn slow_the_other_pairings_export_cleanly() {
    let pairings = [
        (Tap::Axi, ControlPort::Pci),
        (Tap::Wishbone, ControlPort::Uart),
        (Tap::BLink, ControlPort::AxiLite),
        (Tap::Events, ControlPort::Wishbone),
    ];
    for (tap, port) in pairings {
        let design = hsc_hdl::monitor(build(tap, port), PciIds::default()).unwrap();
        assert_clean(&export(&*design, TOP_NAME, Language::Verilog).unwrap(), "");
    }
}

#[test]
fn two_events_in_every_clock_overrun_the_fifo_and_the_rest_is_lost() {
    for own_clock in [false, true] {
        let mut build = build(Tap::Axi, ControlPort::AxiLite);
        (build.fifo_depth, build.bus.own_clock) = (16, own_clock);
        let load = Load { clocks: 300, busy: 1.0, sources: 1, top_bit: false };
        let (totals, histogram, tally, _) = measure(Host::new(build, 1), load);
        assert_eq!((totals.seen, tally.values().sum::<u64>()), (600, 600));
        assert!(totals.lost > 100 && totals.counted > 100, "{totals}");
        assert_eq!(histogram.values().sum::<u64>(), totals.counted);
    }
}

#[test]
fn an_id_or_an_address_too_wide_for_the_profile_is_lost_and_not_aliased() {
    let mut build = build(Tap::Axi, ControlPort::Wishbone);
    (build.bus.id_bits, build.bus.address_bits) = (6, 40);
    let load = Load { clocks: 150, busy: 0.5, sources: 64, top_bit: true };
    let (totals, histogram, mut tally, _) = measure(Host::new(build, 2), load);
    assert_eq!(totals.seen, tally.values().sum::<u64>());
    tally.retain(|&(source, address, _), _| source < 32 && address < 1 << 32);
    assert!(totals.lost > 0 && totals.counted > 0);
    assert_eq!(histogram, tally);
}

#[test]
fn a_tap_has_only_inputs_at_the_widths_asked_for() {
    for tap in TAPS {
        let mut build = build(tap, ControlPort::AxiLite);
        (build.bus.address_bits, build.bus.id_bits) = (23, 3);
        let host = Host::new(build, 0);
        let ports = host.bench.ports().iter().filter(|port| port.name.starts_with("mon_"));
        let mut widths: Vec<_> =
            ports.inspect(|port| assert!(port.is_input)).map(|port| port.width).collect();
        widths.sort_unstable();
        widths.dedup();
        assert_eq!(widths, [1, 3, 23]);
    }
}

#[test]
fn a_write_and_a_read_on_each_control_port() {
    let axi = [
        "awvalid", "awready", "wvalid", "wready", "bvalid", "bready", "arvalid", "arready",
        "rvalid", "rready", "rdata",
    ];
    let wishbone = ["cyc", "stb", "we", "stall", "ack", "dat_r"];
    let ports =
        [(ControlPort::AxiLite, "s_axil", &axi[..]), (ControlPort::Wishbone, "s_wb", &wishbone)];
    let diagrams = ports.map(|(port, prefix, signals)| {
        let mut host = Host::new(build(Tap::Axi, port), 0);
        let scope = Oscilloscope::start(&mut host.bench, Detail::default());
        host.write(0x18, &[0x7ff]).unwrap();
        host.read(0x18, &mut [0]).unwrap();
        let names: Vec<_> = signals.iter().map(|signal| format!("{prefix}_{signal}")).collect();
        scope
            .diagram(&mut host.bench, &names.iter().map(String::as_str).collect::<Vec<_>>(), ..)
            .unwrap()
    });
    insta::assert_snapshot!(diagrams.join("\n"));
}
