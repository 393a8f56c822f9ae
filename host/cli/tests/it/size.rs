//! `hsc size`.

use std::fmt::Write;

use crate::shell::Shell;

/// Reads that go round `pages` pages, starting at `base`.
fn round_robin(base: u64, pages: u64, events: u64) -> Shell {
    let mut text = String::from("address,type\n");
    (0..events).for_each(|turn| writeln!(text, "{:#x},read", base + turn % pages * 4096).unwrap());
    Shell::with_file("t.csv", text)
}

#[test]
fn it_foretells_the_records_of_a_run_overflows_included() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = String::from("src,address,type\n");
    for _ in 0..90_000 {
        let address = if random.u8(..10) == 0 { random.u64(..60_000) } else { 0x40 };
        let (src, operation) = if address == 0x40 {
            (0, "read")
        } else {
            (random.u8(..2), random.choice(["read", "write"]).unwrap())
        };
        writeln!(text, "{src},{address:#x},{operation}").unwrap();
    }
    let shell = Shell::with_file("t.csv", text);
    for options in ["", "--no-split", "--type write"] {
        let sizing = shell.json(&format!("size t.csv {options}"));
        for (profile, entries, bytes) in [("soc", 16, 64), ("soc", 16, 4096), ("wide", 32, 1024)] {
            let run = shell
                .json(&format!("run t.csv {options} --profile {profile} --granularity {bytes}"));
            let mut rows = sizing["options"].as_array().unwrap().iter();
            let row =
                rows.find(|row| row["entries"] == entries && row["granularity"] == bytes).unwrap();
            assert_eq!(row["records"], run["totals"]["records"], "{options} {profile} {bytes}");
            assert_eq!(sizing["totals"]["filtered"], run["totals"]["filtered"]);
        }
    }
}

#[test]
fn it_recommends_wide_only_for_wide_addresses_or_a_working_set_that_thrashes_soc() {
    for (base, pages, profile) in
        [(0, 16, "soc"), (0, 17, "wide"), (0, 100, "soc"), (1 << 32, 2, "wide")]
    {
        let sizing = round_robin(base, pages, 1000).json("size t.csv");
        assert_eq!(sizing["recommended"]["profile"], profile, "{pages} pages at {base:#x}");
    }
}

#[test]
fn the_bandwidth_is_records_times_their_size_times_the_rate() {
    let text = round_robin(0, 10, 1000).hsc("size t.csv --rate 1000000");
    assert!(text.contains("8-byte records at 1.0 M events/s (given)"), "{text}");
    assert!(text.contains("\n      8    8.0 MB/s"), "{text}");
    assert!(text.ends_with("At 4 KiB the host must then drain 80.0 kB/s.\n"), "{text}");
}
