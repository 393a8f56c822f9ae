use std::fs::File;
use std::process::Stdio;

use serde_json::json;

use crate::shell::{Shell, success};

const TRACE: &str = "src,dst,address,type\n0,1,0x1008,read\n0,1,0x1ffc,read\n0,1,4100,write\n";

#[test]
fn json_has_totals_ranges_and_on_request_records() {
    let shell = Shell::with_file("t.csv", TRACE);
    let record = |count, kind| json!({"src": 0, "dst": 1, "address": "0x1000", "count": count, "kind": kind, "reason": "flushed"});
    let expected = json!({
        "exact": true,
        "complete": true,
        "matrix": [{"src": 0, "dst": 1, "count": 3}],
        "sharing": [], "sharing_known": true,
        "placement": null, "taps": null,
        "totals": {"seen": 3, "counted": 3, "filtered": 0, "lost": 0, "records": 2, "resolved": 3},
        "settings":
            {"profile": "wide", "granularity": 4096, "window": "aligned", "split": true, "type": "all"},
        "ranges": [{
            "src": 0, "dst": 1, "address": "0x1000", "bytes": 4096,
            "count": 3, "reads": 2, "writes": 1, "locks": 0, "records": 2, "at_most": 3,
            "read_bytes": null, "written_bytes": null, "moved_bytes": null,
            "read_latency": null, "write_latency": null, "latency": null
        }],
        "coarse": [],
        "sources": [{
            "src": 0, "name": null,
            "count": 3, "reads": 2, "writes": 1, "locks": 0, "records": 2, "resolved": 3,
            "read_bytes": null, "written_bytes": null, "moved_bytes": null,
            "read_latency": null, "write_latency": null, "latency": null
        }],
        "records": [record(2, "read"), record(1, "write")]
    });
    assert_eq!(shell.json("run t.csv --records"), expected);
    assert_eq!(shell.json("run t.csv").get("records"), None);
}

#[test]
fn each_option_reaches_the_monitor() {
    let shell = Shell::with_file("t.csv", TRACE);
    assert_eq!(shell.json("run t.csv --type write")["totals"]["filtered"], 2);
    assert_eq!(shell.json("run t.csv --no-split")["totals"]["records"], 1);
    assert_eq!(shell.json("run t.csv --granularity 64")["ranges"][1]["address"], "0x1fc0");
    assert_eq!(shell.json("run t.csv --granularity 2MiB")["ranges"][0]["address"], "0x0");
    let anchored = shell.json("run t.csv --profile classic --window anchored --no-split");
    assert_eq!(anchored["ranges"][0]["address"], "0x1008");
    assert_eq!(anchored["ranges"][1]["address"], "0x1004");
}

#[test]
fn a_dash_reads_standard_input() {
    let shell = Shell::with_file("t", "I  00400000,2\n M 00001000,4\n");
    let mut command = shell.command("run - --instructions");
    let report = success(command.stdin(File::open(shell.path("t")).unwrap()).output().unwrap());
    assert_eq!(report.lines().next(), Some("seen 3 = counted 3 + filtered 0 + lost 0 (exact)"));
}

#[test]
fn an_event_that_does_not_fit_names_its_line_and_the_cure() {
    let shell = Shell::with_file("t.csv", "src,address,type\n0,0x40000000,read\n300,0,read\n");
    insta::assert_snapshot!(shell.refusal(1, "run t.csv --profile classic"), @r"
    error: t.csv: line 2: address 0x40000000 does not fit profile classic, whose addresses end at 0x3fffffff; profile soc takes it
    hint: use --profile soc
    ");
    assert!(shell.refusal(1, "run t.csv").ends_with("hint: use --merge-sources\n"));
    assert_eq!(shell.json("run t.csv --merge-sources")["totals"]["counted"], 2);
}

#[test]
fn impossible_options_are_wrong_calls_and_a_missing_file_is_a_failure() {
    let shell = Shell::with_file("t.csv", TRACE);
    let cases = [
        ("--granularity 100", "power of two"),
        ("--granularity lots", "4KiB"),
        ("--window anchored", "classic"),
        ("--profile classic --window anchored --granularity 8KiB", "4 to 4096"),
        ("--type reed", "read, write"),
        ("--engine model --vcd w.vcd", "--engine rtl"),
        ("--vcd ./t.csv", "overwrite the trace"),
    ];
    for (options, cure) in cases {
        let message = shell.refusal(2, &format!("run t.csv {options}"));
        assert!(message.contains(cure), "{message}");
    }
    assert!(shell.refusal(1, "run absent.csv").contains("absent.csv"));
}

#[test]
fn a_reader_that_leaves_early_causes_no_message() {
    let trace: String = (0..20_000).map(|page| format!(" L {page:x}000,4\n")).collect();
    let shell = Shell::with_file("t", trace);
    let mut command = shell.command("run t --json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}
