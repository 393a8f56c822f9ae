//! Bytes and latencies are right, or they are null.

use hsc_host::Kind::{Lock, Read, Unknown, Write};
use hsc_host::{MapRecord, Mark, RecordSink, Tally, Totals};
use hsc_regmap::Profile;
use hsc_report::{Diff, Histogram, Order, Report};
use serde_json::json;

use crate::runs::{Run, at, dynamic, json, plan, record, sum, timed, written};

/// The first is the busiest, the second moves the most, and the third is the slowest.
fn three() -> [MapRecord; 3] {
    [
        record(0, Read, at(0x1000, 12), timed(600, 4, 3)),
        record(1, Write, at(0x2000, 12), timed(300, 256, 40)),
        record(2, Read, at(0x3000, 12), timed(100, 64, 90)),
    ]
}

#[test]
fn frl_dyn_with_a_meter_and_frl_map_give_the_same_rows_and_are_summed() {
    let (metered, mapped) = (Run::metered(&three()), Run::mapped(&three()));
    let reports = [&metered, &mapped].map(|run| json(&run.report()));
    assert!(["exact", "ranges", "sources"].iter().all(|&key| reports[0][key] == reports[1][key]));
    let latency = json!({"count": 600, "sum": 24_000, "max": 40, "waited": 600});
    let expected = json!({
        "src": 1, "dst": 0, "address": "0x2000", "bytes": 4096, "count": 600, "at_most": 600,
        "reads": 0, "writes": 600, "locks": 0, "records": 2,
        "read_bytes": 0, "written_bytes": 153_600, "moved_bytes": 153_600,
        "read_latency": {"count": 0, "sum": 0, "max": 0, "waited": 0},
        "write_latency": latency, "latency": latency,
    });
    assert_eq!(json(&sum(&[&metered, &mapped]).unwrap())["ranges"][1], expected);
}

#[test]
fn a_sum_with_less_measured_knows_less_of_the_ranges_that_both_have() {
    let bytes_only =
        Run::mapped(&[record(0, Write, at(0x1000, 12), Tally::new(5, Some(20), None))]);
    let counts_only = Run::mapped(&[record(1, Write, at(0x2000, 12), Tally::new(5, None, None))]);
    let report = json(&sum(&[&Run::mapped(&three()), &bytes_only, &counts_only]).unwrap());
    for list in ["ranges", "sources"] {
        let known = |row: usize| {
            json!([report[list][row]["read_bytes"], report[list][row]["read_latency"]["max"]])
        };
        assert_eq!(json!([0, 1, 2].map(known)), json!([[2400, null], [null, null], [6400, 90]]));
    }
    assert!(report["notes"][0].as_str().unwrap().contains("only some of the events"));
}

#[test]
fn a_meter_that_is_behind_or_ahead_of_the_records_gives_nothing() {
    let [first, second, third] = three();
    let mut histogram = Histogram::new(&plan());
    histogram.mark(Mark::Metered(&[first, second, second, third])).unwrap();
    histogram.accept(&[first, first, second].each_ref().map(dynamic)).unwrap();
    let report = Report::new(Profile::WIDE, plan(), Totals::default(), histogram);
    let bytes = report.ranges.iter().map(|range| (range.count, report.usage(range).all().bytes));
    assert_eq!(Vec::from_iter(bytes), [(1200, None), (300, None)]);
}

#[test]
fn bytes_of_locks_and_of_no_known_kind_are_only_in_the_whole() {
    let of = |kind| {
        let records = [three()[0], record(0, kind, at(0x1000, 12), timed(2, 8, 1))];
        let range = json(&Run::mapped(&records).report())["ranges"][0].take();
        json!([range["read_bytes"], range["written_bytes"], range["moved_bytes"]])
    };
    assert_eq!([of(Lock), of(Unknown)], [json!([2400, 0, 2416]), json!([null, null, 2416])]);
}

#[test]
fn each_order_puts_another_range_and_source_first() {
    for (&order, first) in Order::ALL.iter().zip(0..) {
        let report = Run::metered(&three()).report().with_order(order);
        assert_eq!([report.ranges[0].src, report.sources[0].src], [first; 2]);
    }
    let counted = Run::mapped(&[record(0, Read, at(0, 12), Tally::new(1, None, None))]);
    assert!(counted.report().with_order(Order::Bytes).notes()[0].contains("no bytes to sort by"));
}

#[test]
fn the_terminal_says_who_moved_the_bytes_and_who_is_slow() {
    let report = Run::metered(&three()).report().with_order(Order::Bytes);
    insta::assert_snapshot!(written(|out| report.write_text(2, out)));
}

#[test]
fn a_diff_finds_a_range_that_only_became_slower_but_none_that_only_became_known() {
    let (before, mut slower, mut counted) = (Run::mapped(&three()).report(), three(), three());
    slower[2].tally = timed(100, 64, 95);
    counted.iter_mut().for_each(|record| record.tally = Tally::new(record.tally.count, None, None));
    let changed = |records: &[MapRecord]| {
        let after = Run::mapped(records).report();
        let diff = Diff::new(["a", "b"], [&before, &after]).unwrap();
        Vec::from_iter(diff.ranges.iter().map(|it| diff.usage(it).map(|side| side.mean_latency())))
    };
    assert_eq!(changed(&slower), [[Some(90.0), Some(95.0)]]);
    assert_eq!(changed(&counted).len(), 0);
}
