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

const THREADS: &str = "
#include <pthread.h>
static volatile long cells[512] __attribute__((aligned(4096)));
static pthread_barrier_t start;
static void *work(void *own) {
    pthread_barrier_wait(&start);
    for (long turn = 0; turn < 1000 * (long)own; turn++) cells[(long)own] = turn;
    return 0;
}
int main(void) {
    pthread_t threads[3];
    pthread_barrier_init(&start, 0, 3);
    for (long own = 1; own <= 3; own++) pthread_create(&threads[own - 1], 0, work, (void *)own);
    for (int own = 0; own < 3; own++) pthread_join(threads[own], 0);
    return 0;
}";

#[test]
fn a_real_program_s_threads_are_told_apart_only_with_the_scheduler_s_lines() {
    let shell = Shell::with_file("threads.c", THREADS);
    shell.tool("gcc", &["-O1", "-pthread", "-o", "threads", "threads.c"]);
    let run = |options: &str| {
        let call = format!("--tool=lackey --trace-mem=yes --log-file=trace {options} ./threads");
        shell.tool("valgrind", &call.split(' ').collect::<Vec<_>>());
        shell.json("run trace")
    };
    let report = run("--trace-sched=yes --time-stamp=yes");
    assert_eq!([&report["exact"], &report["sharing_known"]], [true, true]);
    let mut rows = report["sharing"].as_array().unwrap().iter();
    let shared = rows.find(|row| row["reads"] == 0 && row["false_sharing"] == true).unwrap();
    assert_eq!(shared["writers"], serde_json::json!([2, 3, 4]));
    assert_eq!([&shared["writes"], &shared["contended"]], [6000, 3000]);

    let report = run("--basic-counts=no");
    assert_eq!([&report["exact"], &report["sharing_known"]], [true, false]);
}
