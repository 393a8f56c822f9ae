use std::fs::{self, File};

use hsc_analysis::Merger;
use serde_json::json;

use crate::epochs::Script;
use crate::shell::Shell;

const TRACE: &str = "src,dst,address,type\n0,1,0x1008,read\n2,1,0x5000,write\n0,1,0x1004,write\n";
const CONFIG: &str = r#"
    event = [{ name = "low", from = 0x1000, to = 0x2fff }]
    counter = [{ name = "low_reads", count = "low" }]
"#;
/// Never to be written again: every later release must read these very bytes.
const VERSION_1: &[u8] = include_bytes!("version-1.hsc");
/// The same for version 1.1: rank 1 of 3, which took three writes from node 0 and sent one to node 2.
const VERSION_1_1: &[u8] = include_bytes!("version-1.1.hsc");
/// The same for version 1.2: two writes of source 0, from a table with a `src` column.
const VERSION_1_2: &[u8] = include_bytes!("version-1.2.hsc");
/// The same for version 1.3: four accesses with sizes, counted by FRL_dyn.
const VERSION_1_3: &[u8] = include_bytes!("version-1.3.hsc");
/// The same accesses, counted by FRL_map in a window.
const MAP_1_3: &[u8] = include_bytes!("map-1.3.hsc");
/// The same for version 1.4: a system's reads, recorded by FRL_dyn, with two that were too wide.
const VERSION_1_4: &[u8] = include_bytes!("version-1.4.hsc");
/// The same for version 1.5: two sources that take turns at different words.
const VERSION_1_5: &[u8] = include_bytes!("version-1.5.hsc");
/// The same accesses, behind caches of one line.
const CACHE_1_5: &[u8] = include_bytes!("cache-1.5.hsc");
/// What `hsc unpack` wrote in version 1.1 without `--lost`.
const DUMP_1_1: &[u8] = include_bytes!("dump-1.1.hsc");

fn captured() -> Shell {
    let shell = Shell::with_file("t.csv", TRACE);
    shell.hsc("run t.csv -o a.hsc");
    shell
}

#[test]
fn a_capture_of_version_1_gives_its_report() {
    let shell = Shell::with_file("c", VERSION_1);
    insta::assert_snapshot!("version_1_json", shell.hsc("report c --records --json"));
    insta::assert_snapshot!("version_1_text", shell.hsc("report c") + &shell.hsc("report c --csv"));
}

#[test]
fn a_capture_of_version_1_1_keeps_its_rank_and_its_receivers() {
    let shell = Shell::with_file("t.csv", "src,dst,address,type\n0,1,0x1000,write\n");
    fs::write(shell.path("old"), VERSION_1_1).unwrap();
    shell.hsc("run t.csv -o new --rank 0");
    let sum = shell.json("report old new");
    assert_eq!([&sum["totals"]["counted"], &sum["seen_twice"]], [4, 1]);
    assert_eq!(sum["notes"][0], "There is no capture of rank 2.");
}

#[test]
fn a_capture_of_version_1_2_knows_that_its_one_source_was_named() {
    let report = Shell::with_file("c", VERSION_1_2).json("report c");
    assert_eq!(VERSION_1_2[8..12], [1, 0, 2, 0]);
    assert_eq!(VERSION_1_2[169..177], [2, 0, 0, 0, 0, 0, 0, 0], "the header's record format");
    assert_eq!(report["matrix"], json!([{"src": 0, "dst": 1, "count": 2}]));
    assert_eq!([&report["exact"], &report["sharing_known"]], [true, true]);
}

#[test]
fn a_capture_of_version_1_3_has_bytes_and_the_major_version_of_released_readers() {
    let report = Shell::with_file("c", VERSION_1_3).json("report c");
    assert_eq!(VERSION_1_3[8..12], [1, 0, 3, 0]);
    let page = &report["ranges"][0];
    assert_eq!([&page["count"], &page["read_bytes"], &page["written_bytes"]], [2, 4, 64]);
    assert_eq!([&report["exact"], &page["read_latency"]], [&json!(true), &json!(null)]);
}

#[test]
fn a_capture_of_frl_map_in_version_1_3_knows_what_was_watched() {
    let report = Shell::with_file("c", MAP_1_3).json("report c");
    assert_eq!(MAP_1_3[8..12], [2, 0, 3, 0]);
    let watch = json!({"addresses": ["0x1000", "0x2fff"], "sources": [1, 2], "start_at": null, "stop_at": "0x9000"});
    assert_eq!(report["settings"]["watch"], watch);
    let (totals, line) = (&report["totals"], &report["ranges"][1]);
    assert_eq!([&totals["resolved"], &totals["filtered"], &line["written_bytes"]], [3, 1, 64]);
    assert_eq!([&line["address"], &line["bytes"]], [&json!("0x1040"), &json!(64)]);
}

