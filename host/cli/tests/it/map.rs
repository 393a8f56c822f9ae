//! FRL_map in `hsc run`, `hsc record` and `hsc serve`.

use std::fs;

use serde_json::{Value, json};

use crate::record::{Running, serve_with, wait_for_the_trace};
use crate::shell::Shell;

const SHORT: &str = "src,address,type,size
1,0x1000,read,4
1,0x8000,write,4
2,0x1004,read,8
1,0x2ffc,write,64
3,0x3000,read,4
1,0x9000,write,4
2,0x1000,read,16
";

/// 6000 events with sizes, on more keys than a ring or a small table holds.
fn with_trace() -> Shell {
    let mut random = fastrand::Rng::with_seed(6);
    let row = |_| {
        let (src, kind) = (random.u8(..3), if random.bool() { "read" } else { "write" });
        format!("{src},1,{:#x},{kind},{}\n", 4 * random.u32(..1 << 17), 1 << random.u8(..7))
    };
    let rows: String = (0..6000).map(row).collect();
    Shell::with_file("t.csv", format!("src,dst,address,type,size\n{rows}"))
}

/// What does not depend on the counter, or on when its records were written.
fn findings(mut report: Value) -> [Value; 4] {
    for rows in ["ranges", "sources"] {
        report[rows]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|row| row["records"] = Value::Null);
    }
    report["totals"]["records"] = Value::Null;
    ["ranges", "sources", "totals", "exact"].map(|key| report[key].take())
}

#[test]
fn a_replay_gives_frl_dyn_s_histogram_with_any_table_and_keeps_it_in_a_capture() {
    let shell = with_trace();
    for options in
        ["", "--granularity 64KiB --type write", "--granularity 4 --profile soc --epoch 999"]
    {
        let dynamic = findings(shell.json(&format!("run t.csv {options}")));
        assert!(dynamic[1][0]["written_bytes"].as_u64() > Some(0) && dynamic[3] == true);
        for counters in ["map", "dyn,stat,map --map-entries 16"] {
            let report = shell.json(&format!("run t.csv -o c.hsc --monitors {counters} {options}"));
            assert!(report == shell.json("report c.hsc"), "{counters} {options}");
            assert!(findings(report) == dynamic, "{counters} {options}");
        }
    }
}

#[test]
fn what_is_not_watched_is_filtered_in_a_replay_and_in_a_recording() {
    let shell = Shell::with_file("t.csv", SHORT);
    for (options, counted, read_bytes) in [
        ("--addresses 0x1000+8KiB", 4, 28),
        ("--addresses 0x1004..0x3004", 3, 12),
        ("--sources 2,3", 3, 28),
        ("--start-at 0x8000", 6, 28),
        ("--stop-at 0x8000", 2, 4),
        ("--start-at 0x8000 --stop-at 0x9000 --addresses 0+0x3000", 2, 8),
    ] {
        let report = shell.json(&format!("run t.csv {options}"));
        assert_eq!(
            [&report["totals"]["counted"], &report["totals"]["filtered"]],
            [counted, 7 - counted]
        );
        let sources = report["sources"].as_array().unwrap().iter();
        assert_eq!(sources.map(|it| it["read_bytes"].as_u64().unwrap()).sum::<u64>(), read_bytes);
        shell.hsc(&format!("record --device sim:t.csv -o c.hsc --force {options}"));
        assert_eq!(findings(shell.json("report c.hsc")), findings(report), "{options}");
    }
}

#[test]
fn a_choice_of_sources_names_the_threads_behind_them() {
    let shell = Shell::with_file("t.csv", "thread,address,type\n4711,0,read\n17,0,read\n");
    let output = shell.command("run t.csv --sources 1,5").output().unwrap();
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(
        notes.contains("--sources 1 is thread 17") && notes.contains("5 is no thread"),
        "{notes}"
    );
}

