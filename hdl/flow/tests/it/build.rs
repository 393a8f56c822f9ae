//! The flow's verdicts, on designs small enough to build in seconds.

use std::fs;

use hsc_boards::{Board, Clock};
use hsc_flow::build::{BuildError, Image, Job};
use tempfile::TempDir;

const PINS: &str = "set_io clk J3\nset_io other H16\nset_io out B5\n";
const CLK: Clock = Clock { name: "clk", hz: 12_000_000 };

pub const COUNTERS: &str = "
    reg [23:0] first = 0, second = 0;
    always @(posedge clk) first <= first + 1;
    always @(posedge other) second <= second + 1;
    assign out = first[23] ^ second[23];";

/// A job for the HX8K whose top module holds `body`.
pub fn small_job(body: &str) -> Job {
    let mut board = Board::PCI_HX8K;
    (board.constraints, board.clocks) = (PINS, &[CLK]);
    let mut job = Image::new(board).job().unwrap();
    (job.name, job.top) = ("small".to_owned(), "small_top");
    job.verilog = format!("module small_top(input clk, other, output out);\n{body}\nendmodule\n");
    job
}

/// The error of a job, which must leave the bitstream of an earlier build alone.
fn failure(job: &Job) -> (BuildError, TempDir) {
    let directory = TempDir::new().unwrap();
    let earlier = directory.path().join("small.bin");
    fs::write(&earlier, "earlier").unwrap();
    let error = job.run(directory.path(), &|_| ()).unwrap_err();
    assert_eq!(fs::read(earlier).unwrap(), b"earlier");
    (error, directory)
}

#[test]
fn timing_missed_on_the_second_clock_fails_the_build() {
    let mut job = small_job(COUNTERS);
    job.board.clocks = &[CLK, Clock { name: "other", hz: 900_000_000 }];
    let (error, _directory) = failure(&job);
    let BuildError::Timing { clock, required_mhz, log, .. } = &error else { panic!("{error}") };
    assert_eq!((clock.as_str(), *required_mhz), ("other", 900.0));
    assert!(fs::read_to_string(log).unwrap().contains("Critical path report"));
    assert!(error.to_string().ends_with("nextpnr-ice40.log"), "{error}");
}

#[test]
fn a_clock_that_was_never_timed_fails_the_build() {
    let mut job = small_job(COUNTERS);
    job.board.clocks = &[CLK, Clock { name: "absent", hz: 1 }];
    let (error, _) = failure(&job);
    assert!(matches!(error, BuildError::Unreported { name: "absent", .. }), "{error}");
}

#[test]
fn a_design_that_does_not_fit_names_what_ran_out() {
    let (error, _) = failure(&small_job(
        "wire [16*34-1:0] chain;
        assign chain[15:0] = other;
        SB_RAM40_4K ram [32:0] (
            .RCLK(clk), .RADDR({11{other}}), .WDATA(chain[16*33-1:0]), .RDATA(chain[16*34-1:16]));
        assign out = chain[16*33];",
    ));
    let message = error.to_string();
    assert!(message.contains("needs 33 ICESTORM_RAM and the part has 32"), "{message}");
    assert!(message.ends_with("nextpnr-ice40.log"), "{message}");
}

#[test]
fn a_tool_that_fails_is_quoted_with_its_log() {
    let message = failure(&small_job("assign = ;")).0.to_string();
    assert!(message.contains("design.v:2: ERROR: syntax error"), "{message}");
    assert!(message.ends_with("yosys.log"), "{message}");
}

#[test]
fn the_constraints_state_the_frequencies_that_builds_are_judged_by() {
    for board in Board::ALL {
        for Clock { name, hz } in board.clocks {
            let mhz = f64::from(*hz) / 1e6;
            let forms = [
                format!("set_frequency {name} {mhz}"),
                format!("FREQUENCY PORT \"{name}\" {mhz} MHZ;"),
            ];
            let stated =
                board.constraints.lines().any(|line| forms.iter().any(|form| form == line));
            assert!(stated, "{} does not give {name} {mhz} MHz", board.name);
        }
    }
}
