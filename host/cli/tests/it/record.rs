//! `hsc record` and `hsc serve`.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use hsc_host::Driver;
use hsc_host::transport::{Serial, UartBone};
use serde_json::Value;

use crate::shell::{HEEDING, Shell};

const RECORD: &str = "record --device serial:board -o c.hsc";
const CONFIG: &str = r#"
[[event]]
name = "first_page"
node = 1
from = 0
to = 0xfff

[[counter]]
name = "phase"
count = "first_page"
start = "global:1"
stop = "global:2"
"#;

/// Far more records than the ring holds.
pub fn with_trace() -> Shell {
    let mut random = fastrand::Rng::with_seed(6);
    let row = |_| {
        let kind = if random.bool() { "read" } else { "write" };
        format!("{},1,{:#x},{kind}\n", random.u8(..3), 4 * random.u32(..1 << 16))
    };
    let rows: String = (0..6000).map(row).collect();
    Shell::with_file("t.csv", format!("src,dst,address,type\n{rows}"))
}

/// A process that does not outlive its test.
pub struct Running(pub Child);

impl Running {
    pub fn start(shell: &Shell, arguments: &str) -> Self {
        Self(
            shell
                .under(HEEDING, arguments)
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap(),
        )
    }

    pub fn signal(&self, shell: &Shell, signal: &str) {
        shell.tool("sh", &["-c", &format!("kill -{signal} {}", self.0.id())]);
    }

    /// Its exit code and its messages.
    pub fn end(mut self) -> (Option<i32>, String) {
        wait_until("the process ends", || self.0.try_wait().unwrap().is_some());
        let mut messages = String::new();
        self.0.stderr.take().unwrap().read_to_string(&mut messages).unwrap();
        (self.0.wait().unwrap().code(), messages)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(30), "waited in vain until {what}");
        sleep(Duration::from_millis(20));
    }
}

pub fn serve(shell: &Shell) -> Running {
    serve_with(shell, "")
}

pub fn serve_with(shell: &Shell, options: &str) -> Running {
    let mut server = Running::start(shell, &format!("serve t.csv --link board {options}"));
    let mut path = String::new();
    BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut path).unwrap();
    assert_eq!(fs::read_link(shell.path("board")).unwrap(), Path::new(path.trim()));
    server
}

/// A recording whose capture already knows of the whole trace.
fn record_all(shell: &Shell) -> Running {
    let recorder = Running::start(shell, RECORD);
    wait_for_the_trace(shell);
    recorder
}

pub fn wait_for_the_trace(shell: &Shell) {
    wait_until("the capture has seen the trace", || {
        let output = shell.command("report c.hsc --json").output().unwrap();
        serde_json::from_slice::<Value>(&output.stdout).is_ok_and(|it| it["totals"]["seen"] == 6000)
    });
}

pub fn assert_equals_run(shell: &Shell, options: &str) -> Value {
    let (live, run) = (shell.json("report c.hsc"), shell.json(&format!("run t.csv {options}")));
    for key in ["ranges", "totals", "settings", "counters", "complete", "exact"] {
        assert_eq!(live[key], run[key], "{key} with {options}");
    }
    live
}

fn assert_incomplete(shell: &Shell) {
    let report = shell.json("report c.hsc");
    assert_eq!((&report["complete"], &report["exact"]), (&false.into(), &false.into()));
    let total = |name: &str| report["totals"][name].as_u64().unwrap();
    assert!(total("counted") > 500 && total("seen") == total("counted") + total("lost"));
}

#[test]
fn a_simulated_device_records_what_run_counts() {
    let shell = with_trace();
    for options in ["", "--granularity 64 --type write", "--granularity 16KiB --no-split"] {
        shell.hsc(&format!("record --device sim:t.csv -o c.hsc --force {options}"));
        assert_eq!(assert_equals_run(&shell, options)["totals"]["seen"], 6000);
    }
}

#[test]
fn static_counters_start_and_stop_at_the_trace_s_global_events() {
    let shell = with_trace();
    let trace = fs::read_to_string(shell.path("t.csv")).unwrap();
    let mut rows: Vec<_> = trace.lines().collect();
    rows.insert(5001, "0,1,2,global");
    rows.insert(1501, "0,1,1,global");
    fs::write(shell.path("t.csv"), rows.join("\n") + "\n").unwrap();
    fs::write(shell.path("s.toml"), CONFIG).unwrap();
    let options = "--config s.toml --granularity 64";
    shell.hsc(&format!("record --device sim:t.csv -o c.hsc {options}"));
    let in_page = |row: &&&str| row.split(',').nth(2).is_some_and(|at| at.len() <= "0xfff".len());
    let expected = rows[1502..5002].iter().filter(in_page).count();
    assert_eq!(assert_equals_run(&shell, options)["counters"]["phase"], expected);
}

#[test]
fn epochs_of_the_host_s_time_lose_nothing() {
    let shell = with_trace();
    shell.hsc("record --device sim:t.csv -o c.hsc --epoch 1ms");
    let report = shell.json("report c.hsc");
    assert_eq!(report["matrix"], shell.json("run t.csv")["matrix"]);
    let columns = report["timeline"]["columns"].as_array().unwrap().iter();
    assert_eq!(columns.map(|column| column["events"].as_u64().unwrap()).sum::<u64>(), 6000);
    assert!(shell.refusal(2, &format!("{RECORD} --epoch 1000")).contains("give a time"));
}

