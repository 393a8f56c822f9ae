//! Exported and foreign Verilog in Verilator. The monitors on PCI are all one compiled build.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, thread};

use fastrand::Rng;
use hsc_hdl::Port;
use hsc_host::{
    Bus, ByteAddress, CounterControl, Driver, Event, EventEntry, EventList, EventSink, PageEntry,
    Reason, Record, StatIndex, StaticTables, Timer, Totals, Trigger, TypeMask, Window, WordAddress,
    replay_static,
};
use hsc_regmap::{Build, Monitors, Profile, reg};
use hsc_sim::bench::Bench;
use hsc_sim::verilator::Verilator;
use hsc_sim::{Engine, Model, RtlDevice, VerilatorError};

use crate::dynamic::script::{pages, read, write};

const CACHE: &str = env!("CARGO_TARGET_TMPDIR");

/// Both monitors, and a ring that is soon full.
fn classic() -> Build {
    let mut build = Build::new(Profile::CLASSIC);
    (build.monitors, build.ring_depth, build.fifo_depth) = (Monitors::Both, 4, 4);
    build
}

fn verilated() -> Driver<RtlDevice> {
    let device = RtlDevice::verilated(classic(), &Verilator::default().with_cache(CACHE));
    Driver::probe(device.unwrap_or_else(|error| panic!("{error}"))).unwrap()
}

fn index(number: u64) -> StatIndex {
    StatIndex::new(number).unwrap()
}

/// Every counter counts `trigger`. Event 5 is any access to page 0 of node 2.
fn counting(trigger: Trigger) -> StaticTables {
    let mut tables = StaticTables::default();
    tables.pages[3] = Some(PageEntry::new(2, ByteAddress::new(0)));
    tables.events[5] = Some(EventEntry::new(index(3), 0..=1023, TypeMask::ALL).unwrap());
    tables.counters.fill(CounterControl { count: Some(trigger), ..CounterControl::default() });
    tables
}

fn started(tables: &StaticTables) -> Driver<RtlDevice> {
    let mut driver = verilated();
    driver.load_static(tables, &mut Vec::new()).unwrap();
    driver.configure(pages(""), &mut Vec::new()).unwrap();
    driver
}

/// FRL_dyn's records and FRL_stat's apart, since the engines may interleave them differently.
fn replayed(
    mut driver: Driver<impl Bus + EventSink>,
    events: &[Event],
) -> (Vec<Record>, Vec<Record>, Totals) {
    let (mut settings, mut records) = (pages(""), Vec::new());
    settings.window = Window::Anchored;
    let (tables, mut trace) = (counting(Trigger::Event(index(5))), EventList::new(events));
    let totals = replay_static(&mut driver, settings, &tables, &mut trace, &mut records).unwrap();
    let (dynamic, fixed) = records.into_iter().partition(|record| record.as_dynamic().is_some());
    (dynamic, fixed, totals)
}

#[test]
fn classic_gives_the_models_records_for_a_million_events_in_anchored_windows() {
    let mut random = Rng::with_seed(1);
    let event = |_| match random.u8(..10) {
        0 => Event { address: WordAddress::new(random.u64(..40 * 1024)), ..write(0) },
        _ => read(0),
    };
    let events: Vec<_> = (0..1_000_000).map(event).collect();
    let expected = replayed(Driver::probe(Model::new(classic()).unwrap()).unwrap(), &events);
    let (dynamic, fixed, totals) = replayed(verilated(), &events);
    assert_eq!(totals, expected.2);
    assert!(dynamic == expected.0, "FRL_dyn's records differ from the model's");
    assert!(fixed == expected.1, "FRL_stat's records differ from the model's");

    assert_eq!(totals.to_string(), "seen 1000000 = counted 1000000 + filtered 0 + lost 0");
    let dynamic = || dynamic.iter().filter_map(Record::as_dynamic);
    assert_eq!(dynamic().filter(|record| record.reason == Reason::Overflow).count(), 13);
    assert!(dynamic().filter(|record| record.reason == Reason::Evicted).count() > 10_000);
    let fixed = fixed.iter().filter_map(Record::as_static);
    assert_eq!(fixed.filter(|record| record.reason == Reason::Overflow).count(), 13 * 16);
}

#[test]
fn sixteen_overflows_raise_inta_and_pass_a_full_ring_lowest_first() {
    let (mut driver, mut records) = (started(&counting(Trigger::Event(index(5)))), Vec::new());
    driver.set_overflow_interrupt(true).unwrap();
    driver.feed(&vec![read(0); 65534], &mut records).unwrap();
    driver.bus_mut().idle(100).unwrap();
    assert!(!driver.bus_mut().interrupt());
    driver.feed(&[read(0)], &mut records).unwrap();
    driver.bus_mut().idle(100).unwrap();
    assert!(driver.bus_mut().interrupt() && driver.status().unwrap().ring_full);

    let mut served = 0;
    while let Some(overflows) = driver.take_overflows(&mut records).unwrap() {
        served += overflows.number;
        driver.bus_mut().idle(100).unwrap();
    }
    assert_eq!((served, driver.bus_mut().interrupt()), (16, false));
    let order = records.iter().filter_map(Record::as_static).map(|record| record.counter);
    assert!(order.eq(StatIndex::all()));
    assert_eq!(driver.static_totals(), [65535; 16]);
}

