//! Bounds, zooming and sorting, as a user meets them behind a slow link.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::shell::{Shell, success};

const SLOW: &str = "--monitors map --map-entries 64 --link 115200 --rate 100000000";

/// A stream over 3000 pages beside a processor's scattered reads, and each range's true count.
fn trace() -> (String, BTreeMap<(u64, u64), u64>) {
    let (mut text, mut truth) = ("src,address,type,size\n".to_owned(), BTreeMap::new());
    let mut random = fastrand::Rng::with_seed(14);
    for step in 0..6000 {
        let page = random.u64(1..40) * random.u64(1..40);
        for (src, page, rest) in [(1, 0x8_0000 + step / 2, "write,256"), (0, page, "read,4")] {
            text += &format!("{src},{:#x},{rest}\n", page << 12);
            *truth.entry((src, page << 12)).or_default() += 1;
        }
    }
    (text, truth)
}

/// The count, the true count and the bound of each row.
fn bounded(report: &Value, list: &str, truth: &BTreeMap<(u64, u64), u64>) -> Vec<[u64; 3]> {
    let bounded = |row: &Value| {
        let number = |key: &str| row[key].as_u64().unwrap();
        let first =
            row["address"].as_str().map_or(0, |it| u64::from_str_radix(&it[2..], 16).unwrap());
        let (src, end) = (number("src"), first + row["bytes"].as_u64().unwrap_or(u64::MAX));
        [
            number("count"),
            truth.range((src, first)..(src, end)).map(|it| it.1).sum(),
            number("at_most"),
        ]
    };
    report[list].as_array().unwrap().iter().map(bounded).collect()
}

#[test]
fn the_printed_command_zooms_in_until_the_ranges_are_exact_and_true() {
    let (text, truth) = trace();
    let shell = Shell::with_file("it's $a trace", text);
    let mut command = format!("hsc run \"it's \\$a trace\" {SLOW} --json -o first.hsc");
    for round in 0..8 {
        let output =
            shell.command("").args(&shlex::split(&command).unwrap()[1..]).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr).into_owned();
        let report: Value = serde_json::from_str(&success(output)).unwrap();
        let ranges = bounded(&report, "ranges", &truth);
        assert!(!ranges.is_empty() && ranges.iter().all(|it| it.is_sorted()), "{ranges:?}");
        if round == 0 {
            assert!(bounded(&report, "coarse", &truth).iter().all(|it| it.is_sorted()));
            assert_eq!(report["sources"][1]["written_bytes"], 6000 * 256);
        }
        let Some(zoom) = said.lines().find_map(|line| line.strip_prefix("To zoom in: ")) else {
            assert!(round > 0 && report["exact"] == true, "{said}");
            assert!(ranges.iter().all(|[count, _, at_most]| count == at_most));
            let later = shell.hsc("report first.hsc");
            return assert!(
                later.contains("To zoom in: hsc run \"it's \"'$a trace' --profile wide"),
                "{later}"
            );
        };
        command = zoom.to_owned();
    }
    panic!("still coarse: {command}");
}

#[test]
fn sorting_by_bytes_finds_the_mover_that_counts_hide() {
    let rows = "0,0x1000,read,4\n".repeat(9) + "1,0x2000,write,256\n";
    let shell = Shell::with_file("t.csv", format!("src,address,type,size\n{rows}"));
    assert_eq!(shell.json("run t.csv -o t.hsc")["ranges"][0]["src"], 0);
    let sorted = shell.json("report t.hsc --sort bytes");
    assert_eq!([&sorted["ranges"][0]["written_bytes"], &sorted["sources"][0]["src"]], [256, 1]);
    assert!(shell.hsc("report t.hsc --sort latency").contains("no latency to sort by"));
}

#[test]
fn traffic_from_coarse_counts_is_not_exact() {
    let shell = Shell::with_file("t.csv", trace().0);
    std::fs::write(shell.path("r.csv"), shell.hsc(&format!("run t.csv {SLOW} -o t.hsc --csv")))
        .unwrap();
    let matrix = shell.json("report t.hsc")["matrix"].take();
    let placed: u64 =
        matrix.as_array().unwrap().iter().map(|it| it["count"].as_u64().unwrap()).sum();
    for file in ["t.hsc", "r.csv"] {
        let load = shell.json(&format!("topo load {file} --machine k --shape 4"));
        assert_eq!((&load["exact"], &load["total"]), (&false.into(), &placed.into()), "{file}");
    }
}
