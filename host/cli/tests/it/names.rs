//! `hsc record` and `hsc top` on a monitor with named taps, behind a serial line.

#[path = "../../../../sim/tests/it/driver/system_board.rs"]
mod system_board;

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use hsc_regmap::Monitors;
use hsc_sim::PseudoTerminal;
use serde_json::{Value, json};

use self::system_board::{Board, Busy, SEEN};
use crate::shell::Shell;

const RECORD: &str = "record --device serial:board -o c.hsc --duration 100ms";

/// Serves `board` while the test runs.
fn served(monitors: Monitors, upset: &'static [(u32, u32)], test: impl FnOnce(&Shell)) {
    let (shell, terminal, stop) =
        (Shell::new(), PseudoTerminal::open().unwrap(), AtomicBool::new(false));
    std::os::unix::fs::symlink(terminal.path(), shell.path("board")).unwrap();
    let outcome = thread::scope(|scope| {
        scope.spawn(|| terminal.serve(Busy(Board::new(monitors), upset), &stop).unwrap());
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| test(&shell)));
        stop.store(true, Relaxed);
        outcome
    });
    outcome.unwrap_or_else(|failure| panic::resume_unwind(failure));
}

/// Each tap's seen, counted, filtered and lost.
fn laws(report: &Value) -> Value {
    let law = |tap: &Value| json!([tap["seen"], tap["counted"], tap["filtered"], tap["lost"]]);
    report["taps"].as_array().unwrap().iter().map(law).collect()
}

#[test]
fn every_counter_records_the_names_and_the_law_for_each_tap() {
    let by_source = json!([[4, 3, 1, 0], [7, 5, 0, 2]]);
    for (monitors, options, expected) in [
        (Monitors::Dynamic, "", &by_source),
        (Monitors::Map, "", &by_source),
        (Monitors::Static, "--config s.toml", &json!([[4, null, null, 0], [7, null, null, 2]])),
    ] {
        served(monitors, &[], |shell| {
            let config = "event = [{ name = 'low', from = 0, to = 0xfff }]\n\
                          counter = [{ name = 'low_reads', count = 'low' }]";
            std::fs::write(shell.path("s.toml"), config).unwrap();
            shell.hsc(&format!("{RECORD} --type read {options}"));
            assert_eq!(&laws(&shell.json("report c.hsc")), expected, "{monitors:?}");
            assert!(shell.hsc("report c.hsc").contains("xbar  axi           4-5  xbar_clk"));
        });
    }
}

#[test]
fn taps_that_do_not_add_up_are_a_warning_and_a_note() {
    served(Monitors::Dynamic, &[(SEEN, 5)], |shell| {
        let output = shell.command(RECORD).output().unwrap();
        let warnings = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success() && warnings.contains("NOT exact: the counts by tap"));
        let report = shell.json("report c.hsc");
        assert!(report["notes"][0].as_str().unwrap().contains("`seen` is 12 in all"), "{report}");
        assert_eq!(report["complete"], false);
    });
}

#[test]
fn sources_are_chosen_by_their_names_or_their_tap_s() {
    for (chosen, watched, cpu) in [("dma,0", [0, 4], [4, 4, 0, 0]), ("xbar", [4, 5], [4, 0, 4, 0])]
    {
        served(Monitors::Map, &[], |shell| {
            let refusal = shell.refusal(2, &format!("{RECORD} --sources usb"));
            assert!(refusal.contains("no source `usb`: give an id, or one of xbar, cpu, dma, gpu"));
            shell.hsc(&format!("{RECORD} --sources {chosen}"));
            let report = shell.json("report c.hsc");
            assert_eq!(report["settings"]["watch"]["sources"], json!(watched));
            assert_eq!(laws(&report), json!([cpu, [7, 5, 0, 2]]));
        });
    }
    let shell = Shell::with_file("t.csv", "src,address,type\n0,0,read\n");
    assert!(shell.refusal(2, "run t.csv --sources cpu").contains("have no names, so give ids"));
}

#[test]
fn top_has_every_name_and_what_each_tap_saw_in_the_period() {
    for monitors in [Monitors::Dynamic, Monitors::Map] {
        served(monitors, &[], |shell| {
            let lines = shell.hsc("top --device serial:board --json --count 2 --period 400");
            let periods: Vec<Value> =
                lines.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
            let xbar = |seen, lost| {
                json!({
                    "name": "xbar", "protocol": "axi", "sources": [4, 5], "clock": "xbar_clk",
                    "events": {"seen": seen, "lost": lost}, "totals": {"seen": 7, "lost": 2},
                })
            };
            assert_eq!(
                [&periods[0]["taps"][1], &periods[1]["taps"][1]],
                [&xbar(7, 2), &xbar(0, 0)]
            );
            // On a busy host, FRL_map's counts may come a period late.
            let counted = periods.iter().find(|period| period["sweeping"] == false).unwrap();
            let sources = counted["sources"].as_array().unwrap().iter();
            let sources = Value::from_iter(sources.map(|it| json!([it["name"], it["total"]])));
            assert_eq!(sources, json!([["dma", 5], ["cpu", 4], ["gpu", 0]]));
        });
    }
}
