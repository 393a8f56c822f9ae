//! The driver's calls for FRL_stat, on the model and on RustHDL.

use hsc_host::{
    ByteAddress, CounterControl, EventEntry, EventList, Overflows, PageEntry, Reason, StatIndex,
    StaticRecord, StaticTables, Timer, Trigger, replay_static,
};
use hsc_regmap::Monitors;
use hsc_sim::{Device, Engine};

use super::*;

fn engines() -> impl Iterator<Item = Engine> {
    [Engine::Model, Engine::Rtl]
        .into_iter()
        .filter(|&engine| engine == Engine::Model || cfg!(feature = "gateware"))
}

fn build(profile: Profile, monitors: Monitors) -> Build {
    let mut build = Build::new(profile);
    (build.monitors, build.ring_depth, build.fifo_depth) = (monitors, 4, 4);
    build
}

fn device(engine: Engine, profile: Profile, monitors: Monitors) -> Driver<Box<dyn Device>> {
    Driver::probe(engine.start(build(profile, monitors)).unwrap()).unwrap()
}

fn link() -> Link {
    Link { model: Model::new(build(Profile::SOC, Monitors::Both)).unwrap(), ..Link::new() }
}

fn index(number: u64) -> StatIndex {
    StatIndex::new(number).unwrap()
}

fn write(address: u64) -> Event {
    Event::new(0, 0, ByteAddress::new(address).to_word(), TransactionType::WRITE)
}

/// Every counter counts the whole page.
fn one_page(address: u64) -> StaticTables {
    let mut tables = StaticTables::default();
    tables.pages[3] = Some(PageEntry::new(0, ByteAddress::new(address)));
    tables.events[5] = Some(EventEntry::new(index(3), 0..=1023, TypeMask::ALL).unwrap());
    let count = Some(Trigger::Event(index(5)));
    tables.counters.fill(CounterControl { count, ..CounterControl::default() });
    tables
}

fn run<B: Bus>(driver: &mut Driver<B>, tables: &StaticTables) {
    driver.load_static(tables, &mut Vec::new()).unwrap();
    driver.configure(pages(), &mut Vec::new()).unwrap();
}

#[test]
fn classic_without_frl_dyn_has_30_address_bits_and_counts_what_matches() {
    for engine in engines() {
        let mut driver = device(engine, Profile::CLASSIC, Monitors::Static);
        let Profile { address_bits, entries, .. } = driver.capabilities().profile;
        assert_eq!((address_bits, entries), (30, 0));
        let events = [0xffff_f000, 0x3fff_f000, 0xffff_fffc].map(write);
        let (tables, mut trace) = (one_page(0xffff_f000), EventList::new(&events));
        let totals = replay_static(&mut driver, pages(), &tables, &mut trace, &mut Vec::new());
        assert_eq!(totals.unwrap().to_string(), "seen 3 = counted 2 + filtered 1 + lost 0");
        assert_eq!(driver.static_totals(), [2; 16]);
        assert_eq!(driver.live_entries().unwrap(), []);
    }
}

#[test]
fn one_counter_is_switched_read_and_swapped_while_the_others_go_on() {
    for engine in engines() {
        let (mut driver, mut records) = (device(engine, Profile::SOC, Monitors::Both), Vec::new());
        let mut tables = one_page(0);
        tables.counters[2].enable = Some(Trigger::Global(index(9)));
        run(&mut driver, &tables);
        driver.feed(&[write(0); 2], &mut records).unwrap();
        assert!(!driver.live_counters().unwrap()[2].on);
        driver.raise_global(index(9), &mut records).unwrap();
        driver.feed(&[write(0); 3], &mut records).unwrap();
        assert_eq!(driver.swap_counter(index(2), &mut records).unwrap(), 3);
        assert_eq!(driver.swap_counter(index(2), &mut records).unwrap(), 3);
        let swapped = StaticRecord { counter: index(2), count: 3, reason: Reason::Flushed };
        assert_eq!(records, [Record::Static(swapped)]);
        let live = driver.live_counters().unwrap().map(|live| (live.count, live.on));
        assert_eq!(live[1..3], [(5, true), (0, true)]);
    }
}

#[test]
fn every_engine_reads_back_the_same_after_any_writes_to_the_tables() {
    for &profile in Profile::ALL {
        let seen = engines().map(|engine| {
            let mut bus = device(engine, profile, Monitors::Static).into_bus();
            let mut random = fastrand::Rng::with_seed(7);
            for _ in 0..300 {
                bus.write(0x800 + 4 * random.u32(..0x84), &[random.u32(..)]).unwrap();
            }
            let mut words = [0; 0x88];
            bus.read(0x800, &mut words).unwrap();
            words
        });
        let seen: Vec<_> = seen.collect();
        assert!(seen[0].iter().filter(|&&word| word != 0).count() > 30);
        for (other, index) in seen.iter().flat_map(|words| words.iter().zip(0..)) {
            assert_eq!(*other, seen[0][index], "{profile} at {:#x}", 0x800 + 4 * index);
        }
    }
}