#[test]
fn a_capture_of_version_1_4_has_names_and_taps_and_the_major_version_of_released_readers() {
    let report = Shell::with_file("c", VERSION_1_4).json("report c");
    assert_eq!(VERSION_1_4[8..12], [1, 0, 4, 0]);
    let xbar = json!({
        "name": "xbar", "protocol": "axi", "sources": [4, 5], "clock": "xbar_clk",
        "seen": 7, "counted": 5, "filtered": 0, "lost": 2,
    });
    assert_eq!([&report["taps"][1], &report["taps"][0]["filtered"]], [&xbar, &json!(1)]);
    assert_eq!([0, 1, 2].map(|row| &report["sources"][row]["name"]), ["dma", "cpu", "gpu"]);
}

#[test]
fn captures_of_version_1_5_have_handovers_or_a_cache_and_the_major_version_of_released_readers() {
    assert_eq!([&VERSION_1_5[8..12], &CACHE_1_5[8..12]], [[1, 0, 5, 0]; 2]);
    let shared = &Shell::with_file("c", VERSION_1_5).json("report c")["sharing"][0];
    assert_eq!([&shared["handovers"], &shared["false_sharing"]], [&json!(3), &json!(true)]);
    let cache = &Shell::with_file("c", CACHE_1_5).json("report c")["cache"];
    let keys = ["bytes", "ways", "line", "accesses", "fills", "write_backs", "dirty"];
    assert_eq!(keys.map(|key| &cache[key]), [64, 1, 64, 5, 3, 1, 0]);
}

#[test]
fn an_old_capture_of_a_dump_claims_no_more_than_it_knows() {
    let report = Shell::with_file("c", DUMP_1_1).json("report c");
    assert_eq!(report["totals"]["counted"], 2);
    assert_eq!([&report["exact"], &report["sharing_known"]], [false, false]);
}

#[test]
fn report_prints_just_what_run_printed() {
    let shell = Shell::with_file("t.csv", TRACE);
    let config = CONFIG.replace("{ name = \"low\",", "{ name = \"low\", node = 1,");
    fs::write(shell.path("c.toml"), config).unwrap();
    let settings = [
        "--epoch 1 --config c.toml",
        "--granularity 2MiB --type write",
        "--profile classic --window anchored --granularity 12 --no-split",
    ];
    for settings in settings {
        for output in ["--top 1", "--records", "--json --records", "--csv", "--csv --records"] {
            let printed = shell.hsc(&format!("run t.csv -o a.hsc {settings} {output}"));
            assert_eq!(shell.hsc(&format!("report a.hsc {output}")), printed);
        }
    }
    assert_eq!(shell.json("run t.csv --epoch 1 --config c.toml")["counters"]["low_reads"], 2);
}

#[test]
fn a_cut_capture_says_so_and_a_damaged_one_names_the_place() {
    let shell = captured();
    let mut file = fs::read(shell.path("a.hsc")).unwrap();
    fs::write(shell.path("cut"), &file[..file.len() - 1]).unwrap();
    let report = shell.json("report cut");
    assert_eq!([&report["complete"], &report["exact"]], [false, false]);
    assert_eq!(report["totals"], shell.json("report a.hsc")["totals"]);
    assert!(shell.hsc("report cut").contains("note: The capture is cut off"));

    file[30] ^= 1;
    fs::write(shell.path("bad"), file).unwrap();
    assert!(shell.refusal(1, "report bad").contains("bad: damaged in the chunk at byte 12"));
    assert!(shell.refusal(1, "report t.csv").contains("hsc run TRACE -o CAPTURE"));
}

#[test]
fn at_every_cut_the_ranges_and_the_timeline_add_up_to_the_count() {
    let mut opened = 0;
    for length in 0..VERSION_1.len() {
        let Ok(merger) = Merger::new(false, 100).with_capture("c", &VERSION_1[..length]) else {
            assert_eq!(opened, 0);
            continue;
        };
        let report = merger.finish().unwrap();
        let columns = &report.timeline.as_ref().unwrap().columns;
        let cells = columns.iter().flat_map(|column| &column.cells).map(|cell| cell.1).sum();
        let ranges: u64 = report.ranges.iter().map(|range| range.count).sum();
        assert_eq!([ranges, cells], [report.totals.counted; 2]);
        assert!(report.totals.is_balanced() && !report.is_exact());
        opened += 1;
    }
    assert!(opened > 500);
}

