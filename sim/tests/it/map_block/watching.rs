//! The options, with their words written out here.

use hsc_host::TransactionType;
use hsc_regmap::Metrics;

use super::properties::page;
use super::rig::{MAP_MODE, Rig, small};

const SETTINGS: u32 = 0x1808;
const WINDOW: u32 = 1 << 9;

fn rig(registers: &[(u32, u32)], mode: u32) -> Rig {
    let mut rig = Rig::new(small(Metrics::Count), 0);
    registers.iter().for_each(|&(offset, word)| rig.write(offset, word));
    rig.enable(mode | 12);
    rig
}

/// Sends one read to each page in turn, and gives the pages that were counted.
fn counted(rig: &mut Rig, pages: &[u64]) -> Vec<u64> {
    pages.iter().for_each(|&number| rig.send(page(number)));
    rig.flush();
    assert_eq!(rig.counted + rig.filtered, rig.offered.len() as u64);
    let each = |record: hsc_host::MapRecord| {
        vec![record.place.unwrap().base.get() >> 10; record.tally.count as usize]
    };
    let mut pages: Vec<_> = rig.records.drain(..).flat_map(each).collect();
    pages.sort_unstable();
    pages
}

#[test]
fn a_window_includes_its_first_and_its_last_word() {
    let mut rig = rig(&[(0x1820, 0x2000), (0x1828, 0x4000)], WINDOW);
    assert_eq!(counted(&mut rig, &[1, 2, 3, 4, 5]), [2, 3, 4]);
    rig.write(0x1820, 0);
    assert_eq!(rig.read(0x1820), 0x2000, "it was written while the block was enabled");
}

#[test]
fn sources_and_types_are_left_out() {
    let mut rig = rig(&[(0x1840, 0xffff_fffd)], 0);
    assert_eq!(rig.read(0x1840), 0xffff_fffd);
    let (mut other, cost) = page(8);
    other.src = 2;
    rig.send((other, cost));
    assert_eq!(counted(&mut rig, &[1]), [1]);
    rig.init(1 | u32::from(TransactionType::WRITE.bits()) << 11);
    assert_eq!(counted(&mut rig, &[1]), [0; 0]);
}

#[test]
fn addresses_start_and_stop_the_counting_again_and_again() {
    let mut rig = rig(&[(0x1830, 0x2000), (0x1838, 0x4000)], 1 << 16 | 1 << 18);
    assert_eq!(counted(&mut rig, &[1, 4, 2, 3, 4, 5, 2, 6]), [2, 2, 3, 4, 6]);
    assert_eq!(rig.read(SETTINGS), 0x0105_000c);
}

#[test]
fn pins_start_and_stop_it_with_the_events_of_their_own_clock() {
    let mut rig = rig(&[], 2 << 16 | 2 << 18);
    for number in 1..7 {
        rig.set("map_start", number == 2);
        rig.set("map_stop", number == 4);
        rig.send(page(number));
    }
    assert_eq!(counted(&mut rig, &[]), [2, 3, 4]);
}

#[test]
fn init_acts_after_the_events_of_its_own_clock() {
    let mut rig = Rig::new(small(Metrics::Count), 0);
    rig.write(MAP_MODE, 12);
    for number in 1..7 {
        rig.set("init", number == 2 || number == 4);
        rig.set("din", number == 2);
        rig.send(page(number));
    }
    rig.offered.truncate(2);
    assert_eq!(counted(&mut rig, &[]), [3, 4]);
}

#[test]
fn the_range_changes_only_while_the_table_is_empty() {
    let mut rig = rig(&[], 0);
    rig.send(page(1));
    rig.enable(31);
    assert_eq!(rig.read(SETTINGS) & 31, 12);
    assert_eq!(counted(&mut rig, &[]), [1]);
    rig.enable(31);
    assert_eq!(rig.read(SETTINGS) & 31, 30);
    assert_eq!(rig.read(0x1800), 4);
}
