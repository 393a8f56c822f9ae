//! Named sources and taps, in reports, sums and diffs.

use hsc_host::{Kind, MapRecord, Scope, SourceFacts, Sources, Tally, TapFacts, Totals};
use hsc_regmap::Profile;
use hsc_report::{Diff, Histogram, Merger, Report};
use serde_json::{Value, json};

use crate::runs::{Run, at, json, plan, record, sum, timed, written};

/// Each tap's name, first source, sources' names and `seen`.
fn facts(taps: &[(&str, u16, &[&str], u64)]) -> SourceFacts {
    let mut facts = SourceFacts::default();
    for &(name, first, sources, seen) in taps {
        let mut tap = TapFacts::new(name, "axi", first..=first + sources.len() as u16 - 1);
        (tap.seen, tap.lost) = (Some(seen), Some(0));
        facts.names.extend((first..).zip(sources.iter().map(|&name| name.to_owned())));
        facts.taps.push(tap);
    }
    facts
}

fn writes(src: u16, count: u64) -> MapRecord {
    record(src, Kind::Write, at(0x1000, 12), Tally::new(count, None, None))
}

/// Each tap has one source, which made so many writes.
fn run(taps: &[(&str, u16, u64)]) -> Run {
    let listed =
        taps.iter().map(|(name, id, count)| (*name, *id, std::slice::from_ref(name), *count));
    let busy = taps.iter().filter(|(.., count)| *count > 0);
    let records = Vec::from_iter(busy.map(|&(_, id, count)| writes(id, count)));
    Run { facts: facts(&Vec::from_iter(listed)), ..Run::mapped(&records) }
}

/// `cpu` waits, `dma` moves the bytes on a clock of its own, and `gpu` beside it does nothing.
fn system() -> Run {
    let mut facts = facts(&[("cpu", 0, &["cpu"], 70), ("xbar", 4, &["dma", "gpu"], 40)]);
    (facts.taps[0].protocol, facts.taps[1].clock) = ("ahb".into(), Some("xbar_clk".into()));
    let records = [
        record(0, Kind::Read, at(0x1000, 12), timed(50, 4, 30)),
        record(0, Kind::Write, at(0x8000, 12), timed(10, 4, 20)),
        record(4, Kind::Write, at(0x8000, 12), timed(40, 256, 9)),
    ];
    Run { facts, filtered: 10, ..Run::mapped(&records) }
}

fn columns(rows: &Value, keys: &[&str]) -> Value {
    let row = |row: &Value| Value::from_iter(keys.iter().map(|&key| row[key].clone()));
    rows.as_array().unwrap().iter().map(row).collect()
}

fn sources(report: &Report) -> Value {
    columns(&json(report)["sources"], &["src", "name", "count"])
}

fn laws(report: &Report) -> Value {
    columns(&json(report)["taps"], &["seen", "counted", "filtered", "lost"])
}

fn text(report: &Report) -> String {
    written(|out| report.write_text(20, out))
}

#[test]
fn the_terminal_says_which_master_moves_the_bytes_and_which_one_waits() {
    insta::assert_snapshot!(text(&system().report()));
}

#[test]
fn json_has_the_taps_and_every_named_source() {
    let report = system().report();
    assert_eq!(sources(&report), json!([[0, "cpu", 60], [4, "dma", 40], [5, "gpu", 0]]));
    let taps = json!([
        {"name": "cpu", "protocol": "ahb", "sources": [0], "clock": null,
         "seen": 70, "counted": 60, "filtered": 10, "lost": 0},
        {"name": "xbar", "protocol": "axi", "sources": [4, 5], "clock": "xbar_clk",
         "seen": 40, "counted": 40, "filtered": 0, "lost": 0},
    ]);
    let all = json(&report);
    assert_eq!([&all["taps"], &all["exact"]], [&taps, &json!(true)]);
    assert_eq!(all["sharing"][0]["writers"], json!([0, 4]));
}

#[test]
fn exact_counts_alone_have_their_sources_and_only_a_source_that_did_nothing_is_idle() {
    let mut run = run(&[("cpu", 0, 3), ("dma", 1, 0), ("usb", 2, 0)]);
    (run.filtered, run.facts.taps[2].seen) = (9, Some(9));
    run.scope.as_mut().unwrap().sources = Sources::only([0, 1]);
    insta::assert_snapshot!(text(&run.report()));
}

