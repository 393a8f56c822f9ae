//! `--base` on the devices that need no server.

use std::fs;

use super::{assert_records_exactly, assert_refused, with_trace};
use crate::record::serve_with;
use crate::shell::Shell;

#[test]
fn a_serial_line_reaches_a_monitor_at_its_base_and_only_there() {
    for bridge in ["", "--no-checksum"] {
        let shell = with_trace();
        let _server = serve_with(&shell, &format!("--base 0x230000004 {bridge}"));
        assert_records_exactly(&shell, "serial:board --base 0x230000004", "");
        assert_refused(&shell, 1, "serial:board --base 0x30000004", &["0x00000000", "base"]);
        assert_refused(&shell, 1, "serial:board --base 0x3ffff0000", &["34 bits"]);
    }
}

#[test]
fn a_mapped_device_s_base_counts_from_its_offset() {
    let mut bytes = vec![0; 0x2_3000];
    bytes[0x2004..][..4].copy_from_slice(&0x1234_5678u32.to_le_bytes());
    let shell = Shell::with_file("memory", &bytes);
    assert_refused(&shell, 1, "mmap:memory@0x1000 --base 0x1004", &["identity is 0x12345678"]);
    assert_refused(&shell, 1, "mmap:memory@0x1000 --base 0x2004", &["from offset 0x3004"]);
    assert_refused(
        &shell,
        1,
        "mmap:memory@0x100000 --base 0xfffffffffff00000",
        &["check the file"],
    );
    assert_eq!(fs::read(shell.path("memory")).unwrap(), bytes);
}

#[test]
fn a_wrong_base_or_server_address_is_a_wrong_call() {
    let shell = with_trace();
    for (device, expected) in [
        ("sim:t.csv --base 0x30000002", "multiple of 4"),
        ("sim:t.csv --base high", "`high` is not an address"),
        ("sim:t.csv --base 0xfffffffffffffff0", "64 bits"),
        ("litex:", "litex:localhost:1234"),
        ("openocd:6666", "openocd:localhost:6666"),
        ("litex:localhost:70000", "`70000` is not a port"),
        ("litex:localhost:0@0x30000000", "`0` is not a port"),
    ] {
        assert_refused(&shell, 2, device, &[expected]);
    }
    for command in ["top --json --device sim:t.csv", "load --device sim", "serve t.csv"] {
        assert!(shell.refusal(2, &format!("{command} --base 2")).contains("multiple of 4"));
    }
    assert!(shell.refusal(2, "serve t.csv --base 0x400000000").contains("--base: "));
}
