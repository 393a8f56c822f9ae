//! Mapped registers, on ordinary files that stand in for devices.

use std::fs;
use std::path::PathBuf;

use hsc_host::Bus;
use hsc_host::transport::{MapError, Mapped, PciBar, PciError};
use tempfile::TempDir;

const SPAN: usize = 0x2_0000;

fn sysfs(bar: usize, enable: &str) -> (TempDir, PathBuf) {
    let root = TempDir::new().unwrap();
    let device = root.path().join("bus/pci/devices/0000:0a:00.0");
    fs::create_dir_all(&device).unwrap();
    fs::write(device.join("resource0"), vec![0; bar]).unwrap();
    fs::write(device.join("class"), "0x110100\n").unwrap();
    fs::write(device.join("enable"), enable).unwrap();
    (root, device)
}

#[test]
fn words_land_at_an_offset_inside_a_page_and_never_outside_the_registers() {
    let (_root, device) = sysfs(0x1004 + SPAN, "0");
    let path = device.join("resource0");
    let mut bus = Mapped::open(&path, 0x1004).unwrap();
    bus.write(8, &[0x0403_0201, 5]).unwrap();
    bus.write(0x1_fffc, &[7]).unwrap();
    for (offset, words) in [(2, 1), (0x1_fffc, 2), (0x2_0000, 1), (0xffff_fffc, 1)] {
        assert!(bus.write(offset, &vec![9; words]).is_err());
        assert!(bus.read(offset, &mut vec![0; words]).is_err());
    }
    let mut words = [9; 3];
    bus.read(4, &mut words).unwrap();
    assert_eq!(words, [0, 0x0403_0201, 5]);
    let bytes = fs::read(&path).unwrap();
    assert_eq!((&bytes[0x100c..0x1011], bytes[0x2_1000]), (&[1, 2, 3, 4, 5][..], 7));

    assert!(matches!(Mapped::open(&path, 0x1008), Err(MapError::TooSmall { .. })));
    assert!(matches!(Mapped::open(&path, 2), Err(MapError::Unaligned(2))));
}

#[test]
fn a_device_is_enabled_only_if_it_is_not_yet() {
    for (address, before, after) in [("0A:00.0", "0\n", "1"), ("0000:0a:00.0", "2\n", "2\n")] {
        let (root, device) = sysfs(SPAN, before);
        PciBar::open_under(root.path(), address).unwrap().write(4, &[0x42]).unwrap();
        assert_eq!(fs::read_to_string(device.join("enable")).unwrap(), after);
        assert_eq!(fs::read(device.join("resource0")).unwrap()[4], 0x42);
    }
}

#[test]
fn a_device_that_is_no_monitor_is_refused_and_left_alone() {
    let (root, device) = sysfs(4096, "0");
    let refusal = |address| PciBar::open_under(root.path(), address).unwrap_err();
    for address in ["", "0a:00", "0a:20.0", "0a:00.8", "../0a:00.0"] {
        assert!(matches!(refusal(address), PciError::NotAnAddress(_)), "{address}");
    }
    assert!(refusal("3:0.1").to_string().starts_with("there is no PCI device 0000:03:00.1"));
    assert!(matches!(refusal("0a:00.0"), PciError::BarTooSmall { size: 4096, .. }));
    fs::remove_file(device.join("resource0")).unwrap();
    assert!(matches!(refusal("0a:00.0"), PciError::NoBar(_)));
    assert_eq!(fs::read_to_string(device.join("enable")).unwrap(), "0");
}

#[test]
fn a_device_of_another_class_is_opened_only_if_it_is_enabled_already() {
    let (root, device) = sysfs(SPAN, "0\n");
    fs::write(device.join("class"), "0x020000\n").unwrap();
    let message = PciBar::open_under(root.path(), "0a:00.0").unwrap_err().to_string();
    assert!(message.contains("has class 0x020000"), "{message}");
    assert_eq!(fs::read_to_string(device.join("enable")).unwrap(), "0\n");
    fs::write(device.join("enable"), "1\n").unwrap();
    PciBar::open_under(root.path(), "0a:00.0").unwrap();
}

#[test]
fn a_monitor_has_one_client_at_a_time_and_its_neighbour_another() {
    let (root, device) = sysfs(2 * SPAN, "0");
    let path = device.join("resource0");
    let first = Mapped::open(&path, 0).unwrap();
    assert!(matches!(Mapped::open(&path, 0), Err(MapError::InUse(_))));
    assert!(PciBar::open_under(root.path(), "0a:00.0").unwrap_err().to_string().contains("in use"));
    assert_eq!(fs::read_to_string(device.join("enable")).unwrap(), "0");
    let _neighbour = Mapped::open(&path, SPAN as u64).unwrap();
    drop(first);
    Mapped::open(&path, 0).unwrap();
}

#[test]
fn a_refusal_by_the_kernel_comes_with_its_remedy() {
    for (errno, remedy) in [(1, "lockdown"), (13, "udev rule")] {
        let cause = std::io::Error::from_raw_os_error(errno);
        let message = MapError::Map { path: "resource0".into(), offset: 0, cause }.to_string();
        assert!(message.contains(remedy), "{message}");
    }
}
