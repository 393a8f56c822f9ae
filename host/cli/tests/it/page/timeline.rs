//! The timeline's parts and spans, against the traces that they come from.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};

use crate::shell::Shell;

fn columns(report: &Value) -> &[Value] {
    report["timeline"]["columns"].as_array().unwrap()
}

/// The counts by `src`, where the others have none.
fn by_source(report: &Value) -> BTreeMap<Option<u64>, u64> {
    let mut sums = BTreeMap::new();
    for part in columns(report).iter().flat_map(|column| column["parts"].as_array().unwrap()) {
        *sums.entry(part["src"].as_u64()).or_default() += part["count"].as_u64().unwrap();
    }
    sums
}

#[test]
fn a_cell_has_its_bytes_by_source_and_kind_from_either_counter() {
    let rows = "0,0,0x1000,read,4\n1,1,0x1000,read,8\n2,0,0x1004,read,2\n3,0,0x9000,write,1\n";
    let shell = Shell::with_file("t", format!("time_ns,src,address,type,size\n{rows}"));
    let part = |row, src, kind, count, bytes| json!({"row": row, "src": src, "kind": kind, "count": count, "moved_bytes": bytes, "latency": null});
    for monitors in ["dyn", "map"] {
        let report = shell.json(&format!("run t --epoch 3 --monitors {monitors}"));
        let first = json!([part(0, 0, "read", 2, 6), part(0, 1, "read", 1, 8)]);
        assert_eq!(columns(&report)[0]["parts"], first);
        assert_eq!(columns(&report)[1]["parts"], json!([part(1, 0, "write", 1, 1)]));
    }
}

#[test]
fn a_column_lasts_to_the_next_or_to_the_end_of_its_epoch_of_time() {
    let spans = |times: &[u64], call: &str| {
        let rows = String::from_iter(times.iter().map(|time| format!("{time},0x0,read\n")));
        let shell = Shell::with_file("t", format!("time_ns,address,type\n{rows}"));
        ["a", "b"].iter().for_each(|name| drop(shell.hsc(&format!("run t --epoch 2 -o {name}"))));
        json!(Vec::from_iter(columns(&shell.json(call)).iter().map(|it| it["span"].clone())))
    };
    let times = [10, 20, 30, 40, 500, 520];
    assert_eq!(spans(&times, "report a"), json!([[10, 30], [30, 500], [500, 540]]));
    assert_eq!(spans(&times, "run t --epoch 100ns"), json!([[10, 100], [500, 540]]));
    assert_eq!(spans(&[7, 7, 7, 7, 9], "report a"), json!([[7, 7], [7, 9], [9, 10]]));
    // These columns do not follow each other in time.
    assert_eq!(spans(&times, "report a b"), json!([null, null, null]));
    assert_eq!(spans(&[50, 60, 10, 20], "report a"), json!([null, null]));
}

#[test]
fn in_a_sum_each_source_keeps_its_own_counts_or_joins_the_others() {
    let shell = Shell::new();
    let capture = |name: &str, threads: &mut dyn Iterator<Item = u64>| {
        let rows = String::from_iter(threads.map(|thread| format!("{thread},0x0,read\n")));
        fs::write(shell.path("t"), format!("thread,address,type\n{rows}")).unwrap();
        shell.hsc(&format!("run t --epoch 1 -o {name}"));
    };
    capture("a", &mut [700, 800, 800].into_iter());
    capture("b", &mut [800, 900].into_iter());
    let expected = [(Some(700), 1), (Some(800), 3), (Some(900), 1)];
    assert_eq!(by_source(&shell.json("report a b")), expected.into());

    // Thread 700 comes too late to be told apart here, and the last two find no room in the sum.
    capture("c", &mut (0..64).chain([700]));
    let sums = by_source(&shell.json("report a c"));
    assert_eq!((sums[&None], sums[&Some(800)], sums.get(&Some(700))), (4, 2, None));
}

#[test]
fn slow_many_sources_in_every_cell_make_the_rows_larger() {
    let row = |event: u64| format!("{},{:#x},read\n", event / 2048 % 2, (event % 2048) << 12);
    let rows = String::from_iter((0..129 * 4096).map(row));
    let shell = Shell::with_file("t", format!("src,address,type\n{rows}"));
    let report = shell.json("run t --epoch 4096");
    assert_eq!(report["timeline"]["row_bytes"], 8192);
    assert_eq!(by_source(&report), [(Some(0), 129 * 2048), (Some(1), 129 * 2048)].into());
}