#[test]
fn a_timer_behind_a_full_ring_keeps_65535_ticks_and_then_reports_its_overrun() {
    let mut tables = counting(Trigger::Global(index(4)));
    tables.timer = Some(Timer::new(2, index(4)).unwrap());
    // One round of overflows waits at the ring and 20 queue up. The backlog is a 22nd.
    let most_kept = 22 * 65535;
    for (ticks, lost) in [(most_kept - 1000, 0), (most_kept + 1000, 1000)] {
        let mut driver = started(&tables);
        let start = driver.bus_mut().clocks();
        driver.bus_mut().idle(2 * ticks).unwrap();
        assert!(driver.status().unwrap().ring_full);
        assert_eq!(driver.timer_overrun().unwrap(), lost > 0, "after {ticks} ticks");

        // The timer catches up by a tick in two clocks.
        while driver.bus_mut().clocks() < start + 2 * ticks + 140_000 {
            driver.drain(&mut Vec::new()).unwrap();
        }
        let due = (driver.bus_mut().clocks() - start) / 2;
        driver.disable(&mut Vec::new()).unwrap();
        driver.flush(&mut Vec::new()).unwrap();
        let counted = driver.static_totals()[0];
        assert_eq!(driver.static_totals(), [counted; 16]);
        // The margin is for the driver's own PCI cycles.
        assert!(counted.abs_diff(due - lost) < 200, "{counted} of {due} ticks");
    }
}

#[test]
fn words_that_the_engine_read_ahead_are_the_ring_s_whatever_was_freed_or_reset() {
    let mut build = Build::new(Profile::SOC);
    build.ring_depth = 16;
    let [expected, found] = [Engine::Model, Engine::Verilator].map(|engine| {
        let mut driver = Driver::probe(engine.start(build).unwrap()).unwrap();
        let (mut random, mut records, mut spans) = (Rng::with_seed(1), Vec::new(), Vec::new());
        let mut page = 0;
        for round in 0..200 {
            if round % 50 == 0 {
                driver.reset().unwrap();
                driver.configure(pages(""), &mut records).unwrap();
            }
            // At most eight evictions, among enough hits that some or all of them are read ahead.
            for _ in 0..random.u8(..=8) {
                page += 1;
                let events = vec![read(page); random.usize(1..12)];
                assert_eq!(driver.bus_mut().offer(&events).unwrap(), events.len());
            }
            while !driver.status().unwrap().idle {}
            // From any word to beyond the ring, once every place in it has been written.
            let mut words = [0; 40];
            let offset = reg::ring::OFFSET + 4 * random.u32(..32);
            driver.bus_mut().read(offset, &mut words).unwrap();
            spans.extend((round % 50 > 20).then_some(words));
            driver.drain(&mut records).unwrap();
        }
        (records, spans)
    });
    assert!(expected.0.len() > 500);
    assert_eq!(found, expected);
}

/// It has a delay, a width warning, a port wider than a lane, and names that C++ cannot have.
const FOREIGN: &str = r"module foreign (input clk, input [99:0] \new , output reg [99:0] \sum[0] );
    wire [1:0] narrow = \new ;
    always @(posedge clk) \sum[0] <= #1 \sum[0] + \new ;
endmodule";

fn foreign(text: &str, verilator: &Verilator) -> Result<Bench, VerilatorError> {
    let ports = vec![Port::input("clk", 1), Port::input("new", 100), Port::output("sum[0]", 100)];
    Bench::from_verilog(text, "foreign", ports, "clk", verilator)
}

fn assert_adds(mut bench: Bench) {
    bench.set(bench.pin("new"), 1_u128 << 99 | 1 << 63 | 1);
    (0..3).for_each(|_| bench.tick());
    assert_eq!(bench.get(bench.pin("sum[0]")), 1 << 99 | 3 << 63 | 3);
}

#[test]
fn racing_builds_share_one_entry_which_is_reused_until_it_is_damaged() {
    static MISSES: AtomicUsize = AtomicUsize::new(0);
    let cache = tempfile::Builder::new().prefix("with space").tempdir_in(CACHE).unwrap();
    let verilator = (Verilator::default().with_cache(cache.path()).with_optimisation(0))
        .on_compile(|| _ = MISSES.fetch_add(1, Ordering::Relaxed));
    let start = || foreign(FOREIGN, &verilator).unwrap_or_else(|error| panic!("{error}"));
    let misses = || MISSES.swap(0, Ordering::Relaxed);
    let files = || fs::read_dir(cache.path().join("verilator")).unwrap().map(|f| f.unwrap().path());

    thread::scope(|scope| (0..3).for_each(|_| drop(scope.spawn(|| assert_adds(start())))));
    assert!(misses() > 0);
    assert_eq!(files().count(), 3, "a library, its checksum and its lock");

    [start(), start()].into_iter().for_each(assert_adds);
    assert_eq!(misses(), 0);

    let library = files().find(|path| path.extension().unwrap() == "so").unwrap();
    let bytes = fs::read(&library).unwrap();
    fs::remove_file(&library).unwrap();
    fs::write(&library, &bytes[..5000]).unwrap();
    assert_adds(start());
    assert_eq!(misses(), 1);
    assert!(fs::read(&library).unwrap().len() > 5000);

    // Other text and other flags are other entries: both reach Verilator, and fail there.
    let error = foreign(&FOREIGN.replace("always", "never"), &verilator).err().unwrap();
    assert!(error.to_string().contains("design.v:3"), "{error}");
    let error = foreign(FOREIGN, &verilator.clone().with_flags(&["--no-such"])).err().unwrap();
    assert!(error.to_string().contains("--no-such"), "{error}");
    assert!(files().all(|path| path.is_file()), "a failed build left its directory");
}
