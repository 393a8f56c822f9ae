//! Which ranges pass between sources, how often, and whether they need to.

use std::fs;

use serde_json::{Value, json};

use crate::shell::Shell;

/// Each part is repeated. Its accesses are such as `1W8`: source 1 writes at 0x1008. A size other
/// than 4 follows a colon.
fn trace(parts: &[(&str, usize)]) -> Shell {
    let row = |access: &str| {
        let (access, bytes) = access.split_once(':').unwrap_or((access, "4"));
        let (src, rest) = access.split_at(access.find(['R', 'W', 'L']).unwrap());
        let kind = if rest.starts_with('L') { "lock" } else { &rest[..1] };
        format!("{src},{},{kind},{bytes}\n", 0x1000 + rest[1..].parse::<u64>().unwrap())
    };
    let part = |(accesses, times): &(&str, usize)| {
        accesses.split(' ').map(row).collect::<String>().repeat(*times)
    };
    Shell::with_file(
        "trace",
        format!("src,address,type,bytes\n{}", parts.iter().map(part).collect::<String>()),
    )
}

fn first(parts: &[(&str, usize)], key: &str) -> Value {
    trace(parts).json("run trace --granularity 64")["sharing"][0][key].clone()
}

#[test]
fn a_reader_beside_a_writer_is_false_sharing_also_in_a_capture() {
    let shell = trace(&[("1W0 2R8", 1000)]);
    let shared = json!([{
        "dst": 0, "address": "0x1000", "bytes": 64, "writers": [1], "writes": 1000, "contended": 0,
        "readers": [2], "reads": 1000, "handovers": 1999, "false_sharing": true
    }]);
    for counter in ["dyn", "map"] {
        let report = shell.json(&format!("run trace --granularity 64 --monitors {counter}"));
        assert_eq!([&report["sharing"], &report["sharing_known"]], [&shared, &json!(true)]);
    }
    shell.hsc("run trace --granularity 64 --csv -o capture");
    assert_eq!(shell.json("report capture")["sharing"], shared);
}

#[test]
fn a_range_that_bounces_comes_before_one_that_is_handed_over_once() {
    let shell = trace(&[("1W0", 1000), ("2W0", 1000), ("1W64 2W72", 400)]);
    let shared = &shell.json("run trace --granularity 64")["sharing"];
    let row = |index: usize| json!([shared[index]["address"], shared[index]["handovers"]]);
    assert_eq!([row(0), row(1)], [json!(["0x1040", 799]), json!(["0x1000", 1])]);
}

#[test]
fn a_turn_is_a_handover_if_it_writes_or_reads_news() {
    for (accesses, handovers) in [
        ("1R0 1W0 2R0 2W0 1R0 1W0", 2),
        ("1W0 2R0 3R0 2R0 3R0 1R0", 2),
        ("1R0 2R0 1R0 1W0", 1),
        ("1L0 2L0", 1),
        // Sources from 64 on are kept in another way.
        ("70W0 200R0 3R0 200R0 70R0 3W0 70R0 3R0 70R0", 4),
    ] {
        assert_eq!(first(&[(accesses, 1)], "handovers"), handovers, "{accesses}");
    }
    assert_eq!(
        trace(&[("1R0 2R0", 9), ("1W64", 9)]).json("run trace --granularity 64")["sharing"],
        json!([])
    );
}

#[test]
fn sharing_is_false_if_most_of_it_would_end_with_the_words_apart() {
    let verdict = |parts: &[(&str, usize)]| first(parts, "false_sharing").as_bool();
    // One thread sets the counters up and sums them, and two run one after the other.
    assert_eq!(
        verdict(&[("0W0 0W8", 1), ("1R0 1W0", 99), ("2R8 2W8", 99), ("0R0 0R8", 1)]),
        Some(true)
    );
    // A constant that all read lies beside one source's counter.
    assert_eq!(verdict(&[("0W0", 1), ("1R0 2R0 1W8", 99)]), Some(true));
    assert_eq!(verdict(&[("1W0 1W4 2R0 2R4 1W8 2R8", 9)]), Some(false));
    assert_eq!(verdict(&[("1W0:8 2R4", 9)]), Some(false));
    assert_eq!(verdict(&[("1W0:64 2R20", 9)]), Some(false));
    assert_eq!(verdict(&[("1W0:1 2W4:1", 9)]), Some(true));
    // The monitor has no address bits within a word, and a line tells nothing of what was in use.
    assert_eq!(verdict(&[("1W0:1 2W1:1", 9)]), None);
    assert_eq!(verdict(&[("1W0:64 2R0:64", 9)]), None);
}

