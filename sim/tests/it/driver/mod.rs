//! The driver on the model, behind links that misbehave.

#[cfg(feature = "gateware")]
mod guard;
mod map;
mod stat;
mod system;
mod system_board;

use std::io;
use std::time::Duration;

use hsc_host::{
    Bus, BusError, Driver, DriverError, Event, InitWord, Record, RecordSink, Settings, SinkError,
    TransactionType, TypeMask, Window, WordAddress,
};
use hsc_regmap::{Build, Profile, reg};
use hsc_sim::Model;

/// The way to a model with a ring and a FIFO of 4.
struct Link {
    model: Model,
    /// The word that arrives for a word written, if any does.
    on_write: Box<dyn FnMut(u32, u32) -> Option<u32>>,
    /// The word that arrives for a word read.
    on_read: fn(u32, u32) -> u32,
    /// The new pages that the watched bus touches during each read.
    traffic: u64,
    pages_touched: u64,
}

impl Link {
    fn new() -> Self {
        let mut build = Build::new(Profile::SOC);
        (build.ring_depth, build.fifo_depth) = (4, 4);
        Self {
            model: Model::new(build).unwrap(),
            on_write: Box::new(|_, word| Some(word)),
            on_read: |_, word| word,
            traffic: 0,
            pages_touched: 0,
        }
    }

    fn touch(&mut self, pages: u64) {
        for _ in 0..pages {
            let address = WordAddress::new(self.pages_touched * 1024);
            self.model.observe(Event::new(0, 0, address, TransactionType::READ));
            self.pages_touched += 1;
        }
    }
}

impl Bus for Link {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        self.touch(self.traffic);
        self.model.read(offset, words)?;
        words.iter_mut().for_each(|word| *word = (self.on_read)(offset, *word));
        Ok(())
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        let arrived = words.iter().map(|&word| (self.on_write)(offset, word));
        arrived.collect::<Option<Vec<_>>>().map_or(Ok(()), |words| self.model.write(offset, &words))
    }
}

fn pages() -> Settings {
    Settings::new(InitWord::new(true, 1023, TypeMask::ALL).unwrap(), Window::Aligned, true)
}

fn start(link: Link) -> Driver<Link> {
    let mut driver = Driver::probe(link).unwrap();
    driver.set_timeout(Duration::ZERO);
    driver.reset().unwrap();
    driver.configure(pages(), &mut Vec::new()).unwrap();
    driver
}

fn page_numbers(records: &[Record]) -> Vec<u64> {
    let records = records.iter().filter_map(Record::as_dynamic);
    let mut numbers: Vec<u64> = records.map(|record| record.base.get() / 1024).collect();
    numbers.sort_unstable();
    numbers
}

#[test]
fn a_device_is_identified_before_anything_is_written() {
    let probe = |on_read| {
        let on_write = Box::new(|offset, _| panic!("wrote to {offset:#x}"));
        Driver::probe(Link { on_read, on_write, ..Link::new() })
            .map(|driver| *driver.capabilities())
    };
    let found = probe(|_, word| word).unwrap();
    assert_eq!((found.profile, found.ring_depth, found.can_anchor), (Profile::SOC, 4, false));
    assert!(matches!(probe(|_, _| u32::MAX), Err(DriverError::Absent { .. })));
    assert!(matches!(probe(|_, _| 7), Err(DriverError::Identity(7))));
    let newer = probe(|offset, word| if offset == reg::version::OFFSET { 2 } else { word });
    assert!(matches!(newer, Err(DriverError::Version(2))));
    let huge = probe(|offset, word| if offset == reg::geometry::OFFSET { word | 31 } else { word });
    assert!(matches!(huge, Err(DriverError::Unsupported { .. })));
}

#[test]
fn a_source_that_does_not_wait_loses_events_and_the_totals_say_so() {
    let (mut driver, mut records) = (start(Link::new()), Vec::new());
    driver.bus_mut().touch(100);
    driver.flush(&mut records).unwrap();
    let totals = driver.totals().unwrap();
    assert_eq!((totals.counted + totals.lost, totals.counted), (100, records.len() as u64));
    assert!(totals.lost > 0 && !totals.is_exact());
}

#[test]
fn flush_and_disable_succeed_under_sustained_traffic() {
    let (mut driver, mut records) = (start(Link { traffic: 9, ..Link::new() }), Vec::new());
    driver.flush(&mut records).unwrap();
    assert!(matches!(driver.live_entries(), Err(DriverError::Busy)));
    driver.disable(&mut records).unwrap();
    driver.flush(&mut records).unwrap();
    let totals = driver.totals().unwrap();
    assert_eq!(totals.counted, records.len() as u64);
    assert_eq!(driver.totals().unwrap(), totals);
}

