//! The serial port, the traffic generator and the development board.

mod board;
mod bridge;
mod faults;
mod pointer;
mod slow_bitstream;
mod soft;

use std::collections::BTreeMap;

use hsc_analysis::Report;
use hsc_host::{TransactionType, generated_events};
use hsc_regmap::{Build, Monitors, Profile};
use hsc_sim::bench::Bench;
use hsc_sim::uart::SerialLine;

const BAUD: u32 = 9600;
const PINS: [&str; 2] = ["uart_rx", "uart_tx"];

/// Eight clocks a bit, and buffers that the generator soon fills.
fn small(profile: Profile, monitors: Monitors) -> Build {
    let mut build = Build::new(profile);
    (build.monitors, build.clock_hz, build.baud) = (monitors, 8 * BAUD, BAUD);
    (build.ring_depth, build.fifo_depth) = (8, 4);
    build
}

fn board(build: Build) -> Bench {
    Bench::new(hsc_hdl::dev_board(build).unwrap(), "clk")
}

fn line(bench: Bench, baud: u32) -> SerialLine {
    SerialLine::new(bench, PINS, 8 * BAUD, baud)
}

/// Compares a report with sums made straight from the events.
fn assert_exact(report: &Report, events: usize, monitors: Monitors) {
    let mut pages = BTreeMap::<_, [u64; 2]>::new();
    for event in generated_events().take(events) {
        let page = (event.src, event.dst, event.address.to_bytes().get() & !0xfff);
        pages.entry(page).or_default()[usize::from(event.transaction == TransactionType::WRITE)] +=
            1;
    }
    assert_eq!((report.totals.seen, report.totals.lost), (events as u64, 0));
    if monitors != Monitors::Static {
        let ranges = report.ranges.iter();
        let found = ranges.map(|r| ((r.src, r.dst, r.address.get()), [r.reads, r.writes]));
        assert_eq!(found.collect::<BTreeMap<_, _>>(), pages);
    }
    let sum = |name: &str, first, last, column: usize| {
        let inside = pages.iter().filter(|((.., page), _)| (first..=last).contains(page));
        (name.to_owned(), inside.map(|(_, counts)| counts[column]).sum())
    };
    let counters = vec![
        sum("shared_reads", 0x3000, 0x3000, 0),
        sum("own_reads", 0x10000, 0x13000, 0),
        sum("own_writes", 0x10000, 0x13000, 1),
    ];
    assert_eq!(report.counters, monitors.has_static().then_some(counters));
}
