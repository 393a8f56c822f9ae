//! Traces that invite a wrong reading.

use serde_json::{Value, json};

use crate::shell::Shell;

const SCHEDULED: &str = include_str!("sched.lackey");
const KILLED: &str = include_str!("killed.lackey");

fn run(trace: &str, options: &str) -> Value {
    Shell::with_file("t", trace).json(&format!("run t {options}"))
}

fn refusal(trace: impl AsRef<[u8]>) -> String {
    Shell::with_file("t", trace).refusal(1, "run t")
}

fn column(report: &Value, key: &str) -> Vec<Value> {
    report["ranges"].as_array().unwrap().iter().map(|range| range[key].clone()).collect()
}

#[test]
fn each_simulator_s_dialect_gives_its_reads_and_writes() {
    for (trace, options, counts, address) in [
        (include_str!("ramulator-unfiltered.trace"), "", [1, 3], "0x13c6000"),
        (include_str!("ifetch.trc"), "", [1, 1], "0x2000"),
        (include_str!("ifetch.trc"), "--instructions", [2, 1], "0x1000"),
        (include_str!("length.stl"), "", [1, 1], "0x1000"),
        (include_str!("dinero-extended.din"), "", [2, 1], "0x2000"),
    ] {
        for trace in [trace, trace.trim_end()] {
            let report = run(trace, options);
            let sum = |key| column(&report, key).iter().filter_map(Value::as_u64).sum::<u64>();
            assert_eq!([sum("reads"), sum("writes")], counts, "{trace}");
            assert!(
                report["exact"] == true && column(&report, "address").contains(&address.into())
            );
        }
    }
}

#[test]
fn no_other_field_of_perf_s_passes_for_the_address() {
    let (address, instruction) = (format!("{:>16}", "7f0e58c9b10f"), format!(" {:>16}", "401136"));
    let (weight, physical) = (format!("{:>16}", 37), format!("{:>16}", "1a2b3c10f"));
    let source = format!("{:>16} |OP LOAD|LVL L1 hit|SNP None", "68100142");
    let sample =
        |fields: &[&str]| format!("   71 7.250000: cpu/mem-loads/P: {}\n", fields.concat());
    for trace in [
        include_str!("perf-no-addr.txt").to_owned(),
        sample(&[&source, &weight, &instruction]),
        sample(&[&weight, &instruction]),
        sample(&[&instruction, &physical]),
        sample(&[&instruction, " main", &physical]),
    ] {
        assert!(refusal(&trace).contains("add `addr`"), "{trace}");
    }
    let all = sample(&[&address, &source, &weight, &instruction, &physical]);
    assert_eq!(column(&run(&all, ""), "address"), ["0x7f0e58c9b000"]);
}

#[test]
fn perf_s_period_is_no_thread() {
    let sample = |heading| format!("{heading} {:>10} page-faults: 404020 401136\n", 250);
    assert_eq!(column(&run(&sample("   71"), ""), "src"), [71]);
    assert_eq!(column(&run(&sample("   70/71    U    "), ""), "src"), [71]);
    assert_eq!(run(&sample("              ls"), "")["sharing_known"], false);
}

#[test]
fn valgrind_s_scheduler_names_the_threads() {
    let report = run(SCHEDULED, "");
    assert_eq!(report["sharing"][0]["writers"], json!([1, 2]));
    assert_eq!([&report["exact"], &report["sharing_known"]], [true, true]);
    let interrupted = format!("{SCHEDULED}SCHEDSETJMP(line 1211) tid 2, jumped=1\n");
    assert_eq!(run(&interrupted, ""), report);
    for mixed in [format!(" S 00001000,8\n{SCHEDULED}"), SCHEDULED.replacen("--1--", "--2--", 1)] {
        assert_eq!(run(&mixed, "")["sharing_known"], false);
    }
}

