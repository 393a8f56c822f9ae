//! The real `hsc record` on the exported Verilog, whose bus carries an event in every clock.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::os::fd::AsRawFd;
use std::thread;
use std::time::Duration;

use fastrand::Rng;
use hsc_hdl::PciIds;
use hsc_host::transport::ByteLink;
use hsc_host::{ByteAddress, Event, TransactionType};
use hsc_regmap::{Build, ControlPort, Monitors, Profile};
use hsc_sim::uart::SerialLine;
use hsc_sim::verilator::Verilator;
use hsc_sim::{Bench, EventPins};
use serial2::SerialPort;

use crate::record::Running;
use crate::shell::Shell;

const EVENTS: usize = 400_000;
const CLOCKS_A_BIT: u32 = 8;
const HOT_PAGE: u64 = 0x4000_0000;

/// A quarter on one page, and the rest all over 256 MiB.
fn traffic() -> Vec<Event> {
    let mut random = Rng::with_seed(14);
    let event = |_| {
        let kind = if random.u8(..3) == 0 { TransactionType::WRITE } else { TransactionType::READ };
        let (src, address) = match random.u8(..4) {
            0 => (1, HOT_PAGE + random.u64(..4096)),
            _ => (random.u16(..4), random.u64(..1 << 28)),
        };
        Event::new(src, 0, ByteAddress::new(address).to_word(), kind)
    };
    (0..EVENTS).map(event).collect()
}

/// The monitor, whose time passes only while the line is in use, so a slow host changes nothing.
struct Board<'a> {
    line: SerialLine,
    pins: EventPins,
    events: std::slice::Iter<'a, Event>,
}

impl<'a> Board<'a> {
    fn new(events: &'a [Event]) -> Self {
        let mut build = Build::new(Profile::SOC);
        (build.monitors, build.map_entries, build.ring_depth) = (Monitors::Map, 256, 32);
        (build.port, build.baud) = (ControlPort::Uart, build.clock_hz / CLOCKS_A_BIT);
        let design = hsc_hdl::monitor(build, PciIds::default()).unwrap();
        let verilator = Verilator::default().with_cache(env!("CARGO_TARGET_TMPDIR"));
        let mut bench = Bench::verilated(&*design, "clk", &verilator.with_optimisation(1)).unwrap();
        bench.set(bench.pin("uart_rx"), true);
        for level in [true, true, false] {
            bench.set(bench.pin("rst"), level);
            bench.tick();
        }
        let pins = EventPins::find(&bench);
        let line = SerialLine::new(bench, ["uart_rx", "uart_tx"], build.clock_hz, build.baud);
        Self { line, pins, events: events.iter() }
    }

    /// Lets a frame's time pass, with a byte or an idle line.
    fn frame(&mut self, byte: Option<u8>, bus_runs: bool) {
        let levels = byte.map_or(u32::MAX, |byte| (u32::from(byte) | 0x100) << 1);
        for clock in 0..10 * CLOCKS_A_BIT {
            let event = bus_runs.then(|| self.events.next().copied()).flatten();
            self.pins.drive(self.line.bench(), event);
            self.line.hold(levels >> (clock / CLOCKS_A_BIT) & 1 == 1, 1);
        }
    }

    /// Passes on a request, if one comes soon, and then the whole of its reply.
    fn serve(&mut self, port: &SerialPort, bus_runs: bool) {
        let mut bytes = [0; 1024];
        let Ok(received) = port.read(&mut bytes) else { return };
        bytes[..received].iter().for_each(|&byte| self.frame(Some(byte), bus_runs));
        loop {
            (0..4).for_each(|_| self.frame(None, bus_runs));
            match self.line.read(&mut bytes, Duration::ZERO).unwrap() {
                0 => return,
                sent => port.write_all(&bytes[..sent]).unwrap(),
            }
        }
    }
}

#[test]
fn a_recording_behind_the_uart_loses_none_of_an_event_in_every_clock() {
    let (shell, events) = (Shell::new(), traffic());
    let mut board = Board::new(&events);
    let (mut port, client) = SerialPort::pair().unwrap();
    port.set_read_timeout(Duration::from_millis(20)).unwrap();
    let path = fs::read_link(format!("/proc/self/fd/{}", client.as_raw_fd())).unwrap();

    let mut recorder =
        Running::start(&shell, &format!("record --device serial:{} -o c.hsc", path.display()));
    let mut messages = BufReader::new(recorder.0.stderr.take().unwrap()).lines();
    // Its first message follows the enable.
    let first = thread::spawn(move || (messages.next(), messages));
    let mut was_stopped = false;
    while recorder.0.try_wait().unwrap().is_none() {
        board.serve(&port, first.is_finished());
        if board.events.len() == 0 && !std::mem::replace(&mut was_stopped, true) {
            recorder.signal(&shell, "INT");
        }
    }
    let (first, rest) = first.join().unwrap();
    let messages: Vec<_> = first.into_iter().chain(rest).map(Result::unwrap).collect();
    assert!(recorder.0.wait().unwrap().success(), "{messages:?}");

    let report = shell.json("report c.hsc");
    let total = |key: &str| report["totals"][key].as_u64().unwrap() as usize;
    assert_eq!(["seen", "counted", "lost"].map(total), [EVENTS, EVENTS, 0]);
    assert!(total("resolved") < EVENTS / 2 && report["exact"] == false, "the link cannot keep up");

    let count =
        |src, kind| events.iter().filter(|it| (it.src, it.transaction) == (src, kind)).count();
    let sources = report["sources"].as_array().unwrap();
    assert_eq!(sources.len(), 4);
    for source in sources {
        let src = source["src"].as_u64().unwrap() as u16;
        let truth = [TransactionType::READ, TransactionType::WRITE].map(|kind| count(src, kind));
        assert_eq!([&source["reads"], &source["writes"]], truth, "source {src}");
    }

    let mut truth = HashMap::<_, u64>::new();
    for event in &events {
        let page = format!("{:#x}", event.address.to_bytes().get() & !0xfff);
        *truth.entry((u64::from(event.src), page)).or_default() += 1;
    }
    let ranges = report["ranges"].as_array().unwrap();
    for range in ranges {
        let truth =
            truth[&(range["src"].as_u64().unwrap(), range["address"].as_str().unwrap().into())];
        let [least, most] = ["count", "at_most"].map(|key| range[key].as_u64().unwrap());
        assert!((least..=most).contains(&truth), "{range} had {truth}");
    }
    assert_eq!(ranges[0]["address"], format!("{HOT_PAGE:#x}"));
    assert!(ranges[0]["count"].as_u64().unwrap() > EVENTS as u64 / 4 * 95 / 100, "{}", ranges[0]);
}
