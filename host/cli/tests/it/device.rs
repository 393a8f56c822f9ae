//! `--device`, and the export of a serial port.

use crate::shell::Shell;

#[test]
fn a_bad_device_is_named_with_its_fix() {
    let shell = Shell::with_file("blank", vec![0; 0x2_0000]);
    for (code, device, expected) in [
        (2, "usb", "serial:PATH[@BAUD]"),
        (2, "serial:", "name the port"),
        (2, "serial:port@fast", "`fast` is not a baud rate"),
        (2, "serial:port@0", "from 1200 up"),
        (2, "mmap:", "name a file"),
        (2, "mmap:blank@high", "`high` is not an offset"),
        (1, "serial:missing", "plug the board in"),
        (1, "serial:blank", "that it is a serial port"),
        (1, "mmap:missing@0", "cannot open missing"),
    ] {
        for command in ["demo", "load"] {
            let message = shell.refusal(code, &format!("{command} --device {device}"));
            assert!(message.contains(expected), "{message}");
        }
    }
    assert!(shell.refusal(1, "demo --device mmap:blank@0").contains("identity is 0x00000000"));
    assert!(!shell.path("hsc-demo").exists());
}

#[test]
fn a_monitor_is_exported_with_the_port_that_was_asked_for() {
    let shell = Shell::new();
    let text = shell.hsc("gen monitor --port uart --clock-hz 25000000 --tap generator");
    assert!(text.contains("uart_rx") && !text.contains("devsel"));
    assert_ne!(text, shell.hsc("gen monitor --port uart --clock-hz 12000000 --tap generator"));
    assert!(shell.hsc("gen monitor --port registers").contains("registers_read_data"));
    for (call, expected) in [
        ("monitor --port uart", "--clock-hz"),
        ("monitor --port uart --clock-hz 12000000 --baud 1400000", "cannot make 1400000 baud"),
        ("monitor --port uart --clock-hz 12000000 --baud 0", "cannot make 0 baud"),
        ("monitor --port uart --clock-hz 12000000 --baud 3000000", "from 8 up"),
        ("monitor --baud 9600", "--port uart"),
        ("frl-dyn --port pci", "hsc gen monitor"),
    ] {
        let message = shell.refusal(2, &format!("gen {call}"));
        assert!(message.contains(expected), "{message}");
    }
}
