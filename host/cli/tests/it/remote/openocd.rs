//! The real OpenOCD, with a simulated monitor at the far end of its JTAG pins.

use std::fs::{self, File};
use std::process::Command;
use std::thread;

use super::{assert_records_exactly, assert_refused, debug_port, listen, monitor, with_trace};
use crate::record::{Running, wait_until};
use crate::shell::Shell;

/// Starts it with these commands and only its Tcl port, and gives its device.
fn openocd(shell: &Shell, commands: &str) -> (Running, String) {
    let port = listen().1;
    let ports =
        format!("bindto 127.0.0.1; gdb_port disabled; telnet_port disabled; tcl_port {port}");
    let mut command = Command::new("openocd");
    command.args(["-c", &ports, "-c", commands]).stderr(File::create(shell.path("log")).unwrap());
    let mut server = Running(command.spawn().expect("scripts/install-tools installs openocd"));
    wait_until("OpenOCD listens", || {
        let has_ended = server.0.try_wait().unwrap().is_some();
        let log = fs::read_to_string(shell.path("log")).unwrap();
        assert!(!has_ended, "{log}");
        log.contains("for tcl connections")
    });
    (server, format!("openocd:127.0.0.1:{port}"))
}

#[test]
fn a_recording_through_openocd_is_exact_and_halts_nothing() {
    let shell = with_trace();
    let ((pins, port), monitor) = (listen(), monitor(&shell));
    thread::spawn(move || debug_port::serve(pins.accept().unwrap().0, monitor));
    let commands = format!(
        "adapter driver remote_bitbang; remote_bitbang host 127.0.0.1; remote_bitbang port {port}
         transport select jtag
         jtag newtap soc tap -irlen 4 -expected-id {}
         dap create soc.dap -chain-position soc.tap
         target create soc.bus mem_ap -dap soc.dap -ap-num 0
         soc.bus configure -event halted {{echo halted}}
         target create soc.off mem_ap -dap soc.dap -ap-num 1 -defer-examine",
        debug_port::ID_CODE
    );
    let (_server, device) = openocd(&shell, &commands);
    for (rest, expected) in [
        ("@soc.bus", ["reads 0x00000000 at 0x0,", "check the base"]),
        ("@soc.bus --base 0x40000000", ["failed to read memory", "check the base"]),
        ("@soc.cpu --base 0x30000000", ["soc.cpu", "@TARGET"]),
        ("@[shutdown]} --base 0x30000000", ["[shutdown]}", "@TARGET"]),
        // The choice of a target has not outlasted its connection.
        (" --base 0x30000000", ["failed to read memory", "@TARGET"]),
    ] {
        assert_refused(&shell, 1, &format!("{device}{rest}"), &expected);
    }
    assert_records_exactly(&shell, &format!("{device}@soc.bus --base 0x30000000"), "");
    assert!(!fs::read_to_string(shell.path("log")).unwrap().contains("halted"));
}

#[test]
fn an_openocd_with_no_target_says_so() {
    let shell = Shell::new();
    let commands = "adapter driver dummy; adapter speed 1000; transport select jtag";
    let (server, device) = openocd(&shell, commands);
    assert_refused(&shell, 1, &device, &["OpenOCD at 127.0.0.1:", "refused", "with a target"]);
    drop(server);
    assert_refused(&shell, 1, &device, &["cannot be reached", "tcl_port"]);
}