#[test]
fn captures_are_summed_unless_they_clash_or_are_one() {
    let shell = captured();
    shell.hsc("run t.csv -o b.hsc --node 1 --epoch 2");
    let sum = shell.json("report b.hsc a.hsc");
    assert_eq!([&sum["totals"]["seen"], &sum["ranges"][0]["count"]], [6, 4]);
    assert!(sum["notes"][0].as_str().unwrap().contains("no timeline"));

    fs::copy(shell.path("a.hsc"), shell.path("copy")).unwrap();
    assert!(shell.refusal(1, "report a.hsc copy").contains("a.hsc and copy are the same capture"));
    let clashes = [
        ("--granularity 64", "a.hsc has granularity 4 KiB, but c has 64 B"),
        ("--type read", "type all"),
        ("--no-split", "split on"),
        ("--profile soc", "profile wide"),
    ];
    for (option, clash) in clashes {
        shell.hsc(&format!("run t.csv -o c {option}"));
        assert!(shell.refusal(1, "report a.hsc c").contains(clash));
        assert!(shell.refusal(1, "diff a.hsc c").contains(clash));
    }
}

#[test]
fn threads_meet_by_their_own_numbers_in_a_sum_and_in_a_diff() {
    let shell = Shell::new();
    for (name, threads, sources) in [("a", [900, 40], [0, 0, 1]), ("b", [40, 900], [1, 1, 0])] {
        let mut script = Script::new(sources.map(|src| (0, src, 0x1000)));
        script.facts.threads = threads.into();
        fs::write(shell.path(name), script.measure("none", None).1).unwrap();
    }
    let rows = shell.hsc("report a b --csv");
    assert!(
        rows.ends_with("\n900,0,0x1000,4096,4,4,0,0,2\n40,0,0x1000,4096,2,2,0,0,2\n"),
        "{rows}"
    );
    assert_eq!(shell.json("diff a b")["ranges"], json!([]));
}

#[test]
fn a_diff_puts_the_largest_change_first() {
    let shell = captured();
    fs::write(shell.path("u.csv"), TRACE.replace("0,1,0x100", "2,1,0x500") + "3,0,0x0,read")
        .unwrap();
    shell.hsc("run u.csv -o b.hsc");
    insta::assert_snapshot!("diff", shell.hsc("diff a.hsc b.hsc --top 2"));
    let diff = shell.json("diff a.hsc b.hsc");
    assert_eq!(diff["ranges"][0]["count"], json!({"before": 2, "after": 0, "change": -2}));
    assert_eq!(diff["totals"]["seen"]["change"], 1);
}

#[test]
fn a_counter_s_name_cannot_become_a_formula() {
    let mut report = Script::new([]).measure("none", None).0;
    let names = ["=1+1", " @A1", "a;-2", "b,\"c\"", "\t+3"];
    report.counters = Some(names.map(|name| (name.to_owned(), 1)).into());
    let mut csv = Vec::new();
    report.write_csv(&mut csv).unwrap();
    let csv = String::from_utf8(csv).unwrap();
    let cells = csv.lines().filter_map(|line| line.strip_prefix(",,,,1,,,,,"));
    let expected = ["\"'=1+1\"", "\"' @A1\"", "\"a;'-2\"", "\"b,\"\"c\"\"\"", "\"\u{fffd}+3\""];
    assert_eq!(Vec::from_iter(cells), expected);
}

#[test]
fn a_run_that_is_refused_leaves_every_file_as_it_was() {
    let shell = captured();
    let before = fs::read(shell.path("a.hsc")).unwrap();
    let message = shell.refusal(1, "run t.csv -o a.hsc --max-ranges 1");
    assert!(message.contains("more than 1 distinct ranges") && message.contains("--granularity"));
    assert!(shell.refusal(1, "report a.hsc --max-ranges 1").contains("--max-ranges"));
    shell.hsc("report a.hsc --max-ranges 2");
    assert!(shell.refusal(2, "run t.csv -o a.hsc --epoch 10us").contains("no times"));
    assert!(shell.refusal(2, "run t.csv -o ./t.csv").contains("overwrite the trace"));
    assert!(shell.refusal(2, "run t.csv -o w --vcd ./w").contains("overwrite the waveform"));
    let mut piped = shell.command("run - -o t.csv");
    let piped = piped.stdin(File::open(shell.path("t.csv")).unwrap()).output().unwrap();
    assert_eq!(piped.status.code(), Some(2));
    assert_eq!(fs::read(shell.path("a.hsc")).unwrap(), before);
    assert_eq!(fs::read_dir(shell.path("")).unwrap().count(), 2);
}