#[test]
fn an_impossible_choice_names_its_option_and_writes_nothing() {
    let shell = Shell::with_file("t.csv", SHORT);
    for (call, option, fix) in [
        ("run t.csv --monitors map --map-entries 100", "--map-entries", "power of two"),
        ("run t.csv --map-entries 64", "--map-entries", "--monitors map"),
        ("run t.csv --monitors map --granularity 2GiB", "--granularity", "to 1 GiB"),
        ("run t.csv --sources 1 --profile classic", "--profile", "soc or wide"),
        ("run t.csv --sources 32 --profile soc", "--sources", "0 to 31"),
        ("run t.csv --addresses 0x1000000000+4 --profile soc", "--addresses", "0xffffffff"),
        ("run t.csv --stop-at 0x1000000000 --profile soc", "--stop-at", "0xffffffff"),
        ("run t.csv --addresses 0+4 --monitors dyn", "--addresses", "add `map`"),
        ("run t.csv --start-at pin", "--start-at", "give an address"),
        ("run t.csv --monitors stat", "--config", "name its counters"),
        ("record --device sim:t.csv --stop-at pin", "--stop-at", "give an address"),
        ("record --device sim:t.csv --monitors stat", "--monitors", "stat,dyn"),
    ] {
        let message = shell.refusal(2, &format!("{call} -o c.hsc"));
        assert!(
            message.starts_with(&format!("error: {option}:")) && message.contains(fix),
            "{message}"
        );
        assert!(!shell.path("c.hsc").exists());
    }
}

#[test]
fn a_device_refuses_the_counters_that_it_lacks() {
    let shell = Shell::with_file("t.csv", SHORT);
    for (fitted, options, expected) in [
        ("dyn", "--monitors map", "--monitors: this monitor has no FRL_map"),
        ("dyn", "--sources 1", "--sources: this monitor has no FRL_map"),
        ("map", "--monitors dyn", "--monitors: this monitor has no FRL_dyn"),
        ("map", "--monitors stat,map", "--monitors: this monitor has no FRL_stat"),
    ] {
        let server = serve_with(&shell, &format!("--monitors {fitted}"));
        let message = shell.refusal(2, &format!("record --device serial:board -o c.hsc {options}"));
        assert!(message.contains(expected) && !shell.path("c.hsc").exists(), "{message}");
        server.signal(&shell, "INT");
        server.end();
    }
}

#[test]
fn a_recording_counts_with_frl_map_unless_it_is_told_otherwise() {
    for bridge in ["", "--no-checksum"] {
        let shell = with_trace();
        let _server = serve_with(&shell, &format!("--monitors dyn,map --map-entries 64 {bridge}"));
        let record = |options| {
            let recorder =
                Running::start(&shell, &format!("record --device serial:board -o c.hsc {options}"));
            wait_for_the_trace(&shell);
            recorder.signal(&shell, "INT");
            assert_eq!(recorder.end().0, Some(0));
            let (report, major) =
                (shell.json("report c.hsc"), fs::read(shell.path("c.hsc")).unwrap()[8]);
            fs::remove_file(shell.path("c.hsc")).unwrap();
            (findings(report), major)
        };
        let replayed = findings(shell.json("run t.csv"));
        assert!(record("") == (replayed.clone(), 2));

        let ([_, sources, totals, _], major) = record("--monitors dyn");
        assert_eq!((major, &totals), (1, &replayed[2]), "released readers open FRL_dyn's capture");
        assert_eq!(sources[0]["read_bytes"], json!(null));
    }
}

#[test]
fn a_served_trace_must_tell_what_its_monitor_measures() {
    let shell = Shell::with_file("t.csv", SHORT);
    let message = shell.refusal(1, "serve t.csv --monitors map --metrics latency");
    assert!(message.contains("use the metrics `bytes`"), "{message}");
}

#[test]
fn bytes_that_a_trace_stops_telling_are_not_known() {
    let shell = Shell::with_file(
        "t.csv",
        format!("{SHORT}{}1,0x1000,read,\n", "1,0,read,4\n".repeat(9000)),
    );
    shell.hsc("record --device sim:t.csv --monitors map -o c.hsc");
    for call in ["report c.hsc", "run t.csv --monitors map"] {
        let source = &shell.json(call)["sources"][0];
        assert_eq!(
            [&source["count"], &source["read_bytes"]],
            [&json!(9005), &json!(null)],
            "{call}"
        );
    }
}
