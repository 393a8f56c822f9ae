//! What a host bridge and its firmware do with transactions: whole transfers and enumeration.

use super::{Cycle, Data, Ending, Harness, Master, Violation, command};

/// A target that retries this often in a row is taken to be stuck.
const MOST_RETRIES: u32 = 1000;

const IDS: u8 = 0x00;
const COMMAND: u8 = 0x04;
const BAR0: u8 = 0x10;
/// Memory, parity error response and SERR#.
const ENABLES: u32 = 0x0142;

/// Why a transfer failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PciError {
    #[error(transparent)]
    Violation(#[from] Violation),
    #[error("the PCI target aborted the access to {address:#010x}")]
    TargetAbort { address: u32 },
    #[error("the PCI target retried the access to {address:#010x} {MOST_RETRIES} times")]
    Stuck { address: u32 },
    #[error("no PCI device answers a configuration read; is its reset released?")]
    NoDevice,
    #[error("BAR0 reads {sizing:#010x} after all ones were written, so is no 32-bit memory BAR")]
    UnusableBar { sizing: u32 },
    #[error("BAR0 cannot be placed at {base:#010x}; choose a multiple of its size, {size:#x}")]
    Misaligned { base: u32, size: u32 },
}

/// Where enumeration put BAR0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bar {
    pub base: u32,
    /// In bytes.
    pub size: u32,
}

impl Master {
    /// Moves all of `data`, with a new transaction after each disconnect or retry. Words that
    /// nobody claims are dropped or read as all ones. Only the first transaction has bad parity.
    pub fn transfer(
        &mut self,
        harness: &mut impl Harness,
        mut cycle: Cycle,
        mut data: Data,
    ) -> Result<(), PciError> {
        let (mut done, mut retries) = (0, 0);
        loop {
            let outcome = self.transact(harness, cycle, data.rest(done))?;
            done += outcome.moved;
            cycle.address = cycle.address.wrapping_add(4 * outcome.moved as u32);
            cycle.byte_enables = cycle.byte_enables.get(outcome.moved..).unwrap_or_default();
            cycle.bad_parity = None;
            match outcome.ending {
                Ending::Completed | Ending::MasterAbort => return Ok(()),
                Ending::TargetAbort => {
                    return Err(PciError::TargetAbort { address: cycle.address });
                }
                Ending::Disconnect => retries = 0,
                Ending::Retry => retries += 1,
            }
            if retries == MOST_RETRIES {
                return Err(PciError::Stuck { address: cycle.address });
            }
        }
    }

    /// Reads memory from the byte address `address` on.
    pub fn read(
        &mut self,
        harness: &mut impl Harness,
        address: u32,
        words: &mut [u32],
    ) -> Result<(), PciError> {
        self.transfer(harness, Cycle::new(command::MEMORY_READ, address), Data::Read(words))
    }

    /// Writes memory from the byte address `address` on.
    pub fn write(
        &mut self,
        harness: &mut impl Harness,
        address: u32,
        words: &[u32],
    ) -> Result<(), PciError> {
        self.transfer(harness, Cycle::new(command::MEMORY_WRITE, address), Data::Write(words))
    }

    /// Reads the header's word at the byte offset `offset`.
    pub fn read_configuration(
        &mut self,
        harness: &mut impl Harness,
        offset: u8,
    ) -> Result<u32, PciError> {
        let mut word = [0];
        let cycle = Cycle::new(command::CONFIGURATION_READ, offset.into());
        self.transfer(harness, cycle, Data::Read(&mut word))?;
        Ok(word[0])
    }

    /// Writes the header's word at the byte offset `offset`.
    pub fn write_configuration(
        &mut self,
        harness: &mut impl Harness,
        offset: u8,
        word: u32,
    ) -> Result<(), PciError> {
        let cycle = Cycle::new(command::CONFIGURATION_WRITE, offset.into());
        self.transfer(harness, cycle, Data::Write(&[word]))
    }

    /// Finds the device, sizes BAR0, places it at `base`, and enables memory and error reports.
    pub fn enumerate(&mut self, harness: &mut impl Harness, base: u32) -> Result<Bar, PciError> {
        if self.read_configuration(harness, IDS)? as u16 == u16::MAX {
            return Err(PciError::NoDevice);
        }
        self.write_configuration(harness, COMMAND, 0)?;
        self.write_configuration(harness, BAR0, u32::MAX)?;
        let sizing = self.read_configuration(harness, BAR0)?;
        let size = (sizing & !0xf).wrapping_neg();
        if sizing & 0x7 != 0 || !size.is_power_of_two() {
            return Err(PciError::UnusableBar { sizing });
        }
        if !base.is_multiple_of(size) {
            return Err(PciError::Misaligned { base, size });
        }
        self.write_configuration(harness, BAR0, base)?;
        self.write_configuration(harness, COMMAND, ENABLES)?;
        Ok(Bar { base, size })
    }
}
