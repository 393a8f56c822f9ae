//! Monitors behind `litex_server` and OpenOCD, and at a `--base`. Every server is on loopback.

mod base;
mod debug_port;
mod faults;
mod litex;
mod mock;
mod openocd;

use std::fs;
use std::net::{Ipv4Addr, TcpListener};

use hsc_analysis::{Base, Connection, DeviceAddress};
use hsc_regmap::reg::SPAN;
use serde_json::Value;

use crate::record::{Running, assert_equals_run, wait_until};
use crate::shell::Shell;

const BASE: u64 = 0x3000_0000;
const EVENTS: usize = 1500;

/// More records than the ring holds.
fn with_trace() -> Shell {
    let mut random = fastrand::Rng::with_seed(16);
    let row = |_| {
        let kind = ["read", "write"][random.usize(..2)];
        format!("{},1,{:#x},{kind}\n", random.u8(..3), 64 * random.u32(..1 << 14))
    };
    let rows: String = (0..EVENTS).map(row).collect();
    Shell::with_file("t.csv", format!("src,dst,address,type\n{rows}"))
}

/// A simulated monitor whose bus carries that trace.
fn monitor(shell: &Shell) -> Connection {
    let address = format!("sim:{}", shell.path("t.csv").display());
    address.parse::<DeviceAddress>().unwrap().with_base(Base::new(BASE).unwrap()).open().unwrap()
}

/// The register at an address, if the monitor lies at [`BASE`].
fn offset_of(address: u64) -> Option<u32> {
    address.checked_sub(BASE)?.try_into().ok().filter(|&offset| offset < SPAN)
}

fn listen() -> (TcpListener, u16) {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = listener.local_addr().unwrap().port();
    (listener, port)
}

fn report(shell: &Shell) -> Option<Value> {
    serde_json::from_slice(&shell.command("report c.hsc --json").output().unwrap().stdout).ok()
}

/// Records until the capture has seen the trace or the recorder ends, and gives its exit code and messages.
fn record(shell: &Shell, options: &str) -> (Option<i32>, String) {
    let _ = fs::remove_file(shell.path("c.hsc"));
    let mut recorder = Running::start(shell, &format!("record -o c.hsc {options}"));
    let mut has_ended = || recorder.0.try_wait().unwrap().is_some();
    wait_until("the capture has seen the trace", || {
        std::thread::sleep(std::time::Duration::from_millis(100));
        has_ended() || report(shell).is_some_and(|it| it["totals"]["seen"] == EVENTS)
    });
    if !has_ended() {
        recorder.signal(shell, "INT");
    }
    recorder.end()
}

fn assert_records_exactly(shell: &Shell, device: &str, counting: &str) -> Value {
    let (code, messages) = record(shell, &format!("--device {device} {counting}"));
    assert_eq!(code, Some(0), "{device}: {messages}");
    let report = assert_equals_run(shell, counting);
    assert_eq!(report["exact"], true);
    report
}

/// The recording is refused, with all of these words and no capture.
fn assert_refused(shell: &Shell, code: i32, device: &str, expected: &[&str]) {
    let call = format!("record -o refused.hsc --duration 1s --device {device}");
    let message = shell.refusal(code, &call);
    assert!(expected.iter().all(|part| message.contains(part)), "{device}: {message}");
    assert!(!shell.path("refused.hsc").exists());
}
