use std::collections::BTreeMap;

use crate::shell::Shell;

const PROGRAM: &str = "
static volatile int cells[40 * 1024];
int main(void) {
    for (int column = 0; column < 50; column++)
        for (int row = 0; row < 40; row++)
            cells[row * 1024 + column] += row;
    return 0;
}";

/// A page is an address less its last three hex digits, and `M` is two accesses.
const PAGES: &str = r#"/^ [LSM] / { n[substr($2, 1, index($2, ",") - 4)] += $1 == "M" ? 2 : 1 } END { for (p in n) print p, n[p] }"#;

/// Leaves a real program's trace in the file `trace`.
pub fn record() -> Shell {
    let shell = Shell::with_file("columns.c", PROGRAM);
    shell.tool("gcc", &["-O1", "-o", "columns", "columns.c"]);
    shell.tool("valgrind", &["--tool=lackey", "--trace-mem=yes", "--log-file=trace", "./columns"]);
    shell
}

/// Checks `hsc run` against awk, and returns the number of pages.
pub fn pages_agree(shell: &Shell, trace: &str, options: &str) -> usize {
    let hex = |digits: &str| u64::from_str_radix(digits.trim_start_matches("0x"), 16).unwrap();
    let by_awk: BTreeMap<u64, u64> = (shell.tool("awk", &[PAGES, trace]).lines())
        .map(|line| line.split_once(' ').unwrap())
        .map(|(page, count)| (hex(page) * 4096, count.parse().unwrap()))
        .collect();
    let report = shell.json(&format!("run {trace} {options}"));
    let by_hsc: BTreeMap<u64, u64> = (report["ranges"].as_array().unwrap().iter())
        .map(|range| (hex(range["address"].as_str().unwrap()), range["count"].as_u64().unwrap()))
        .collect();
    assert_eq!(by_hsc, by_awk);
    by_awk.len()
}

#[test]
fn a_real_trace_gives_the_page_counts_that_awk_finds() {
    assert!(pages_agree(&record(), "trace", "") > 40);
}
