//! `--link` and `--rate`, and the bytes of a trace.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::shell::Shell;

/// Source 0 reads 8 bytes of one page, and in turn source 1 writes 64 bytes to page after page.
fn stream(pages: u64) -> Shell {
    let mut text = String::from("src,address,type,size\n");
    for page in 1..=pages {
        writeln!(text, "0,0x10,read,8\n1,{:#x},write,64", page << 12).unwrap();
    }
    Shell::with_file("t.csv", text)
}

fn bytes_by_source(report: &Value) -> Vec<Value> {
    let mut sources = report["sources"].as_array().unwrap().clone();
    sources.sort_by_key(|source| source["src"].as_u64());
    sources.iter().map(|it| json!([it["read_bytes"], it["written_bytes"]])).collect()
}

#[test]
fn either_counter_gives_the_bytes_of_a_trace_and_never_a_part_of_them() {
    let shell = stream(100);
    let text = std::fs::read_to_string(shell.path("t.csv")).unwrap();
    let unsized_end = text.clone() + &"0,0x10,read,8\n".repeat(20_000) + "0,0x10,read,\n";
    std::fs::write(shell.path("u.csv"), unsized_end).unwrap();
    for options in ["", "--monitors map", "--epoch 7", "--granularity 1MiB"] {
        let report = shell.json(&format!("run t.csv -o t.hsc {options}"));
        assert_eq!(bytes_by_source(&report), [json!([800, 0]), json!([0, 6400])], "{options}");
        assert_eq!(shell.json("report t.hsc")["ranges"], report["ranges"], "{options}");
    }
    shell.hsc("record --device sim:u.csv --monitors map -o sim.hsc");
    for options in ["", "--monitors map"] {
        let run = format!("run u.csv -o u.hsc {options}");
        for command in [&run, "report u.hsc", "report sim.hsc"] {
            let report = shell.json(command);
            let bytes = bytes_by_source(&report);
            assert_eq!(bytes[0], json!([null, null]), "{command}");
            assert!([json!([null, null]), json!([0, 6400])].contains(&bytes[1]), "{command}");
            assert_eq!(report["totals"]["counted"], 20_201);
        }
    }
}

#[test]
fn behind_a_slow_link_frl_dyn_loses_counts_and_frl_map_only_resolution() {
    let shell = stream(5000);
    let link = "run t.csv --link 115200 --rate 1000000";
    let dynamic = shell.json(&format!("{link} --html t.html"));
    assert!(dynamic["totals"]["lost"].as_u64().unwrap() > 8000 && dynamic["exact"] == false);
    assert_eq!(bytes_by_source(&dynamic), vec![json!([null, null]); 2]);
    let page = std::fs::read_to_string(shell.path("t.html")).unwrap();
    assert!(page.contains("--link has no time axis") && !page.contains("--epoch"));

    let map = shell.json(&format!("{link} --monitors map --map-entries 256 -o t.hsc"));
    assert_eq!((&map["totals"]["lost"], &map["exact"]), (&json!(0), &json!(false)));
    assert!((5000..7000).contains(&map["totals"]["resolved"].as_u64().unwrap()));
    assert_eq!(bytes_by_source(&map), [json!([40_000, 0]), json!([0, 320_000])]);
    for report in [map, shell.json("report t.hsc")] {
        assert!(report["notes"].to_string().contains("115200 baud and 1000000 events a second"));
    }
}

#[test]
fn behind_a_link_that_keeps_up_both_are_exact() {
    let shell = stream(1000);
    let link = "run t.csv --link 3000000 --rate 2000";
    let waiting = shell.json("run t.csv");
    let map = shell.json(&format!("{link} --monitors map --map-entries 16"));
    assert_eq!((&map["exact"], &map["ranges"]), (&json!(true), &waiting["ranges"]));
    assert_eq!(shell.json(link)["exact"], true);
}

#[test]
fn a_wrong_link_is_refused_before_anything_is_written() {
    let shell = stream(1);
    for (options, words) in [
        ("--link 115200", "--rate"),
        ("--rate 1000", "--link"),
        ("--link 300 --rate 1000", "use 1200 to"),
        ("--link 115200 --rate 0", "a rate above 0"),
        ("--link 115200 --rate 1 --epoch 10", "--epoch"),
        ("--link 115200 --rate 1 --engine rtl", "--engine model"),
        ("--link 115200 --rate 1 --vcd t.vcd", "--engine model"),
    ] {
        let message = shell.refusal(2, &format!("run t.csv -o t.hsc {options}"));
        assert!(message.contains(words) && !shell.path("t.hsc").exists(), "{message}");
    }
    assert!(shell.refusal(2, "size t.csv --link 115200").contains("--rate"));
}

#[test]
fn size_foretells_a_run_behind_the_link_and_advises_the_smallest_counter_that_serves() {
    let shell = stream(3000);
    let advice = |sizing: &Value| {
        let chosen = &sizing["link"]["recommended"];
        json!([chosen["counter"], chosen["entries"], chosen["granularity"]])
    };
    let slow_bus = shell.json("size t.csv --link 3000000 --rate 1000");
    assert_eq!(advice(&slow_bus), json!(["dyn", 16, 64]));

    let link = "--link 115200 --rate 100000000";
    let sizing = shell.json(&format!("size t.csv {link}"));
    assert_eq!(advice(&sizing), json!(["map", 16384, 64]));
    // Without sizes, so that the run's records are as long as those of the trials.
    let text = std::fs::read_to_string(shell.path("t.csv")).unwrap();
    std::fs::write(shell.path("t.csv"), text.replacen("size", "other", 1)).unwrap();
    for (counter, entries, table) in [("dyn", 16, ""), ("map", 1024, "--map-entries 1024")] {
        let run =
            shell.json(&format!("run t.csv {link} --profile soc --monitors {counter} {table}"));
        let mut rows = sizing["link"]["options"].as_array().unwrap().iter();
        let row = rows.find(|it| it["entries"] == entries && it["granularity"] == 4096).unwrap();
        for key in ["lost", "resolved", "records"] {
            assert_eq!(row[key], run["totals"][key], "{counter} {key}");
        }
    }
    let text = shell.hsc(&format!("size t.csv {link}"));
    assert!(text.contains("`--profile soc --monitors map --map-entries 16384`"), "{text}");
}
