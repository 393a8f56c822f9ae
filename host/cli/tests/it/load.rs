//! `hsc load`, on the simulated board.

use std::fs;

use crate::shell::Shell;

fn two_images() -> Shell {
    let shell = Shell::with_file("dyn.bin", [0xff, 0xff, 0xaa, 0x99, 0x55, 0x66, 0x01, 0x00]);
    let rows = "11111111111111111010101010011001\n01010101011001100000001000000000\n";
    fs::write(shell.path("stat.rbt"), format!("Xilinx ASCII Bitstream\nBits: 64\n{rows}")).unwrap();
    shell
}

#[test]
fn two_images_are_stored_and_the_chosen_one_is_loaded() {
    let shell = two_images();
    insta::assert_snapshot!(shell.hsc("load --device sim --mode spi dyn.bin stat.rbt --slot 1"));
    let first = shell.hsc("load --device sim --mode byte dyn.bin");
    assert!(first.ends_with("slot 1: empty\nloaded slot 0: FRL_dyn, profile classic\n"), "{first}");
}

#[test]
fn listing_and_storing_leave_the_fpga_alone() {
    let shell = two_images();
    let blank = "the monitor's FPGA is not configured\n";
    assert_eq!(shell.hsc("load --device sim"), format!("slot 0: empty\nslot 1: empty\n{blank}"));
    let stored = shell.hsc("load --device sim --store-only --slot 1 dyn.bin");
    assert!(stored.starts_with("slot 0: empty\nslot 1: dyn.bin, 8") && stored.ends_with(blank));
}

#[test]
fn wrong_calls_and_bad_images_are_refused() {
    let shell = two_images();
    fs::write(shell.path("large.bin"), [0xff, 0xaa, 0x99, 0x55, 0x66, 0].repeat(400_000)).unwrap();
    for (code, call, message) in [
        (2, "--device sim dyn.bin", "--mode"),
        (2, "--device sim --mode spi", "--slot"),
        (2, "--device sim --mode spi --slot 2", "possible values: 0, 1"),
        (2, "--device sim --mode spi dyn.bin dyn.bin dyn.bin", "dyn.bin"),
        (2, "--device sim --mode spi dyn.bin --slot 0 dyn.bin dyn.bin", "IMAGE"),
        (2, "--device sim --mode spi dyn.bin --records dyn.bin", "is an image"),
        (2, "--device usb", "pci:03:00.0"),
        (2, "--device pci:nowhere", "not a PCI address"),
        (1, "--device sim --mode spi missing.bin", "missing.bin"),
        (1, "--device sim --mode spi large.bin", "need 2400000 bytes"),
        (1, "--device sim --mode spi dyn.bin --records nowhere/records.json", "nowhere"),
    ] {
        let said = shell.refusal(code, &format!("load {call}"));
        assert!(said.contains(message), "{call}: {said}");
    }
}

#[test]
fn the_exported_target_has_the_loader_unless_it_is_left_out() {
    let shell = Shell::new();
    assert!(shell.hsc("gen pci-target --image-ram 512KiB").contains("cfg_program_n"));
    assert!(!shell.hsc("gen pci-target --no-loader").contains("cfg_program_n"));
    assert!(shell.refusal(2, "gen pci-target --image-ram 100").contains("power of two"));
    assert!(shell.refusal(2, "gen monitor --no-loader").contains("pci-target"));
}