#[test]
fn without_sources_sharing_is_unknown_and_not_absent() {
    let named = "src,address,type\n0,0x10,write\n";
    let bus = r"$scope module tb $end $var wire 1 ! clk $end $var wire 1 v awvalid $end
        $var wire 1 r awready $end $var wire 16 a awaddr $end $var wire 2 i awid $end $upscope $end
        $enddefinitions $end #0 0! 1v 1r b100 a b0 i #5 1! #10 0! 0v
    ";
    for (trace, options, is_known) in [
        (bus, "", true),
        (&bus.replace("awid", "other"), "", false),
        (" S 1000,8\n", "", false),
        ("address,type\n0x10,write\n", "", false),
        (named, "", true),
        (named, "--merge-sources", false),
    ] {
        let shell = Shell::with_file("t", trace);
        let report = shell.json(&format!("run t -o c --html page {options}"));
        assert_eq!((&report["sharing"], &report["sharing_known"]), (&json!([]), &json!(is_known)));
        assert_eq!(shell.hsc("report c").contains("Sharing: unknown"), !is_known);
        let page = std::fs::read_to_string(shell.path("page")).unwrap();
        assert_eq!(page.contains("does not tell its sources apart"), !is_known);
    }
    let shell = Shell::with_file("t", "src,address,type\n3,0x10,write\n");
    shell.hsc("run t -o named");
    shell.hsc("run t -o merged --merge-sources");
    assert_eq!(shell.json("report named merged")["sharing_known"], false);
}

#[test]
fn a_banner_without_a_summary_is_not_complete() {
    let summary = "==5932== \n==5932== Exit code:       0\n";
    for (rest, is_complete) in [
        ("", false),
        ("==5932== Warning: set address range perms\n", false),
        ("==5933== Exit code:       0\n", false),
        (summary, true),
        (summary.trim_end(), true),
    ] {
        let report = run(&format!("{KILLED}{rest}"), "");
        assert_eq!([&report["complete"], &report["exact"]], [is_complete; 2], "{rest}");
        assert_eq!(report["totals"]["counted"], 8);
    }
}

#[test]
fn a_table_that_is_cut_in_its_last_cell_is_not_exact() {
    let narrow = "read,0x10\n".repeat(30_000);
    for trace in [
        "type,address\nread,0x1000\nread,0x10",
        "address,type,src\n0x10,read,12\n0x10,read,1",
        "address,type,src\n0x10,read,12\n0x10,read,",
        "address,type\n0x10,lock\n0x10,l",
        &format!("type,address\n{narrow}read,0x100000\nread,0x200"),
    ] {
        assert_eq!(run(trace, "")["exact"], false);
    }
    assert_eq!(run("address,type,src\n0x10,read,12\n0x10,read,3", "")["exact"], true);
}

#[test]
fn a_sample_that_is_cut_in_its_symbol_is_counted_but_not_exact() {
    let first = "71 7.25: page-faults: 404020 401136 main\n71 7.26: page-faults: 405020 401150 ";
    for (symbol, is_exact) in [("mem", false), ("main", true), ("memset\n", true)] {
        let report = run(&format!("{first}{symbol}"), "");
        assert_eq!((&report["totals"]["counted"], &report["exact"]), (&json!(2), &json!(is_exact)));
    }
}

#[test]
fn rows_are_no_title() {
    let sorted = "0,1,0x10,read\n".repeat(200) + "src,dst,address,type\n";
    for (trace, header) in [(include_str!("rows_above_header.csv"), 3), (&sorted, 201)] {
        let message = refusal(trace);
        assert!(message.contains("line 1: `0,1,0x10,read` is a row"), "{message}");
        assert!(message.contains(&format!("the header is on line {header}")), "{message}");
    }
}

#[test]
fn a_header_is_found_below_any_number_of_comments() {
    let table = "src,dst,address,type\n0,1,0x10,read\n";
    for comment in ["#\n", "# made by a tool, with the columns,address,type and others\n", "// x\n"]
    {
        for lines in [2000, 50_000] {
            let trace = comment.repeat(lines) + table;
            assert_eq!(run(&trace, ""), run(table, ""));
            assert!(refusal(trace + "0,1,0x10,raed\n").contains(&format!("line {}:", lines + 3)));
        }
    }
}

#[test]
fn a_hex_dump_that_ends_inside_a_word_is_refused() {
    let message = Shell::with_file("t", include_str!("cut.hex")).refusal(1, "unpack t");
    assert!(message.contains("line 2") && message.contains("cut off"), "{message}");
}

#[test]
fn gem5_s_binary_trace_is_named_packed_or_not() {
    let shell = Shell::with_file("t", b"gem5\x0e\x0a\x03mon\x18\x80\xa0\x94\xa5\x8d\x1d");
    shell.tool("gzip", &["-k", "t"]);
    for name in ["t", "t.gz"] {
        let message = shell.refusal(1, &format!("run {name}"));
        assert!(message.contains("gem5's") && message.contains("decode_packet_trace.py"));
    }
    let converted = "gem5\n\ntype,address,size,time\nw,4096,64,1000\n";
    assert_eq!(column(&run(converted, ""), "writes"), [1]);
}