#[test]
fn csv_has_the_names_after_every_other_column() {
    let named = run(&[("cpu", 0, 3), ("dma", 1, 2)]);
    let unnamed = Run { facts: SourceFacts::default(), ..named.clone() };
    for keep_records in [false, true] {
        let csv = |run: &Run| {
            let merger = Merger::new(keep_records, 9).with_capture("c", &run.capture()[..]);
            written(|out| merger.unwrap().finish().unwrap().write_csv(out))
        };
        let (named, unnamed) = (csv(&named), csv(&unnamed));
        let more = unnamed.lines().zip(["src_name", "cpu", "dma"]);
        assert_eq!(named, String::from_iter(more.map(|(line, name)| format!("{line},{name}\n"))));
    }
}

#[test]
fn names_stay_text_in_every_form() {
    let (odd, long) = ("=1,\"<b>\x1b[2J\n", "x".repeat(100_000) + ".m0");
    let mut run = run(&[(odd, 0, 3), (&long, 1, 2)]);
    (run.facts.taps[0].protocol, run.facts.taps[0].clock) = (odd.into(), Some(odd.into()));
    let merger = Merger::new(true, 9).with_capture("c", &run.capture()[..]);
    let (report, with_records) = (run.report(), merger.unwrap().finish().unwrap());
    let empty = Run::mapped(&[]).report();
    let diff = Diff::new(["a", "b"], [&report, &empty]).unwrap();
    let page = written(|out| report.write_html(out));
    for shown in [text(&with_records), written(|out| diff.write_text(9, out)), page.clone()] {
        assert!(shown.contains("\u{fffd}[2J") && !shown.contains('\x1b'), "{shown}");
        assert!(shown.contains("xx.m0") && !shown.contains(&"x".repeat(100)));
    }
    assert!(page.contains("&lt;b&gt;") && !page.contains("\"<b>"));
    let csv = written(|out| report.write_csv(out));
    assert!(csv.contains(",\"'=1,\"\"<b>\u{fffd}[2J\u{fffd}\"\n"));
    assert_eq!(sources(&report), json!([[0, odd, 3], [1, long, 2]]));
}

#[test]
fn the_page_has_the_taps_and_the_names() {
    let page = written(|out| system().report().write_html(out));
    let (taps, ranges) = page.split_once("<h2>Hot ranges").unwrap();
    assert!(taps.contains("<h2>Taps") && taps.contains(">xbar_clk<") && taps.contains(">idle<"));
    assert!(ranges.contains("<td>dma</td>") && ranges.contains(">cpu,dma<"), "{ranges}");
}

#[test]
fn taps_that_contradict_the_totals_or_the_records_are_not_exact() {
    type Upset = fn(&mut [TapFacts]);
    let cases: [(Upset, &str); 4] = [
        (|taps| taps[0].seen = Some(71), "`seen` is 111 in all, but the total is 110"),
        (|taps| taps[0].lost = Some(1), "`lost` is 1 in all, but the total is 0"),
        (|taps| (taps[0].seen, taps[1].seen) = (Some(71), Some(39)), "xbar saw 39 events, but 40"),
        (|taps| taps[1].sources = 5..=5, "source 4, which belongs to no tap"),
    ];
    for (upset, cause) in cases {
        let mut run = system();
        upset(&mut run.facts.taps);
        let direct = Run { facts: SourceFacts::default(), ..system() }.report();
        for report in [run.report(), direct.with_facts(run.facts.clone())] {
            assert!(!report.is_exact() && report.taps()[0].seen.is_none());
            assert!(matches!(&report.notes()[..], [note] if note.contains(cause)), "{cause}");
        }
    }
    let [mut more, mut fewer] = [system(), system()];
    (more.facts.taps[0].seen, fewer.facts.taps[0].seen) = (Some(71), Some(69));
    assert!(!sum(&[&more, &fewer]).unwrap().is_exact(), "two faults must not cancel");
}

#[test]
fn what_a_monitor_lost_behind_a_reader_is_a_tap_s_only_if_nothing_was_filtered() {
    let mut run = run(&[("cpu", 0, 3), ("dma", 1, 2)]);
    (run.lost, run.facts.taps[1].seen) = (5, Some(7));
    assert_eq!(laws(&run.report()), json!([[3, 3, 0, 0], [7, 2, 0, 5]]));
    (run.lost, run.filtered) = (4, 1);
    assert_eq!(laws(&run.report()), json!([[3, 3, null, null], [7, 2, null, null]]));
}

