//! Loads that succeed.

use hsc_host::loader::{Image, Loader, Mode, Port, Slot};
use hsc_host::{ByteAddress, Driver, EventEntry, PageEntry, Record, StatIndex, StaticTables};
use hsc_host::{Trigger, TypeMask};
use hsc_regmap::Monitors;
use hsc_sim::board::{Board, Defect};

use super::{build, image, quick, ram, stock, stocked};
use crate::dynamic::script::{pages, read};

fn sum(records: &[Record]) -> u64 {
    let count = |record: &Record| {
        record.as_dynamic().map(|range| range.count).or(record.as_static().map(|fixed| fixed.count))
    };
    records.iter().filter_map(count).map(u64::from).sum()
}

/// Counter 0 counts all of page 0 of node 2.
fn first_page() -> StaticTables {
    let (mut tables, zero) = (StaticTables::default(), StatIndex::new(0).unwrap());
    tables.pages[0] = Some(PageEntry::new(2, ByteAddress::new(0)));
    tables.events[0] = Some(EventEntry::new(zero, 0..=1023, TypeMask::ALL).unwrap());
    tables.counters[0].count = Some(Trigger::Event(zero));
    tables
}

/// Leaves 100 events in the FIFO, the entries and a ring that is full, and drains none.
fn count_ranges(board: &mut Board) {
    let mut driver = Driver::probe(board).unwrap();
    driver.configure(pages(""), &mut Vec::new()).unwrap();
    let mut early = Vec::new();
    driver.feed(&(0..100).map(|event| read(event % 40)).collect::<Vec<_>>(), &mut early).unwrap();
    let status = driver.status().unwrap();
    assert!(early.is_empty() && status.ring_full && status.fifo_busy, "{status:?}");
}

#[test]
fn dynamic_to_static_and_back_loses_nothing() {
    for &mode in Mode::ALL {
        let mut records = Vec::new();
        let mut loader = stocked(mode, 2000);
        let first = loader.switch(Slot::First, quick(mode), &mut records).unwrap();
        assert_eq!((first.previous, first.monitor.monitors), (None, Monitors::Dynamic));
        count_ranges(loader.bus_mut());

        // A later process has only what is on the board.
        let mut loader = Loader::probe(loader.into_bus()).unwrap();
        let second = loader.switch(Slot::Second, quick(mode), &mut records).unwrap();
        let totals = second.previous.unwrap();
        assert_eq!((totals.seen, totals.counted, sum(&records)), (100, 100, 100), "{mode:?}");
        assert_eq!((&*second.image.name, second.monitor.monitors), ("stat", Monitors::Static));

        records.clear();
        let mut driver = Driver::probe(loader.bus_mut()).unwrap();
        driver.load_static(&first_page(), &mut records).unwrap();
        driver.configure(pages(""), &mut records).unwrap();
        driver.feed(&[read(0), read(1), read(0)].repeat(20), &mut records).unwrap();
        assert!(records.is_empty());
        let third = loader.switch(Slot::First, quick(mode), &mut records).unwrap();
        let totals = third.previous.unwrap();
        assert_eq!((totals.seen, totals.counted, sum(&records)), (60, 40, 40), "{mode:?}");
        assert_eq!(third.monitor.monitors, Monitors::Dynamic);
        assert_eq!(Driver::probe(loader.bus_mut()).unwrap().totals().unwrap().seen, 0);
    }
}

#[test]
fn the_default_timing_satisfies_a_port_with_the_real_waits() {
    for &mode in Mode::ALL {
        let mut board = Board::new(mode, ram()).unwrap();
        board.accept(b"image", build(Monitors::Dynamic)).unwrap();
        let mut loader = Loader::probe(board).unwrap();
        loader.store([Some(Image::new("", b"image")), None]).unwrap();
        loader.load(Slot::First, Port::new(mode)).unwrap();
        assert_eq!(loader.bus_mut().port().configured(), Some(0));
    }
}

#[test]
fn one_slot_is_replaced_while_the_other_stays_and_the_monitor_runs() {
    let mut loader = stocked(Mode::Byte, 50);
    loader.load(Slot::First, quick(Mode::Byte)).unwrap();
    // It fills the RAM to the last byte, across the page boundary.
    let large = image(3, 0x1_0000 - 128 - 52);
    loader.bus_mut().accept(&large, build(Monitors::Both)).unwrap();
    loader.store([None, Some(Image::new(&"é".repeat(40), &large))]).unwrap();
    assert_eq!(loader.entry(Slot::Second).unwrap().unwrap().name, "é".repeat(24));
    assert_eq!(loader.bus_mut().port().pulses(), 1);
    for (slot, image) in [(Slot::Second, 2), (Slot::First, 0)] {
        loader.load(slot, quick(Mode::Byte)).unwrap();
        assert_eq!(loader.bus_mut().port().configured(), Some(image));
    }
}

/// A recorded run of a load that fails and a switch that works.
pub fn exercised(mode: Mode) -> Loader<Board> {
    let mut loader = stock(Board::recorded(mode, ram()).unwrap(), 9);
    loader.bus_mut().port().defect = Some(Defect::DoneStaysLow);
    loader.load(Slot::First, quick(mode)).unwrap_err();
    loader.bus_mut().port().defect = None;
    loader.switch(Slot::Second, quick(mode), &mut Vec::new()).unwrap();
    loader
}
