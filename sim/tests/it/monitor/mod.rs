//! Whole monitors, through the driver.

pub mod engines;
mod inside_a_design;
mod overload;
mod registers;
mod starvation;
mod waveforms;
pub mod with_static;

use hsc_host::{Driver, Record};
use hsc_regmap::{Build, Profile};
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
