//! `--perfetto`.

use std::collections::BTreeMap;
use std::fs;

use serde_json::Value;

use super::inputs::HOSTILE;
use super::shell;
use crate::shell::Shell;

/// The times and values of each track, named `group: name key` by the rules of Perfetto's importer.
fn tracks(shell: &Shell, call: &str) -> BTreeMap<String, Vec<(f64, f64)>> {
    shell.hsc(&format!("{call} --perfetto tracks"));
    let trace: Value = serde_json::from_slice(&fs::read(shell.path("tracks")).unwrap()).unwrap();
    let (mut groups, mut tracks) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
    for event in trace["traceEvents"].as_array().unwrap() {
        let (pid, name) = (event["pid"].as_u64().unwrap(), event["name"].as_str().unwrap());
        if (event["ph"].as_str().unwrap(), name) == ("M", "process_name") {
            groups.insert(pid, event["args"]["name"].as_str().unwrap());
            continue;
        }
        assert_eq!(event["ph"], "C");
        for (key, value) in event["args"].as_object().unwrap() {
            let sample = (event["ts"].as_f64().unwrap(), value.as_f64().unwrap());
            tracks.entry(format!("{}: {name} {key}", groups[&pid])).or_default().push(sample);
        }
    }
    tracks
}

/// The area under a track, which must end at 0.
fn total(track: &[(f64, f64)]) -> u64 {
    assert_eq!(track.last().unwrap().1, 0.0);
    track.windows(2).map(|pair| (pair[1].0 - pair[0].0) * pair[0].1).sum::<f64>().round() as u64
}

#[test]
fn the_tracks_of_sources_and_regions_add_up_to_the_report() {
    let (shell, call) = (shell(), "run soc.vcd --all-buses --memory-map map.toml");
    let (tracks, report) = (tracks(&shell, call), shell.json(call));
    for (group, rows) in [("Sources", "sources"), ("Regions", "regions")] {
        for row in report[rows].as_array().unwrap() {
            let track = |key| &tracks[&format!("{group}: {} {key}", row["name"].as_str().unwrap())];
            assert_eq!(total(track("reads per us")), row["reads"]);
            assert_eq!(total(track("written MB/s")), row["written_bytes"]);
        }
    }
    assert!(tracks.contains_key(&format!("Regions: {HOSTILE} read MB/s")));
    let latency = &tracks["Sources: cpu mean latency in clocks"];
    let at = |time| latency.iter().rfind(|sample| sample.0 <= time).unwrap().1;
    assert_eq!([10.0, 30.0, 50.0].map(at), [2.0, 9.0, 2.0]);
}

#[test]
fn regions_are_told_apart_inside_one_row_of_the_timeline() {
    let far = (1..5000u64).map(|page| format!("{:#x},read\n", page << 16));
    let rows = String::from_iter(far) + "0x0,read\n0x40,read\n0x44,read\n";
    let shell = Shell::with_file("t", format!("address,type\n{rows}"));
    let map =
        "region = [{ name = 'a', from = 0, size = 64 }, { name = 'b', from = 64, size = 64 }]";
    fs::write(shell.path("map"), map).unwrap();
    let call = "run t --granularity 64 --memory-map map --epoch auto";
    assert_eq!(shell.json(call)["timeline"]["row_bytes"], 1 << 18);
    let tracks = tracks(&shell, call);
    let reads = |name| {
        total(&tracks[&format!("Regions, 1 ns for each event: {name} reads per 1000 events")])
    };
    assert_eq!(["a", "b", "(no region)"].map(reads), [1, 2, 4999]);
}

#[test]
fn a_pause_is_zero_and_what_is_unknown_has_no_track() {
    let tracks = tracks(&shell(), "report coarse.hsc --memory-map map.toml");
    let expected = [(0.0, 800.0), (1.0, 0.0), (2.0, 700.0), (3.0, 0.0)];
    assert_eq!(tracks["Sources: src 0 reads per us"], expected);
    assert!(!tracks.contains_key("Sources: src 0 read MB/s"));
    assert_eq!(
        total(&tracks["Regions (NOT exact: rates are lower bounds): (coarse) read MB/s"]),
        1200
    );
}

#[test]
fn a_stub_at_the_end_makes_no_spike() {
    let times = (0..20).map(|event| 100 * event).chain([2000, 2001]);
    let rows = String::from_iter(times.map(|time| format!("{time},0x0,read\n")));
    let shell = Shell::with_file("t", format!("time_ns,address,type\n{rows}"));
    let track = &tracks(&shell, "run t --epoch 20")["Sources: src 0 reads per us"];
    assert_eq!((track.len(), total(track)), (2, 22));
}

#[test]
fn tracks_that_lack_what_only_a_receiver_saw_are_not_exact() {
    let shell = Shell::new();
    for (name, direction, events) in [("a", "outgoing", 2), ("b", "incoming", 3)] {
        let rows = format!("0,1,0x0,read+request+{direction}\n").repeat(events);
        fs::write(shell.path("t"), format!("src,dst,address,type\n{rows}")).unwrap();
        shell.hsc(&format!("run t --epoch auto -o {name}"));
    }
    let report = shell.json("report a b");
    assert!(report["exact"] == true && report["totals"]["counted"] == 3);
    assert!(tracks(&shell, "report a b").keys().next().unwrap().contains("NOT exact"));
}

#[test]
fn it_is_refused_without_epochs_and_over_another_file() {
    let shell = shell();
    shell.hsc("run wide.csv -o flat");
    for (code, call, fix) in [
        (1, "report flat --perfetto out", "the same --epoch"),
        (2, "run wide.csv --epoch none --perfetto out", "leave out --epoch none"),
        (2, "run wide.csv --link 9600 --rate 9 --perfetto out", "cannot be used with"),
        (2, "run wide.csv --perfetto wide.csv", "overwrite the trace"),
        (2, "run wide.csv --perfetto out --html out", "overwrite the page"),
        (2, "report flat --memory-map map.toml --perfetto map.toml", "overwrite the memory map"),
    ] {
        assert!(shell.refusal(code, call).contains(fix), "{call}");
        assert!(!shell.path("out").exists());
    }
}
