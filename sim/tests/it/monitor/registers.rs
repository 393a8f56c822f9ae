//! The registers as literal words, the same in the gateware and in the model.

use hsc_host::{Bus, Driver, EventSink};
use hsc_regmap::{Build, Profile, reg};
use hsc_sim::{Device, Model, RtlDevice};

use super::{gateware, tiny};
use crate::dynamic::script::{pages, read};

struct Raw(Box<dyn Device>);

impl Raw {
    fn get(&mut self, offset: u32) -> u32 {
        let mut word = [0];
        self.0.read(offset, &mut word).unwrap();
        word[0]
    }

    /// Writes, and leaves the gateware time to act.
    fn put(&mut self, offset: u32, word: u32) {
        self.0.write(offset, &[word]).unwrap();
        self.0.read(0, &mut [0; 12]).unwrap();
    }

    fn enable_and_count(&mut self, count: u64) {
        self.put(0x18, 0x7ff);
        self.put(0x1c, 0x3);
        self.put(0x14, 0x0001_02c5);
        let events: Vec<_> = (0..count).map(read).collect();
        assert_eq!(self.0.offer(&events).unwrap(), events.len());
    }
}

fn both(build: Build) -> [Raw; 2] {
    [Raw(Box::new(Model::new(build).unwrap())), Raw(Box::new(RtlDevice::new(build, None).unwrap()))]
}

#[test]
fn a_new_monitor_says_what_it_is() {
    for mut device in both(Build::new(Profile::CLASSIC)) {
        let mut words = [0; 5];
        device.0.read(0, &mut words).unwrap();
        assert_eq!(words[..2], [0x4853_434d, 1]);
        assert_eq!(words[2..], [0x1c05_1051, 0x000a_0808, 0x1]);
    }
    for mut device in both(Build::new(Profile::WIDE)) {
        assert_eq!(device.get(0x0c), 0x0014_0808, "four words, in format 2");
    }
}

#[test]
fn the_model_reads_as_the_gateware_does_at_every_register() {
    for &profile in Profile::ALL {
        let dumps = both(tiny(profile)).map(|mut device| {
            device.enable_and_count(3);
            device.put(0x14, 0x0002_03c5);
            assert_eq!(device.0.offer(&[read(7), read(7)]).unwrap(), 2);
            for offset in [0x00, 0x08, 0x18, 0x1c, 0x20, 0x28, 0x2c, 0x40, 0x100, 0x400, 0x1_0000] {
                device.put(offset, u32::MAX);
            }
            device.put(0x3c, 0x0007_00c5);
            let mut dump = vec![0; 96];
            for (offset, words) in
                [0, reg::live::OFFSET, reg::ring::OFFSET].iter().zip(dump.chunks_mut(32))
            {
                device.0.read(*offset, words).unwrap();
            }
            dump
        });
        assert_eq!(dumps[0], dumps[1], "{profile}");
    }
}

#[test]
fn a_repeated_or_damaged_command_does_not_act() {
    for mut device in both(Build::new(Profile::SOC)) {
        device.enable_and_count(2);
        device.put(0x14, 0x0002_03c5);
        assert_eq!(device.get(0x20), 0x0002_00c5);
        assert_eq!(device.0.offer(&[read(9)]).unwrap(), 1);
        // The same again, one with no key, and one out of sequence.
        for word in [0x0002_03c5, 0x0003_0302, 0x0004_03c5] {
            device.put(0x14, word);
            assert_eq!((device.get(0x14), device.get(0x20)), (0x0002_03c5, 0x0002_00c5));
        }
        device.put(0x14, 0x0003_03c5);
        assert_eq!((device.get(0x14), device.get(0x20)), (0x0003_03c5, 0x0003_00c5));
    }
}

#[test]
fn the_read_pointer_moves_only_forward_and_only_over_written_records() {
    for mut device in both(Build::new(Profile::SOC)) {
        device.enable_and_count(5);
        device.put(0x14, 0x0002_03c5);
        for (word, pointer) in [
            (0x0002_00c5, 2),
            (0x0002_00c5, 2),
            (0x0001_00c5, 2),
            (0x0006_00c5, 2),
            (0x0003_0002, 2),
            (0x0005_00c5, 5),
        ] {
            device.put(0x24, word);
            assert_eq!(device.get(0x24), pointer << 16 | 0xc5, "after {word:#x}");
        }
    }
}

#[test]
fn a_reset_frees_a_monitor_that_waits_for_a_full_ring() {
    for mut device in both(tiny(Profile::SOC)) {
        device.enable_and_count(10);
        device.put(0x14, 0x0002_03c5);
        assert_eq!(device.get(0x10) & 0x7, 0x6, "pending, with the ring full");
        let mut driver = Driver::probe(device.0).unwrap();
        driver.reset().unwrap();
        let mut records = Vec::new();
        driver.flush(&mut records).unwrap();
        assert_eq!((records.len(), driver.totals().unwrap().seen), (0, 0));
        assert!(!driver.settings().unwrap().init.enable());
    }
}

#[test]
fn inta_stands_while_the_ring_is_filled_beyond_its_threshold() {
    let mut driver = gateware(Build::new(Profile::SOC));
    let mut records = Vec::new();
    driver.configure(pages(""), &mut records).unwrap();
    driver.set_ring_interrupt(Some(2)).unwrap();
    let mut inta_after = |pages: std::ops::Range<u64>| {
        driver.bus_mut().set_traffic(pages.map(|page| Some(read(page))));
        driver.bus_mut().idle(40).unwrap();
        driver.bus_mut().interrupt()
    };
    assert!(!inta_after(0..18));
    assert!(inta_after(18..19));
    driver.drain(&mut records).unwrap();
    assert!(!driver.interrupts().unwrap().ring && !driver.bus_mut().interrupt());
}
