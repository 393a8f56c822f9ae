//! Keeps two images in the board's RAM, and loads either into the FPGA that holds the monitor.

mod directory;
mod error;
mod mode;
mod ram;

use std::time::{Duration, Instant};

use hsc_regmap::Register;
use hsc_regmap::code::KEY;
use hsc_regmap::reg::{self, loader_code, loader_command, loader_geometry, loader_status};

pub(crate) use self::directory::to_words;
use self::directory::{DIRECTORY_BYTES, ENTRY_WORDS, to_bytes};
pub use self::directory::{Entry, Image, Slot};
pub use self::error::{FpgaFault, LoadError};
pub use self::mode::{Mode, Port};
use crate::driver::link;
use crate::{Bus, Capabilities, Driver, DriverError, RecordSink, Totals};

/// Drives the loader in PCI_Target. It keeps no state: all that it knows is on the board.
#[derive(Debug)]
pub struct Loader<B> {
    bus: B,
    ram_bytes: u32,
}

/// What a [`Loader::switch`] found and left.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Switched {
    /// The final totals of the monitor that was replaced, if one was running.
    pub previous: Option<Totals>,
    /// The image that was loaded.
    pub image: Entry,
    /// The new monitor, which is disabled and empty.
    pub monitor: Capabilities,
}

impl<B: Bus> Loader<B> {
    /// Identifies the loader, by reads alone.
    pub fn probe(mut bus: B) -> Result<Self, LoadError> {
        let identity = link::read(&mut bus, &reg::loader_identity::REGISTER)?;
        if identity != loader_code::IDENTITY {
            return Err(LoadError::NoLoader(identity));
        }
        let geometry = link::read(&mut bus, &loader_geometry::REGISTER)?;
        let ram_bytes = 1 << loader_geometry::RAM_LOG2.get(geometry);
        if ram_bytes <= DIRECTORY_BYTES || ram_bytes - 1 > reg::loader_start::ADDRESS.mask() {
            return Err(implausible(&loader_geometry::REGISTER, geometry));
        }
        Ok(Self { bus, ram_bytes })
    }

    /// The link to the board.
    pub fn bus_mut(&mut self) -> &mut B {
        &mut self.bus
    }

    /// Gives the link back.
    pub fn into_bus(self) -> B {
        self.bus
    }

    /// The bytes that the two images may have together, each rounded up to a word.
    pub fn room(&self) -> u32 {
        self.ram_bytes - DIRECTORY_BYTES
    }

    /// Whether the second FPGA is configured and on the register bus.
    pub fn is_running(&mut self) -> Result<bool, LoadError> {
        Ok(loader_status::RUNNING.is_set(self.status()?))
    }

    /// What a slot holds.
    pub fn entry(&mut self, slot: Slot) -> Result<Option<Entry>, LoadError> {
        self.expect_idle()?;
        let words = ram::read(&mut self.bus, slot.entry_address(), ENTRY_WORDS)?;
        Ok(Entry::unpack(&words, self.ram_bytes))
    }

    /// Stores an image in each slot that is given one, and reads it back. The FPGA runs on.
    ///
    /// Images that do not fit are refused before anything is written. A store that is cut short
    /// leaves its slot empty.
    pub fn store(&mut self, images: [Option<Image>; 2]) -> Result<(), LoadError> {
        self.expect_idle()?;
        let (mut new, mut kept) = (0, 0);
        for (slot, image) in Slot::ALL.into_iter().zip(images) {
            match image {
                Some(Image { bytes: [], .. }) => return Err(LoadError::EmptyImage(slot)),
                Some(image) => new += image.bytes.len().next_multiple_of(4) as u64,
                None => kept += self.entry(slot)?.map_or(0, |old| old.bytes.next_multiple_of(4)),
            }
        }
        let (needed, room) = (new + u64::from(kept), self.room());
        if needed > room.into() {
            return Err(LoadError::TooLarge { needed, kept: kept.into(), room });
        }
        let given =
            || Slot::ALL.into_iter().filter_map(|slot| Some((slot, images[slot as usize]?)));
        // Both first: the new image of one slot may reach into the old image of the other.
        for (slot, _) in given() {
            ram::write(&mut self.bus, slot.entry_address(), &[0])?;
        }
        for (slot, image) in given() {
            let entry = Entry::of(image);
            let address = slot.image_address(entry.bytes, self.ram_bytes);
            ram::write(&mut self.bus, address, &to_words(image.bytes))?;
            ram::write(&mut self.bus, slot.entry_address(), &entry.pack())?;
        }
        Ok(())
    }

