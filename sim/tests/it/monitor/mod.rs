//! Whole monitors, through the driver.

pub mod engines;
mod inside_a_design;
mod map_on_a_bus;
mod overload;
mod registers;
mod starvation;
mod system;
mod waveforms;
pub mod with_map;
pub mod with_static;

use hsc_host::{Bus, Driver, Record};
use hsc_regmap::{Build, Profile, reg};
use hsc_sim::RtlDevice;

/// The smallest ring and FIFO.
fn tiny(profile: Profile) -> Build {
    let mut build = Build::new(profile);
    (build.ring_depth, build.fifo_depth) = (4, 4);
    build
}

fn gateware(build: Build) -> Driver<RtlDevice> {
    Driver::probe(RtlDevice::new(build, None).unwrap()).unwrap()
}

fn sum(records: &[Record]) -> u64 {
    records.iter().filter_map(Record::as_dynamic).map(|record| u64::from(record.count)).sum()
}

/// Issues SWAP_ALL, and leaves the ring alone.
fn start_flush(device: &mut RtlDevice) {
    let mut last = [0];
    device.read(reg::command::OFFSET, &mut last).unwrap();
    let sequence = (last[0] & 0x00ff_0000) + 0x0001_0000;
    device.write(reg::command::OFFSET, &[sequence | 0x03c5]).unwrap();
    device.idle(4).unwrap();
}

/// Makes FRL_stat's first `counters` count page 1 of node 2.
fn count_page_one(device: &mut impl Bus, counters: usize) {
    device.write(0x800, &[0x8020_0001]).unwrap();
    device.write(0x880, &[0x800f_fc00]).unwrap();
    device.write(0x980, &vec![0x8000_0000; counters]).unwrap();
}