#[test]
fn sixteen_overflows_of_one_event_pass_a_ring_of_four_lowest_first() {
    let mut driver = Driver::probe(link().model).unwrap();
    let mut records = Vec::new();
    run(&mut driver, &one_page(0));
    driver.set_overflow_interrupt(true).unwrap();
    driver.feed(&[write(0); 65534], &mut records).unwrap();
    assert_eq!(driver.take_overflows(&mut records).unwrap(), None);
    driver.feed(&[write(0); 3], &mut records).unwrap();
    assert!(driver.bus_mut().interrupt() && driver.interrupts().unwrap().overflow);

    let mut served = Vec::new();
    while let Some(Overflows { number, last, .. }) = driver.take_overflows(&mut records).unwrap() {
        served.push((number, last.get()));
    }
    assert_eq!(served.iter().map(|(number, _)| number).sum::<u16>(), 16);
    assert_eq!(served.last().unwrap().1, 15);
    assert!(!driver.bus_mut().interrupt());
    let order = records.iter().filter_map(Record::as_static).map(|record| record.counter);
    assert!(order.eq(StatIndex::all()));
    driver.flush(&mut records).unwrap();
    assert_eq!(driver.static_totals(), [65537; 16]);
}

#[test]
fn an_entry_of_all_ones_loads_and_the_next_load_leaves_nothing_of_it() {
    for engine in engines() {
        let mut driver = device(engine, Profile::WIDE, Monitors::Both);
        let mut tables = one_page(u64::MAX);
        let types = TypeMask::from_bits(0x7f).unwrap();
        tables.events[0] = Some(EventEntry::new(index(15), 1023..=1023, types).unwrap());
        tables.timer = Some(Timer::new(u32::MAX, index(1)).unwrap());
        let mut words = [0; 0x82];
        for (tables, entry) in [(tables, u32::MAX), (StaticTables::default(), 0)] {
            run(&mut driver, &tables);
            driver.bus_mut().read(0x800, &mut words).unwrap();
            assert_eq!((words[0x20], words[0x80]), (entry, entry));
        }
        assert_eq!(words[..0x70], [0; 0x70]);
    }
}

#[test]
fn a_dropped_write_of_an_unchanged_enable_register_still_turns_its_counter_off() {
    let mut driver = start(link());
    let mut tables = one_page(0);
    tables.counters[0].enable = Some(Trigger::Global(index(1)));
    run(&mut driver, &tables);
    driver.raise_global(index(1), &mut Vec::new()).unwrap();
    let mut written = std::collections::HashSet::new();
    driver.bus_mut().on_write =
        Box::new(move |offset, word| (!written.insert(offset)).then_some(word));
    run(&mut driver, &tables);
    assert!(!driver.live_counters().unwrap()[0].on);
}

#[test]
fn a_load_that_cannot_work_says_why() {
    let load = |link, address| start(link).load_static(&one_page(address), &mut Vec::new());
    assert!(matches!(load(Link::new(), 0), Err(DriverError::NoStatic)));
    assert!(matches!(load(link(), 1 << 32), Err(DriverError::Table(_))));
    let deaf =
        Link { on_write: Box::new(|offset, word| (offset != 0x894).then_some(word)), ..link() };
    assert!(matches!(load(deaf, 0), Err(DriverError::WriteIgnored { register: "stat_event", .. })));
}

#[test]
fn the_models_timer_counts_events_and_is_set_only_while_disabled() {
    assert!(Timer::new(1, index(4)).is_err());
    let timer = Timer::new(3, index(4)).ok();
    let (mut driver, mut records) = (Driver::probe(link().model).unwrap(), Vec::new());
    let mut tables = StaticTables::default();
    tables.counters[0].count = Some(Trigger::Global(index(4)));
    run(&mut driver, &tables);
    assert!(matches!(driver.set_timer(timer), Err(DriverError::Enabled)));
    driver.disable(&mut records).unwrap();
    driver.set_timer(timer).unwrap();
    driver.configure(pages(), &mut records).unwrap();
    driver.feed(&[write(0); 11], &mut records).unwrap();
    assert_eq!(driver.swap_counter(index(0), &mut records).unwrap(), 3);
    assert!(!driver.timer_overrun().unwrap());

    let mut late = start(link());
    late.bus_mut().on_read = |offset, word| if offset == 0xa08 { 0x100 } else { word };
    assert!(late.timer_overrun().unwrap());
}
