//! The bitstreams that are shipped, against the gateware.

use std::fs;
use std::path::Path;

use hsc_flow::build::Job;
use hsc_flow::build::manifest::{self, Manifest, Stale};
use tempfile::TempDir;

use crate::build::{COUNTERS, small_job};

fn shipped_manifest() -> Manifest {
    Manifest::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../bitfiles")).unwrap()
}

#[test]
fn the_shipped_pci_card_keeps_the_pin_timing_of_pci() {
    let pins = shipped_manifest().entries["pci-hx8k-dynamic.bin"].figures.clocks["clk"].pins;
    assert!(pins.pin_to_register_ns.unwrap() <= 7.0, "{pins:?}");
    assert!(pins.clock_to_pin_ns.unwrap() <= 11.0, "{pins:?}");
}

#[test]
fn the_shipped_bitstreams_are_those_of_this_gateware() {
    let manifest = shipped_manifest();
    let jobs = manifest::shipped().unwrap();
    for job in &jobs {
        if let Err(stale) = manifest.check(job) {
            panic!("bitfiles/{} is stale: {stale}. Run `make bitfiles`", job.file_name());
        }
    }
    assert_eq!(manifest.entries.len(), jobs.len(), "the manifest lists an image that is not built");
}

#[test]
fn any_change_to_a_job_or_its_file_makes_it_stale() {
    let (shelf, work) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let read = || Manifest::read(shelf.path()).unwrap();
    let jobs = [small_job(COUNTERS)];
    let refresh = || read().refresh(&jobs, work.path(), &|_, _| ()).unwrap();
    let job = &jobs[0];

    assert_eq!(read().check(job), Err(Stale::Unlisted));
    assert_eq!((refresh(), refresh()), (1, 0));
    assert_eq!(read().check(job), Ok(()));
    let text = fs::read_to_string(shelf.path().join("manifest.json")).unwrap();
    assert!(!text.contains('/'), "the manifest holds a path: {text}");

    let changes: [fn(&mut Job); 6] = [
        |job| job.verilog = job.verilog.replace("+ 1", "+ 3"),
        |job| job.board.constraints = "set_io clk G1",
        |job| job.board.floorplan = Some("pass"),
        |job| job.board.part = &["--hx1k"],
        |job| job.board.clocks = &[],
        |job| job.seed = 2,
    ];
    for change in changes {
        let mut changed = job.clone();
        change(&mut changed);
        assert_eq!(read().check(&changed), Err(Stale::Design));
    }

    let image = shelf.path().join("small.bin");
    let mut bytes = fs::read(&image).unwrap();
    bytes[1000] ^= 1;
    fs::write(&image, bytes).unwrap();
    assert_eq!(read().check(job), Err(Stale::File));
    fs::remove_file(&image).unwrap();
    assert_eq!(read().check(job), Err(Stale::File));
}
