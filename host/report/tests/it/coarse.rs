//! A coarse count is shown as what it is.

use hsc_host::Kind::{Read, Write};
use hsc_host::{ByteAddress, Cue, Mark, Place, RecordSink, Scope, Sources, Tally, Totals};
use hsc_regmap::Profile;
use hsc_report::{Diff, Histogram, Merger, Report};
use serde_json::{Value, json};

use crate::runs::{Run, at, json, plan, record, sum, timed, written};

/// A processor that polls, and a DMA engine that streams.
fn board() -> Run {
    Run::mapped(&[
        record(0, Read, at(0x1000, 12), timed(500, 4, 3)),
        record(0, Write, at(0x1000, 12), timed(100, 4, 2)),
        record(1, Read, at(0x80_0000, 12), timed(90, 256, 40)),
        record(1, Write, at(0x80_0000, 17), timed(300, 256, 70)),
        record(1, Write, None, timed(10, 256, 90)),
    ])
}

fn watching(first: u64, last: u64, sources: &[u8]) -> Scope {
    let mut scope = Scope::default();
    scope.window = Some([first, last].map(|it| ByteAddress::new(it).to_word()).into());
    scope.sources = Sources::only(sources.iter().copied());
    scope
}

#[test]
fn the_terminal_puts_sources_first_and_ends_with_the_way_to_zoom_in() {
    let mut report = board().report();
    report.command = Some("hsc run a.vcd".into());
    insta::assert_snapshot!(written(|out| report.write_text(20, out)));
}

#[test]
fn csv_has_the_released_columns_first_and_every_count() {
    insta::assert_snapshot!(written(|out| board().report().write_csv(out)));
}

#[test]
fn json_keeps_coarse_counts_out_of_the_ranges_and_of_the_advice() {
    let report = json(&board().report());
    assert_eq!(json!([report["exact"], report["totals"]["resolved"]]), json!([false, 690]));
    let place = |row: &Value| {
        json!([row["dst"], row["address"], row["bytes"], row["count"], row["at_most"]])
    };
    assert_eq!(place(&report["ranges"][1]), json!([0, "0x800000", 4096, 90, 400]));
    assert_eq!(place(&report["coarse"][0]), json!([0, "0x800000", 131_072, 300, 400]));
    assert_eq!(place(&report["coarse"][1]), json!([null, null, null, 10, 400]));
    assert_eq!(report["matrix"][1], json!({"src": 1, "dst": 0, "count": 390}));
    assert_eq!(json!([report["sharing_known"], report["placement"]]), json!([false, null]));
}

#[test]
fn the_page_has_bounds_and_sources_first_but_no_command() {
    let mut report = board().report();
    report.command = Some("hsc run /home/private/a.vcd".into());
    let page = written(|out| report.write_html(out));
    let parts =
        ["69.0% resolved", "not drawn", ">Sources<", ">Latency<", ">at most<", "0x800000+0x20000"];
    assert!(parts.map(|part| page.find(part).expect(part)).is_sorted());
    assert!(!page.contains("private"));
    // The lists are public, and a program may cut one short.
    report.sources.truncate(1);
    assert!(written(|out| report.write_html(out)).contains(">0x800000<"));
}

#[test]
fn an_input_that_is_not_whole_has_no_upper_bounds() {
    let mut run = board();
    run.facts.cut_short = true;
    let report = json(&run.report());
    assert_eq!(
        json!([report["ranges"][0]["at_most"], report["coarse"][0]["at_most"]]),
        json!([null, null])
    );
}

#[test]
fn zooming_stays_inside_what_was_watched_and_ends() {
    let zoom = |scope, place| {
        let records = [record(1, Read, place, timed(9, 4, 1))];
        Run { scope: Some(scope), ..Run::mapped(&records) }.report().zoom()
    };
    let part = watching(0x1_8000, 0x2_7fff, &[1]);
    assert_eq!(zoom(part, at(0x2_0000, 17)), Some(watching(0x2_0000, 0x2_7fff, &[1])));
    assert_eq!(zoom(part, at(0, 22)), Some(watching(0x1_8000, 0x1_ffff, &[1])));
    assert_eq!(zoom(watching(0x1000, 0x1fff, &[1]), at(0, 22)), None);
    assert_eq!(zoom(part, at(0x2_0000, 12)), None);
    assert_eq!(zoom(Scope::default(), None), None);
}

