//! The matrix, placement advice, and the page that shows them.

use std::fs;

use serde_json::json;

use crate::shell::Shell;

/// A trace with each row repeated.
fn trace(rows: &[(&str, usize)]) -> Shell {
    let rows: String = rows.iter().map(|(row, times)| format!("{row}\n").repeat(*times)).collect();
    Shell::with_file("trace", format!("src,dst,address,type\n{rows}"))
}

fn two_nodes() -> Shell {
    trace(&[
        ("0,0,0x1000,write", 2),
        ("1,0,0x1000,write", 3),
        ("1,0,0x1040,read", 4),
        ("1,1,0x1000,write", 5),
        ("0,1,0x1000,read", 5),
    ])
}

fn page(shell: &Shell, options: &str) -> String {
    shell.hsc(&format!("run trace --html page {options}"));
    fs::read_to_string(shell.path("page")).unwrap()
}

#[test]
fn a_page_moves_whole_and_only_where_that_saves_remote_accesses() {
    let report = two_nodes().json("run trace --granularity 64");
    let moves = json!([{"address": "0x1000", "bytes": 4096, "from": 0, "to": 1, "saved": 5}]);
    assert_eq!(report["placement"], json!({"remote": 12, "saved": 5, "moves": moves}));
    assert_eq!(report["matrix"][2], json!({"src": 1, "dst": 0, "count": 7}));
}

#[test]
fn there_is_no_placement_advice_unless_both_ids_are_nodes() {
    let threads = trace(&[("0,0,0x1000,read", 1), ("1,0,0x1000,read", 9)]);
    let only_remote = trace(&[("2,0,0x1000,read", 1), ("2,1,0x1000,read", 9)]);
    for shell in [threads, only_remote] {
        assert!(shell.json("run trace")["placement"].is_null());
        assert!(!shell.hsc("run trace").contains(':'), "the terminal should have no finding");
    }
    assert!(two_nodes().json("run trace --merge-sources")["placement"].is_null());
}

#[test]
fn the_terminal_and_the_page_give_the_same_advice() {
    let shell = two_nodes();
    for shown in [shell.hsc("run trace"), page(&shell, "")] {
        assert!(shown.contains("1 page of 4 KiB saves 5 of 12 remote accesses"), "{shown}");
        assert!(
            shown.contains("2 ranges that one source writes") && shown.contains("Traffic"),
            "{shown}"
        );
    }
}

#[test]
fn a_run_that_counts_nothing_still_has_a_page() {
    assert!(page(&two_nodes(), "--type lock").contains("filtered <b>19</b>"));
}

#[test]
fn slow_a_million_scattered_ranges_take_a_few_bytes_each_in_the_page() {
    let mut random = fastrand::Rng::with_seed(5);
    let row = |_| format!("{:#x},read\n", random.u64(..1 << 46));
    let rows: String = (0..1_000_000).map(row).collect();
    let page = page(&Shell::with_file("trace", format!("address,type\n{rows}")), "--granularity 4");
    assert!(page.contains("1000000 aligned ranges"));
    assert!(page.len() < 16 << 20, "{} bytes", page.len());
}