#[test]
fn writes_that_are_dropped_or_lose_a_byte_are_repeated() {
    let mut attempt = 0;
    let on_write = Box::new(move |_, word: u32| {
        attempt += 1;
        [Some(word), None, Some(word << 8 | 1)][attempt % 3]
    });
    let (mut driver, mut records) = (start(Link { on_write, ..Link::new() }), Vec::new());
    driver.bus_mut().touch(20);
    driver.flush(&mut records).unwrap();
    assert_eq!(page_numbers(&records), Vec::from_iter(0..20));
    assert_eq!(driver.totals().unwrap().counted, 20);
}

#[test]
fn records_come_once_even_if_freeing_them_failed() {
    let (mut driver, mut records) = (start(Link::new()), Vec::new());
    driver.bus_mut().touch(20);
    driver.bus_mut().on_write = Box::new(|_, _| None);
    assert!(matches!(driver.drain(&mut records), Err(DriverError::WriteIgnored { .. })));
    driver.bus_mut().on_write = Box::new(|_, word| Some(word));
    driver.flush(&mut records).unwrap();
    assert_eq!(page_numbers(&records), Vec::from_iter(0..20));
}

#[test]
fn records_that_a_sink_refuses_stay_in_the_ring_for_the_next_driver() {
    struct FullDisk;
    impl RecordSink for FullDisk {
        fn accept(&mut self, _: &[Record]) -> Result<(), SinkError> {
            Err(SinkError::new(io::Error::from(io::ErrorKind::StorageFull)))
        }
    }
    let (mut driver, mut records) = (start(Link::new()), Vec::new());
    driver.bus_mut().touch(18);
    driver.drain(&mut records).unwrap();
    assert!(matches!(driver.flush(&mut FullDisk), Err(DriverError::Sink(_))));
    Driver::probe(driver.into_bus()).unwrap().flush(&mut records).unwrap();
    assert_eq!(page_numbers(&records), Vec::from_iter(0..18));
}

#[test]
fn a_command_that_never_finishes_times_out_although_records_keep_coming() {
    let mut driver = start(Link { traffic: 9, ..Link::new() });
    driver.bus_mut().on_read = |offset, word| match offset {
        reg::status::OFFSET => word | reg::status::COMMAND_PENDING.mask(),
        _ => word,
    };
    assert!(matches!(driver.flush(&mut Vec::new()), Err(DriverError::Timeout { .. })));
}

#[test]
fn readings_that_cannot_be_true_are_errors() {
    let mut driver = start(Link::new());
    driver.bus_mut().touch(18);
    driver.bus_mut().on_read = |offset, word| word + u32::from(offset == reg::lost::OFFSET);
    assert!(matches!(driver.totals(), Err(DriverError::Law(_))));
    driver.bus_mut().on_read = |offset, word| if offset < reg::ring::OFFSET { word } else { !0 };
    assert!(matches!(driver.drain(&mut Vec::new()), Err(DriverError::Record { .. })));
    driver.bus_mut().on_read = |_, word| word + reg::ring_write::POINTER.put(3);
    assert!(matches!(driver.drain(&mut Vec::new()), Err(DriverError::Implausible { .. })));
}

#[test]
fn new_settings_come_after_the_live_entries_have_been_delivered() {
    let (mut driver, mut records) = (start(Link::new()), Vec::new());
    driver.bus_mut().touch(9);
    let live = driver.live_entries().unwrap();
    let unsplit = Settings::new(pages().init, Window::Aligned, false);
    driver.configure(unsplit, &mut records).unwrap();
    assert_eq!((records.len(), &records), (9, &live));
    assert_eq!(driver.settings().unwrap(), unsplit);
    let anchored = driver.configure(Settings::default(), &mut records);
    assert!(matches!(anchored, Err(DriverError::CannotAnchor("soc"))));
}

#[test]
fn the_interrupt_stands_while_the_ring_is_filled_beyond_its_threshold() {
    let mut driver = start(Link::new());
    driver.set_ring_interrupt(Some(2)).unwrap();
    driver.bus_mut().touch(16 + 2);
    assert!(!driver.bus_mut().model.interrupt());
    driver.bus_mut().touch(1);
    assert!(driver.bus_mut().model.interrupt());
    driver.set_ring_interrupt(None).unwrap();
    assert!(!driver.bus_mut().model.interrupt() && driver.interrupts().unwrap().ring);
    assert_eq!(driver.drain(&mut Vec::new()).unwrap(), 3);
    assert!(!driver.interrupts().unwrap().ring);
}