#[test]
fn a_report_says_what_was_watched_and_is_summed_only_with_its_like() {
    let mut scope = watching(0x1000, 0x1fff, &[0, 3]);
    (scope.start, scope.stop) =
        (Some(Cue::Pin), Some(Cue::Address(ByteAddress::new(64).to_word())));
    let run = Run { scope: Some(scope), ..Run::mapped(&board().records[..2]) };
    let report = json(&run.report());
    let watch = json!({"addresses": ["0x1000", "0x1fff"], "sources": [0, 3], "start_at": "pin", "stop_at": "0x40"});
    assert_eq!((&report["settings"]["watch"], &report["exact"]), (&watch, &json!(true)));
    assert!(
        report["notes"][0]
            .as_str()
            .unwrap()
            .contains("0x1000 to 0x1fff; source ids 0, 3; from the pin")
    );
    assert!(sum(&[&run, &board()]).unwrap_err().to_string().contains("but c has (everything)"));
}

#[test]
fn what_one_end_saw_finely_and_the_other_coarsely_counts_once() {
    let to_node_0 = |place| Run::mapped(&[record(1, Write, place, timed(50, 4, 1))]);
    for (place, is_complete) in [(at(0x1000, 12), true), (at(0, 17), true), (None, false)] {
        let mut receiver = to_node_0(place);
        receiver.facts.receivers = vec![0];
        let report = sum(&[&to_node_0(at(0x1000, 12)), &receiver]).unwrap();
        assert_eq!(
            (report.totals.counted, report.seen_twice, report.complete),
            (50, 50, is_complete)
        );
        assert_eq!(report.usage_of_all().all(), timed(50, 4, 1));
    }
}

#[test]
fn a_diff_gives_bounds_and_the_change_by_source() {
    let mut fine = board();
    fine.records[3..].iter_mut().for_each(|record| record.place = at(0x80_0000, 12));
    fine.records[3].tally = timed(300, 256, 20);
    let (before, after) = (board().report(), fine.report());
    let diff = Diff::new(["a", "b"], [&before, &after]).unwrap();
    insta::assert_snapshot!(written(|out| diff.write_text(20, out)));
    let diff: Value = serde_json::from_str(&written(|out| diff.write_json(out))).unwrap();
    assert_eq!(diff["totals"]["resolved"]["change"], 310);
    assert_eq!(diff["coarse"][0]["count"]["change"], -300);
    assert_eq!(diff["sources"][0]["write_latency"]["sum"]["change"], -15_000);
}

#[test]
fn counters_that_missed_events_are_not_exact_though_the_ranges_are() {
    let mut histogram = Histogram::new(&plan());
    histogram.mark(Mark::StaticLost(7)).unwrap();
    let mut report = Report::new(Profile::WIDE, plan(), Totals::default(), histogram);
    assert!(report.is_exact());
    report.counters = Some(vec![("hits".into(), 3)]);
    assert!(!report.is_exact() && report.has_exact_ranges());
    assert_eq!(json(&report)["static_lost"], 7);
    assert!(written(|out| report.write_text(1, out)).contains("FRL_stat missed 7 events"));
}

#[test]
fn kept_records_of_frl_map_are_in_every_form() {
    let capture = Run::mapped(&board().records[3..]).capture();
    let report = Merger::new(true, 9).with_capture("c", &capture[..]).unwrap().finish().unwrap();
    let last = &json(&report)["records"][1];
    assert_eq!(
        json!([last["bytes"], last["count"], last["written_bytes"]]),
        json!([null, 10, 2560])
    );
    let csv = written(|out| report.write_csv(out));
    assert!(csv.contains("\n1,0,0x800000,300,write,flushed,,131072,0,76800,76800,"), "{csv}");
    assert!(
        written(|out| report.write_text(0, out))
            .contains("anywhere             1          10  write")
    );
}

#[test]
fn counts_and_ranges_beyond_the_limits_are_errors() {
    let huge = record(0, Read, None, Tally::new(u64::MAX / 2, None, None));
    assert!(Histogram::new(&plan()).accept_map(&[huge, huge]).is_err());
    let wide = |dst| {
        record(0, Read, Some(Place::new(dst, ByteAddress::new(0).to_word(), 20)), timed(1, 1, 1))
    };
    assert!(Histogram::new(&plan()).with_limit(2).accept_map(&[0, 1, 2].map(wide)).is_err());
}
