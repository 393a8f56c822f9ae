//! A flipped bit that frees records before they are read, which only a checksum can prevent.

use hsc_host::{
    Bus, BusError, ByteAddress, Driver, DriverError, Event, Record, Settings, TransactionType,
};
use hsc_regmap::reg::ring_read;
use hsc_regmap::{Monitors, Profile};
use hsc_sim::Model;

use super::small;

/// Each of its events is on a page of its own, and so pushes a record into the ring of eight.
struct Board {
    model: Model,
    pages: u64,
    /// The records that come just before the next write of the pointer, which gains 2, and after it.
    around_the_flip: Option<[u64; 2]>,
}

impl Board {
    fn carry(&mut self, events: u64) {
        for page in self.pages..self.pages + events {
            let address = ByteAddress::new(page << 12).to_word();
            self.model.observe(Event::new(0, 1, address, TransactionType::READ));
        }
        self.pages += events;
    }
}

impl Bus for Board {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        self.model.read(offset, words)
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        let Some([before, after]) = self.around_the_flip.take_if(|_| offset == ring_read::OFFSET)
        else {
            return self.model.write(offset, words);
        };
        self.carry(before);
        self.model.write(offset, &[words[0] ^ ring_read::POINTER.put(2)])?;
        self.carry(after);
        Ok(())
    }
}

/// The records of two drains.
fn drain_twice(around_the_flip: [u64; 2]) -> Result<Vec<Record>, DriverError> {
    let model = Model::new(small(Profile::SOC, Monitors::Dynamic)).unwrap();
    let board = Board { model, pages: 0, around_the_flip: Some(around_the_flip) };
    let (mut driver, mut records) = (Driver::probe(board)?, Vec::new());
    driver.configure(Settings::unpack(0x7ff, 3), &mut records)?;
    driver.bus_mut().carry(Profile::SOC.entries as u64 + 1);
    driver.drain(&mut records)?;
    driver.drain(&mut records)?;
    Ok(records)
}

#[test]
fn records_that_were_freed_too_early_are_still_delivered() {
    let undamaged = drain_twice([0, 7]).unwrap();
    assert_eq!((undamaged.len(), drain_twice([3, 4]).unwrap()), (8, undamaged));
}

#[test]
fn records_that_may_have_been_overwritten_are_not() {
    for after in [5, 6, 7] {
        let outcome = drain_twice([3, after]);
        assert!(matches!(outcome, Err(DriverError::Implausible { .. })), "{outcome:?}");
    }
}
