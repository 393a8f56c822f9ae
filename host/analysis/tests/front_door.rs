//! From a file or a device to a report, as a program sees it.

#[path = "../examples/report.rs"]
#[expect(dead_code, reason = "its `main` only prints")]
mod example;

use std::time::Duration;

use hsc_analysis::{DeviceAddress, Driver, Hint, Input, Measurement, Profile, Simulation};
use tempfile::NamedTempFile;

fn trace(rows: &str) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("src,dst,address,type\n{rows}")).unwrap();
    file
}

fn device(trace: &NamedTempFile) -> String {
    format!("sim:{}", trace.path().display())
}

const ROWS: &str = "0,1,0x7008,read\n0,1,0x7010,write\n2,1,0x10,write\n";

#[test]
fn the_example_gives_one_report_for_a_file_and_for_a_device_that_plays_it() {
    let text = |source: &str| {
        let mut text = Vec::new();
        example::hot_pages(source).unwrap().write_text(20, &mut text).unwrap();
        String::from_utf8(text).unwrap()
    };
    let file = trace(ROWS);
    let of_file = text(file.path().to_str().unwrap());
    assert!(of_file.contains("seen 3 = counted 3") && of_file.contains("7000"), "{of_file}");
    assert_eq!(text(&device(&file)), of_file);
}

#[test]
fn a_simulated_device_plays_its_trace_once_it_is_enabled_and_again_after_a_reset() {
    let file = trace(ROWS);
    let address: DeviceAddress = device(&file).parse().unwrap();
    let mut driver = Driver::probe(address.open().unwrap()).unwrap();
    (0..4).for_each(|_| _ = driver.status().unwrap());
    assert_eq!(driver.totals().unwrap().seen, 0);
    for _ in 0..2 {
        let report = Measurement::default().run_for(&mut driver, Duration::MAX).unwrap();
        let ranges = report.ranges.iter().map(|it| (it.src, it.address.get(), it.count));
        assert_eq!(Vec::from_iter(ranges), [(0, 0x7000, 2), (2, 0, 1)]);
        assert!(report.is_exact());
    }
}

#[test]
fn an_event_that_is_too_wide_names_the_profile_that_takes_it() {
    let file = trace("0,1,0x7fff00001000,read\n");
    let mut input = Input::open(&file, &Default::default()).unwrap();
    let outcome = Simulation::new(Profile::CLASSIC).run(&Measurement::default(), &mut input);
    assert_eq!(outcome.unwrap_err().hint(), Some(Hint::Profile(Profile::WIDE)));
}
