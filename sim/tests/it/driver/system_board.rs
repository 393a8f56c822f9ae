//! A monitor with named taps: the model, behind a bus that answers the system's registers.

use std::collections::BTreeMap;

use hsc_host::{Bus, BusError, Driver, Event, TransactionType, WordAddress};
use hsc_regmap::{Build, Monitors, Profile};
use hsc_sim::Model;

pub const SEEN: u32 = 0x2080;
pub const LOST: u32 = 0x2100;

/// `cpu`, on Wishbone, is source 0. `xbar`, on AXI with its own clock, has `dma` and `gpu`, 4 and 5.
const WORDS: [(u32, u32); 9] = [
    (0x2000, 0x0006_0002),
    (0x2040, 0x0000_0005),
    (0x2044, 0x0005_0413),
    (0x2800, 0x0075_7063),
    (0x2804, 0x0075_7063),
    (0x2808, 0x7261_6278),
    (0x280c, 0x616d_6400),
    (0x2810, 0x7570_6700),
    (0x2814, 0x0000_0000),
];

pub struct Board {
    pub model: Model,
    pub tap: u32,
    pub words: BTreeMap<u32, u32>,
    /// The reads of the system's registers.
    pub reads: usize,
    /// So many more reads of the taps' `seen` find the first one event behind.
    pub lag: usize,
}

impl Board {
    pub fn new(monitors: Monitors) -> Self {
        let mut build = Build::new(Profile::SOC);
        build.monitors = monitors;
        Self { model: Model::new(build).unwrap(), tap: 12, words: WORDS.into(), reads: 0, lag: 0 }
    }

    /// Three reads and a write of `cpu`; five reads of `dma`, and two that are too wide.
    pub fn traffic(&mut self) {
        let (read, write) = (TransactionType::READ, TransactionType::WRITE);
        for (src, word, kind, times) in
            [(0, 0, read, 3), (0, 0, write, 1), (4, 0x800, read, 5), (4, 1 << 50, read, 2)]
        {
            let event = Event::new(src, 0, WordAddress::new(word), kind);
            (0..times).for_each(|_| self.model.observe(event));
        }
        for (offset, events) in [(SEEN, 4), (SEEN + 8, 7), (LOST + 8, 2)] {
            *self.words.entry(offset).or_default() += events;
        }
    }
}

impl Bus for Board {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        if !(0x2000..0x3000).contains(&offset) {
            self.model.read(offset, words)?;
            words[0] |= if offset == 0x0c { self.tap << 24 } else { 0 };
            return Ok(());
        }
        self.reads += 1;
        for (word, offset) in words.iter_mut().zip((offset..).step_by(4)) {
            *word = self.words.get(&offset).copied().unwrap_or(0);
        }
        if offset == SEEN && self.lag > 0 {
            (self.lag, words[0]) = (self.lag - 1, words[0] - 1);
        }
        Ok(())
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        self.model.write(offset, words)
    }
}

/// Has its traffic once it is enabled, since a recorder keeps the bus to itself. Then the words at
/// these offsets change.
pub struct Busy(pub Board, pub &'static [(u32, u32)]);

impl Bus for Busy {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        let is_enabled =
            Driver::probe(&mut self.0.model).unwrap().settings().unwrap().init.enable();
        if is_enabled && !self.0.words.contains_key(&SEEN) {
            self.0.traffic();
            self.0.words.extend(self.1.iter().copied());
        }
        self.0.read(offset, words)
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        self.0.write(offset, words)
    }
}