    /// Replaces the running monitor with the one in `slot`.
    ///
    /// It checks the image, then disables the running monitor and gives `sink` all that it has
    /// counted, then loads the image, then identifies the new monitor. After an error too, `sink`
    /// holds records that are nowhere else.
    pub fn switch(
        &mut self,
        slot: Slot,
        port: Port,
        sink: &mut dyn RecordSink,
    ) -> Result<Switched, LoadError> {
        // Whatever can be refused is refused while the monitor still counts.
        port.registers()?;
        let image = self.verify(slot)?;
        let previous = match self.is_running()? {
            true => self.retire(sink).map_err(LoadError::Drain)?,
            false => None,
        };
        self.stream(slot, &image, port)?;
        let monitor = *Driver::probe(&mut self.bus).map_err(LoadError::NoMonitor)?.capabilities();
        Ok(Switched { previous, image, monitor })
    }

    /// Loads the image in `slot`, whatever it is. What a running monitor holds is lost.
    pub fn load(&mut self, slot: Slot, port: Port) -> Result<Entry, LoadError> {
        let image = self.verify(slot)?;
        self.stream(slot, &image, port)?;
        Ok(image)
    }

    fn status(&mut self) -> Result<u32, LoadError> {
        Ok(link::read(&mut self.bus, &loader_status::REGISTER)?)
    }

    fn expect_idle(&mut self) -> Result<(), LoadError> {
        if loader_status::BUSY.is_set(self.status()?) { Err(LoadError::Busy) } else { Ok(()) }
    }

    fn verify(&mut self, slot: Slot) -> Result<Entry, LoadError> {
        let entry = self.entry(slot)?.ok_or(LoadError::EmptySlot(slot))?;
        let address = slot.image_address(entry.bytes, self.ram_bytes);
        let words = ram::read(&mut self.bus, address, entry.bytes.div_ceil(4) as usize)?;
        let intact = crc32fast::hash(&to_bytes(&words)[..entry.bytes as usize]) == entry.checksum;
        if intact { Ok(entry) } else { Err(LoadError::Corrupt(slot)) }
    }

    fn retire(&mut self, sink: &mut dyn RecordSink) -> Result<Option<Totals>, DriverError> {
        let mut driver = match Driver::probe(&mut self.bus) {
            // The FPGA holds some other design, which has nothing to drain. The loader answers,
            // so all ones does not mean that the card is gone.
            Err(DriverError::Identity(_)) => return Ok(None),
            Err(DriverError::Absent { register }) if register == reg::identity::REGISTER.name => {
                return Ok(None);
            }
            probed => probed?,
        };
        driver.finish(sink)?;
        driver.totals().map(Some)
    }

    fn stream(&mut self, slot: Slot, image: &Entry, port: Port) -> Result<(), LoadError> {
        let address = slot.image_address(image.bytes, self.ram_bytes);
        let place = [
            (reg::loader_start::REGISTER, reg::loader_start::ADDRESS.put(address)),
            (reg::loader_length::REGISTER, reg::loader_length::BYTES.put(image.bytes)),
        ];
        for (register, word) in port.registers()?.into_iter().chain(place) {
            link::write(&mut self.bus, &register, word)?;
        }
        let last = link::read(&mut self.bus, &loader_command::REGISTER)?;
        let command = loader_command::KEY.put(KEY)
            | loader_command::MODE.put(port.mode.code())
            | loader_command::SEQUENCE.put(loader_command::SEQUENCE.get(last) + 1);
        link::write(&mut self.bus, &loader_command::REGISTER, command)?;

        let status = self.await_end(port.longest(image.bytes))?;
        match loader_status::ERROR.get(status) {
            0 => Ok(()),
            code => Err(FpgaFault::with_code(code)
                .map_or_else(|| implausible(&loader_status::REGISTER, status), LoadError::Fpga)),
        }
    }

    /// A simulator's clock moves only with polls and a board's only with time, so both must run out.
    fn await_end(&mut self, (time, clocks): (Duration, u64)) -> Result<u32, LoadError> {
        const CLOCKS_A_POLL: u64 = 4;
        const SLOW_CLOCK_FACTOR: u32 = 4;
        let (start, mut polls) = (Instant::now(), 0);
        loop {
            // Asked before the poll, so that a host which was asleep looks once more.
            let overdue =
                polls > clocks / CLOCKS_A_POLL && start.elapsed() > SLOW_CLOCK_FACTOR * time;
            let status = self.status()?;
            if !loader_status::BUSY.is_set(status) {
                return Ok(status);
            } else if overdue {
                return Err(LoadError::Stuck);
            }
            polls += 1;
        }
    }
}

fn implausible(register: &Register, read: u32) -> LoadError {
    DriverError::Implausible { register: register.name, read }.into()
}