#[test]
fn a_hot_line_is_still_judged_among_more_words_than_are_kept() {
    let shell = trace(&[("1W0 2W8", 50)]);
    let hot = fs::read_to_string(shell.path("trace")).unwrap();
    let cold = (0..300_000).map(|word| format!("3,{},W,4\n", 0x10000 + 4 * word));
    fs::write(shell.path("trace"), hot + &cold.collect::<String>() + "4,0x10000,R,4\n").unwrap();
    let shared = &shell.json("run trace")["sharing"];
    let row = |index: usize| json!([shared[index]["handovers"], shared[index]["false_sharing"]]);
    assert_eq!([row(0), row(1)], [json!([99, true]), json!([1, null])]);
}

#[test]
fn handovers_are_of_the_accesses_that_were_counted() {
    let shell = trace(&[("1W0 2R0 3W0 1W32", 10)]);
    for (options, handovers) in
        [("", 30), ("--type write", 20), ("--sources 1,2", 20), ("--addresses 0x1000+16", 29)]
    {
        let report = shell.json(&format!("run trace --granularity 64 {options}"));
        assert_eq!(report["sharing"][0]["handovers"], handovers, "{options}");
    }
}

#[test]
fn without_the_order_the_counts_stand_and_the_report_says_what_is_unknown() {
    let shell = trace(&[("1W0 2R8", 10)]);
    shell.hsc("run trace -o a");
    shell.hsc("run trace -o b");
    for call in ["report a b", "run trace --link 115200 --rate 10", "run trace --start-at 0x1000"] {
        let row = &shell.json(call)["sharing"][0];
        assert_eq!(
            json!([row["readers"], row["handovers"], row["false_sharing"]]),
            json!([[2], null, null])
        );
        assert!(shell.hsc(call).contains("need the order of the accesses"));
    }
    for (options, cause) in [
        ("--merge-sources", "the input does not tell its sources apart"),
        ("--no-split", "some accesses are not known to be reads or writes"),
        ("--cache 1K,1,64", "the caches hide it"),
        ("--profile classic --window anchored", "anchored windows overlap"),
    ] {
        let call = format!("run trace {options}");
        assert!(shell.hsc(&call).contains(&format!("Sharing: unknown, because {cause}")), "{call}");
        assert_eq!(shell.json(&call)["sharing_known"], false);
    }
}

#[test]
fn slow_under_valgrind_partial_sums_are_false_sharing_and_a_ticket_is_true() {
    let shell = Shell::with_file("sums.c", include_str!("programs/false_sharing.c"));
    shell.tool("gcc", &["-O1", "-no-pie", "-pthread", "-o", "sums", "sums.c"]);
    let options = "--tool=lackey --trace-mem=yes --trace-sched=yes --log-file=trace ./sums 4000";
    let output = shell.tool("valgrind", &Vec::from_iter(options.split(' ')));
    let part = output.split(' ').find_map(|word| word.strip_prefix("part=")).unwrap();
    let symbols = shell.tool("nm", &["sums"]);
    let ticket = symbols.lines().find(|line| line.ends_with(" ticket")).unwrap();
    let ticket = format!("{:#x}", u64::from_str_radix(&ticket[..16], 16).unwrap() & !63);
    let report = shell.json("run trace --granularity 64");
    let verdict = |address: &str| {
        let mut rows = report["sharing"].as_array().unwrap().iter();
        rows.find(|row| row["address"] == address).unwrap()["false_sharing"].clone()
    };
    assert_eq!([verdict(part), verdict(&ticket)], [true, false]);
}
