//! The real `litex_server`, in front of `hsc serve`.

use std::fs::File;
use std::net::{Ipv4Addr, TcpStream};
use std::process::{Command, Stdio};

use hsc_host::capture::CaptureReader;

use super::{assert_records_exactly, assert_refused, listen, report, with_trace};
use crate::record::{Running, serve_with, wait_until};
use crate::shell::Shell;

const TOOLS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../.tools/bin");

/// `--addr-width 64` would widen the serial line's addresses too, which `hsc serve` does not take.
const WIDE_SERVER: &str = "
import sys, threading
from litex.tools.litex_server import RemoteServer
from litex.tools.remote.comm_uart import CommUART
server = RemoteServer(CommUART('board'), '127.0.0.1', int(sys.argv[1]), addr_width=64)
server.open()
server.start(4)
threading.Event().wait()
";

/// Starts a program whose last argument is a port, and gives its device.
fn start(shell: &Shell, program: &str, arguments: &[&str]) -> (Running, String) {
    let port = listen().1;
    let mut command = Command::new(format!("{TOOLS}/{program}"));
    command.args(arguments).arg(port.to_string()).current_dir(shell.path(""));
    let server = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let server = Running(server.expect("scripts/install-tools installs LiteX"));
    wait_until("the server greets", || {
        TcpStream::connect((Ipv4Addr::LOCALHOST, port)).and_then(|it| it.peek(&mut [0])).is_ok()
    });
    (server, format!("litex:127.0.0.1:{port}"))
}

fn litex_server(shell: &Shell) -> (Running, String) {
    let arguments = ["--uart", "--uart-port", "board", "--bind-ip", "127.0.0.1", "--bind-port"];
    start(shell, "litex_server", &arguments)
}

#[test]
fn a_recording_through_litex_server_is_exact() {
    let shell = with_trace();
    let _board = serve_with(&shell, "--no-checksum --monitors dyn,map --base 0x30000000");
    let (_server, device) = litex_server(&shell);
    // None of these mistakes may stop the server.
    assert_refused(&shell, 1, &device, &["reads 0x00000000 at 0x0,", "check the base"]);
    assert_refused(&shell, 1, &format!("{device}@64"), &["addresses of 32 bits", "--addr-width"]);
    assert_refused(&shell, 2, &format!("{device} --base 0x100000000"), &["32 bits", "@64"]);
    assert_refused(&shell, 2, &format!("{device}@0x30000000"), &["give the base apart"]);
    assert_refused(&shell, 1, &device.replace("litex", "openocd"), &["CommUART", "Tcl port"]);

    let placed = format!("{device} --base 0x30000000");
    assert_records_exactly(&shell, &placed, "--monitors dyn");
    assert_records_exactly(&shell, &placed, "--monitors map --granularity 64KiB");
    let capture = CaptureReader::open(File::open(shell.path("c.hsc")).unwrap()).unwrap();
    assert_eq!(capture.header().source, format!("{device} at 0x30000000"));
    let period = shell.json(&format!("top --device {placed} --count 1 --period 100"));
    assert!(period["ranges"].is_array(), "{period}");
}

#[test]
fn a_server_with_64_bit_addresses_reaches_beyond_4_gib() {
    let shell = with_trace();
    let _board = serve_with(&shell, "--no-checksum --base 0x240000000");
    let (_server, device) = start(&shell, "python", &["-c", WIDE_SERVER]);
    assert_records_exactly(&shell, &format!("{device}@64 --base 0x240000000"), "");
}

#[test]
fn a_capture_keeps_what_it_has_when_the_server_is_killed() {
    let shell = with_trace();
    let _board = serve_with(&shell, "--no-checksum");
    let (server, device) = litex_server(&shell);
    let recorder = Running::start(&shell, &format!("record -o c.hsc --device {device}"));
    let has_counts = || report(&shell).is_some_and(|it| it["totals"]["counted"].as_u64() > Some(0));
    wait_until("the capture has records", has_counts);
    drop(server);
    let (code, messages) = recorder.end();
    assert_eq!(code, Some(1));
    assert!(
        messages.contains("closed the connection") && messages.contains("incomplete"),
        "{messages}"
    );
    assert!(has_counts() && report(&shell).unwrap()["exact"] == false);
    assert_refused(
        &shell,
        1,
        &device,
        &["litex_server at 127.0.0.1:", "cannot be reached", "start it"],
    );
}