#[test]
fn a_signal_closes_the_capture_and_the_server_takes_the_next_client() {
    let shell = with_trace();
    let server = serve(&shell);
    for signal in ["INT", "TERM", "HUP"] {
        let recorder = record_all(&shell);
        recorder.signal(&shell, signal);
        assert_eq!(recorder.end().0, Some(0));
        assert_equals_run(&shell, "");
        fs::remove_file(shell.path("c.hsc")).unwrap();
    }
    let line = Serial::open(shell.path("board"), 115_200).unwrap();
    assert!(!Driver::probe(UartBone::new(line)).unwrap().settings().unwrap().init.enable());
    server.signal(&shell, "INT");
    assert_eq!(server.end().0, Some(0));
    assert!(!shell.path("board").is_symlink());
}

#[test]
fn a_killed_recorder_leaves_a_capture_that_opens_and_a_board_that_records_again() {
    let shell = with_trace();
    let _server = serve(&shell);
    drop(record_all(&shell));
    assert_incomplete(&shell);
    shell.hsc(&format!("{RECORD} --force --duration 100ms"));
    assert_eq!(shell.json("report c.hsc")["exact"], true);
}

#[test]
fn a_board_that_goes_away_leaves_a_capture_that_opens() {
    let shell = with_trace();
    let server = serve(&shell);
    let recorder = record_all(&shell);
    drop(server);
    let (code, message) = recorder.end();
    assert_eq!(code, Some(1));
    assert!(message.contains("plugged in") && message.contains("c.hsc is incomplete"), "{message}");
    assert_incomplete(&shell);
    assert!(shell.hsc("report c.hsc").contains("note: The recording broke off"));
}

#[test]
fn threads_keep_their_numbers_on_a_simulated_and_on_a_served_board() {
    let rows = "1,0x1000,write\n2,0x2000,write\n2,0x2000,write\n";
    let shell = Shell::with_file("t.csv", format!("thread,address,type\n{rows}"));
    let sources = || {
        let report = shell.json("report c.hsc");
        report["ranges"].as_array().unwrap().iter().map(|it| it["src"].clone()).collect::<Vec<_>>()
    };
    shell.hsc("record --device sim:t.csv -o c.hsc");
    assert_eq!(sources(), [2, 1]);

    fs::write(shell.path("t.csv"), format!("thread,address,type\n{rows}7000,0x3000,read\n"))
        .unwrap();
    let server = serve(&shell);
    shell.hsc(&format!("{RECORD} --force --duration 100ms"));
    assert_eq!(sources(), [2, 1, 0]);
    server.signal(&shell, "HUP");
    assert!(server.end().1.contains("thread 7000 is served as source 0"));
    assert!(!shell.path("board").is_symlink());
}

#[test]
fn a_mapped_device_that_is_in_use_is_refused_and_nothing_is_written() {
    let content = vec![0x5a; 0x2_0000];
    let shell = Shell::with_file("plain", &content);
    let _first = hsc_host::transport::Mapped::open(shell.path("plain"), 0).unwrap();
    for command in ["record -o c.hsc", "top --json"] {
        assert!(shell.refusal(1, &format!("{command} --device mmap:plain")).contains("in use"));
    }
    assert!(fs::read(shell.path("plain")).unwrap() == content && !shell.path("c.hsc").exists());
}

#[test]
fn a_file_that_cannot_grow_ends_the_recording_and_still_opens() {
    let shell = with_trace();
    let hsc = env!("CARGO_BIN_EXE_hsc");
    let script = format!(
        "trap '' XFSZ; ulimit -f 30; '{hsc}' record --device sim:t.csv -o c.hsc 2>&1; echo exit $?"
    );
    let message = shell.tool("bash", &["-c", &script]);
    for part in ["cannot write the capture", "c.hsc is incomplete", "exit 1"] {
        assert!(message.contains(part), "{message}");
    }
    assert_incomplete(&shell);
}

#[test]
fn a_wrong_identity_is_refused_and_nothing_is_written() {
    let content = vec![0x5a; 0x2_0000];
    let shell = Shell::with_file("plain", &content);
    let message = shell.refusal(1, "record --device mmap:plain -o c.hsc");
    assert!(message.contains("identity is 0x5a5a5a5a"), "{message}");
    assert!(fs::read(shell.path("plain")).unwrap() == content && !shell.path("c.hsc").exists());
}

#[test]
fn neither_a_capture_nor_the_trace_is_overwritten_by_mistake() {
    let shell = with_trace();
    fs::write(shell.path("c.hsc"), "precious").unwrap();
    assert!(shell.refusal(1, "record --device sim:t.csv -o c.hsc").contains("--force"));
    shell.refusal(2, "record --device sim:t.csv -o c.hsc --force --granularity 3");
    assert_eq!(fs::read(shell.path("c.hsc")).unwrap(), b"precious");
    assert!(shell.refusal(2, "record --device sim:t.csv -o t.csv --force").contains("overwrite"));
}

#[test]
fn litex_s_own_client_reads_the_identity() {
    let python = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../.tools/bin/python");
    assert!(python.exists(), "{} is missing: run scripts/install-tools", python.display());
    let shell = with_trace();
    let _server = serve(&shell);
    let script = "from litex.tools.remote.comm_uart import CommUART; \
                  board = CommUART('board'); board.open(); board.write(0x18, 0x1234); \
                  print(hex(board.read(0)), hex(board.read(0x18)))";
    let output = shell.tool("timeout", &["60", python.to_str().unwrap(), "-c", script]);
    assert_eq!(output, "0x4853434d 0x1234\n");
}