#[test]
fn a_cut_capture_keeps_its_names_and_knows_only_what_its_records_say() {
    let capture = system().capture();
    let merger = Merger::new(false, 9).with_capture("c", &capture[..capture.len() - 1]);
    let report = merger.unwrap().finish().unwrap();
    assert_eq!(laws(&report), json!([[null, 60, null, null], [null, 40, null, null]]));
    assert!(text(&report).contains("gpu") && !text(&report).contains("idle"));
}

#[test]
fn frl_stat_alone_has_no_count_by_tap_or_source() {
    let totals = Totals { seen: 110, counted: 100, filtered: 10, lost: 0 };
    let report = Report::new(Profile::WIDE, plan(), totals, Histogram::new(&plan()));
    let report = report.with_facts(system().facts);
    assert_eq!(laws(&report), json!([[70, null, null, 0], [40, null, null, 0]]));
    assert_eq!((sources(&report), report.is_exact()), (json!([]), true));
}

#[test]
fn a_sum_meets_sources_by_name() {
    let first = run(&[("cpu", 0, 10), ("dma", 1, 20)]);
    let same = sum(&[&first, &first]).unwrap();
    assert_eq!((sources(&same), same.notes()), (json!([[1, "dma", 40], [0, "cpu", 20]]), vec![]));

    let mut second = run(&[("dma", 0, 1)]);
    second.facts = facts(&[("dma", 0, &["dma"], 1), ("xbar", 1, &["a", "b"], 2)]);
    second.records.push(writes(2, 2));
    let both = sum(&[&first, &second]).unwrap();
    assert_eq!(sources(&both), json!([[1, "dma", 21], [0, "cpu", 10], [3, "b", 2], [2, "a", 0]]));
    let taps = columns(&json(&both)["taps"], &["name", "sources", "seen", "counted"]);
    assert_eq!(taps, json!([["cpu", [0], 10, 10], ["dma", [1], 21, 21], ["xbar", [2, 3], 2, 2]]));
    assert!(both.is_exact() && both.notes()[0].contains("summed by name"));
}

#[test]
fn a_sum_that_could_mix_masters_up_is_refused() {
    let first = run(&[("cpu", 0, 10), ("dma", 1, 20)]);
    let refusal = |other: &Run| sum(&[&first, other]).unwrap_err().to_string();
    assert!(refusal(&Run::mapped(&[writes(0, 1)])).contains("names its sources and c does not"));

    let mut other = run(&[("cpu", 0, 1)]);
    other.facts.taps[0].clock = Some("fast".into());
    assert!(
        refusal(&other).contains("cpu (axi, on fast), whose name or sources clash with cpu (axi)")
    );
    other.facts = facts(&[("xbar", 0, &["dma", "cpu"], 1)]);
    assert!(refusal(&other).contains("xbar (axi, 2 sources)"));

    let mut scope = Scope::default();
    scope.sources = Sources::only([0]);
    let watching = |name| Run { scope: Some(scope), ..run(&[(name, 0, 1)]) };
    let error = sum(&[&watching("cpu"), &watching("dma")]).unwrap_err().to_string();
    assert!(error.contains("c has watched cpu, but c has dma"), "{error}");
}

#[test]
fn a_diff_meets_sources_by_name_and_says_which_have_no_partner() {
    let before = run(&[("cpu", 0, 10), ("dma", 1, 20), ("usb", 2, 5)]).report();
    let after = run(&[("dma", 0, 20), ("gpu", 1, 7), ("cpu", 2, 12)]).report();
    let diff = Diff::new(["a", "b"], [&before, &after]).unwrap();
    insta::assert_snapshot!(written(|out| diff.write_text(20, out)));
    let json: Value = serde_json::from_str(&written(|out| diff.write_json(out))).unwrap();
    let sources = columns(&json["sources"], &["src", "name"]);
    assert_eq!(sources, json!([[3, "gpu"], [2, "usb"], [0, "cpu"], [1, "dma"]]));
    let cpu = &json["ranges"][2];
    assert_eq!([&cpu["src"], &cpu["at_most"]["after"]], [0, 12]);
}

#[test]
fn a_diff_with_an_unnamed_side_goes_by_number_and_says_so() {
    let (before, after) = (Run::mapped(&[writes(1, 4)]).report(), run(&[("dma", 1, 5)]).report());
    let diff = Diff::new(["a", "b"], [&before, &after]).unwrap();
    assert_eq!(diff.notes, ["Only b names its sources, so they are compared by number."]);
    let [range] = diff.ranges[..] else { panic!("{:?}", diff.ranges) };
    assert_eq!((diff.source_name(range.src), range.count.difference()), (Some("dma"), 1));
}
