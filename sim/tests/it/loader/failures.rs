//! Loads that fail, and say why.

use std::time::Duration;

use hsc_host::loader::{FpgaFault, Image, LoadError, Loader, Mode, Slot};
use hsc_host::{Bus, BusError, Driver, DriverError, Record, RecordSink, SinkError};
use hsc_regmap::Monitors;
use hsc_sim::Model;
use hsc_sim::board::{Board, Defect};

use super::{build, quick, ram, stocked, word};
use crate::dynamic::script::{pages, read};

#[test]
fn each_defect_has_its_own_error_and_the_next_load_recovers() {
    let xilinx = &[Mode::Serial, Mode::Byte][..];
    for (modes, defect, fault, code) in [
        (xilinx, Defect::InitStaysHigh, FpgaFault::InitStaysHigh, 0x200),
        (xilinx, Defect::InitStaysLow, FpgaFault::InitStaysLow, 0x300),
        (Mode::ALL, Defect::DoneStaysHigh, FpgaFault::DoneEarly, 0x400),
        (xilinx, Defect::RejectsBit(40), FpgaFault::Rejected, 0x500),
        (xilinx, Defect::RejectsBit(159), FpgaFault::Rejected, 0x500),
        (Mode::ALL, Defect::DoneStaysLow, FpgaFault::NoDone, 0x600),
        (&[Mode::Spi], Defect::RejectsBit(40), FpgaFault::NoDone, 0x600),
    ] {
        for &mode in modes {
            let mut loader = stocked(mode, 20);
            loader.bus_mut().port().defect = Some(defect);
            let error = loader.switch(Slot::First, quick(mode), &mut Vec::new()).unwrap_err();
            assert!(matches!(error, LoadError::Fpga(found) if found == fault), "{mode:?}: {error}");
            assert_eq!(word(loader.bus_mut(), 0x1008) & 0xf03, code);
            loader.bus_mut().port().defect = None;
            loader.switch(Slot::First, quick(mode), &mut Vec::new()).unwrap();
        }
    }
}

#[test]
fn an_image_for_another_part_is_rejected() {
    let mut loader = stocked(Mode::Serial, 20);
    loader.store([Some(Image::new("", b"for another part")), None]).unwrap();
    let error = loader.load(Slot::First, quick(Mode::Serial)).unwrap_err();
    assert!(matches!(error, LoadError::Fpga(FpgaFault::Rejected)), "{error}");
}

struct FullDisk;

impl RecordSink for FullDisk {
    fn accept(&mut self, _: &[Record]) -> Result<(), SinkError> {
        Err(SinkError::new(std::io::Error::other("no space")))
    }
}

#[test]
fn refusals_leave_the_fpga_and_its_counts_alone() {
    let (mut loader, port) = (stocked(Mode::Byte, 20), quick(Mode::Byte));
    loader.load(Slot::First, port).unwrap();
    let mut driver = Driver::probe(loader.bus_mut()).unwrap();
    driver.configure(pages(""), &mut Vec::new()).unwrap();
    driver.feed(&[read(0); 7], &mut Vec::new()).unwrap();

    let before = loader.bus_mut().ram().to_vec();
    let error = loader.store([Some(Image::new("", &vec![0; 65385])), None]).unwrap_err();
    assert!(matches!(error, LoadError::TooLarge { needed: 65412, kept: 24, room: 65408 }));
    let error = loader.store([None, Some(Image::new("", &[]))]).unwrap_err();
    assert!(matches!(error, LoadError::EmptyImage(Slot::Second)));
    assert!(loader.bus_mut().ram() == before);

    let mut records = Vec::new();
    loader.bus_mut().ram()[0x3ffe] ^= 1;
    let error = loader.switch(Slot::Second, port, &mut records).unwrap_err();
    assert!(matches!(error, LoadError::Corrupt(Slot::Second)), "{error}");
    loader.bus_mut().ram()[17] ^= 1;
    let error = loader.switch(Slot::Second, port, &mut records).unwrap_err();
    assert!(matches!(error, LoadError::EmptySlot(Slot::Second)), "{error}");
    let mut slow = port;
    slow.timeout = Duration::from_secs(1);
    let error = loader.switch(Slot::First, slow, &mut records).unwrap_err();
    assert!(matches!(error, LoadError::Timing { setting: "timeout", .. }), "{error}");
    assert!(Driver::probe(loader.bus_mut()).unwrap().settings().unwrap().init.enable());
    let error = loader.switch(Slot::First, port, &mut FullDisk).unwrap_err();
    assert!(matches!(error, LoadError::Drain(DriverError::Sink(_))), "{error}");

    assert_eq!(loader.bus_mut().port().pulses(), 1);
    loader.switch(Slot::First, port, &mut records).unwrap();
    assert_eq!(records[0].as_dynamic().unwrap().count, 7);
}

#[test]
fn a_monitor_without_a_loader_is_told_apart() {
    let model = Model::new(build(Monitors::Dynamic)).unwrap();
    assert!(matches!(Loader::probe(model).err(), Some(LoadError::NoLoader(0))));
}

/// A board whose reads are altered, given the board and the offset.
struct Tampered(Board, fn(&mut Board, u32, &mut [u32]));

impl Bus for Tampered {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        self.0.read(offset, words)?;
        self.1(&mut self.0, offset, words);
        Ok(())
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        self.0.write(offset, words)
    }
}

#[test]
fn a_stuck_bit_in_the_ram_is_named_and_leaves_the_slot_empty() {
    let board = Tampered(Board::new(Mode::Spi, ram()).unwrap(), |_, offset, words| {
        if offset == 0x8080 {
            words[1] |= 0x10;
        }
    });
    let mut loader = Loader::probe(board).unwrap();
    let error = loader.store([Some(Image::new("", &[0; 8])), None]).unwrap_err();
    assert!(matches!(error, LoadError::ReadBack { address: 0x84, written: 0, read: 0x10 }));
    assert_eq!(loader.entry(Slot::First).unwrap(), None);
}

#[test]
fn a_loader_that_stays_busy_does_not_hang_the_host() {
    let board = Tampered(stocked(Mode::Byte, 8).into_bus(), |board, offset, words| {
        if offset == 0x1008 && board.port().pulses() > 0 {
            words[0] |= 1;
        }
    });
    let mut loader = Loader::probe(board).unwrap();
    assert!(matches!(loader.load(Slot::First, quick(Mode::Byte)), Err(LoadError::Stuck)));
    assert!(matches!(loader.store([None, None]), Err(LoadError::Busy)));
}
