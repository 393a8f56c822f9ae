//! PCI_Target with a plain memory behind its register bus, and a master in front.

use std::collections::VecDeque;

use hsc_hdl::{PciIds, pci_target};
use hsc_sim::bench::{Bench, Pin};
use hsc_sim::pci::{Cycle, Data, Harness, Master, Outcome, Wires};

pub const BASE: u32 = 0xfeb2_0000;
pub const SIZE: u32 = 0x2_0000;
const READ_LATENCY: usize = 3;

/// What the memory holds before it is written: a different word everywhere.
pub fn pattern(word: usize) -> u32 {
    (word as u32 + 1).wrapping_mul(0x9e37_79b9)
}

pub fn merge(old: u32, new: u32, byte_enable: u8) -> u32 {
    let (old, new) = (old.to_le_bytes(), new.to_le_bytes());
    u32::from_le_bytes(
        [0, 1, 2, 3].map(|n| if byte_enable >> n & 1 == 1 { new[n] } else { old[n] }),
    )
}

pub struct Card {
    pub bench: Bench,
    pub memory: Vec<u32>,
    pub reads: usize,
    pub writes: usize,
    answers: VecDeque<u32>,
    request: [Pin; 5],
    read_data: Pin,
}

impl Harness for Card {
    fn bench(&mut self) -> &mut Bench {
        &mut self.bench
    }

    fn before_settle(&mut self) {
        self.bench.set(self.read_data, self.answers.pop_front().unwrap());
    }

    fn after_settle(&mut self) {
        let [read, write, address, data, enable] = self.request.map(|pin| self.bench.get(pin));
        assert!(read + write < 2, "a read and a write in one clock");
        let word = &mut self.memory[address as usize];
        self.answers.push_back(if read == 1 { *word } else { 0 });
        if write == 1 {
            *word = merge(*word, data as u32, enable as u8);
        }
        self.reads += read as usize;
        self.writes += write as usize;
    }
}

pub struct System {
    pub card: Card,
    pub master: Master,
}

impl System {
    /// Before its first clock.
    pub fn new(ids: PciIds) -> Self {
        let bench = Bench::new(pci_target(ids), "clk");
        let card = Card {
            memory: (0..SIZE as usize / 4).map(pattern).collect(),
            reads: 0,
            writes: 0,
            answers: VecDeque::from([0; READ_LATENCY]),
            request: ["read", "write", "address", "write_data", "byte_enable"]
                .map(|field| bench.pin(&format!("registers_request_{field}"))),
            read_data: bench.pin("registers_read_data"),
            bench,
        };
        Self { master: Master::new(&card.bench), card }
    }

    pub fn after_reset() -> Self {
        let mut system = Self::new(PciIds::default());
        system.reset();
        system
    }

    pub fn enumerated() -> Self {
        let mut system = Self::after_reset();
        system.enumerate();
        system
    }

    pub fn with_waits(self, seed: u64) -> Self {
        Self { master: self.master.with_waits(seed), ..self }
    }

    pub fn reset(&mut self) {
        self.master.reset(&mut self.card).unwrap();
    }

    pub fn enumerate(&mut self) {
        assert_eq!(self.master.enumerate(&mut self.card, BASE).unwrap().size, SIZE);
    }

    /// Gives the bus in the last clock.
    pub fn idle(&mut self, clocks: u64) -> Wires {
        self.master.idle(&mut self.card, clocks).unwrap();
        *self.master.wires()
    }

    pub fn header(&mut self, offset: u8) -> u32 {
        self.master.read_configuration(&mut self.card, offset).unwrap()
    }

    pub fn set_header(&mut self, offset: u8, word: u32) {
        self.master.write_configuration(&mut self.card, offset, word).unwrap();
    }

    pub fn read(&mut self, cycle: Cycle, count: usize) -> (Outcome, Vec<u32>) {
        let mut words = vec![0; count];
        (self.master.transact(&mut self.card, cycle, Data::Read(&mut words)).unwrap(), words)
    }

    pub fn write(&mut self, cycle: Cycle, words: &[u32]) -> Outcome {
        self.master.transact(&mut self.card, cycle, Data::Write(words)).unwrap()
    }

    pub fn set(&mut self, pin: &str, value: impl Into<u128>) {
        self.card.bench.set(self.card.bench.pin(pin), value);
    }

    pub fn is_high(&self, pin: &str) -> bool {
        self.card.bench.is_high(self.card.bench.pin(pin))
    }
}
