//! A stretch of a waveform, decoded, with nothing left of the nets that nobody watches. Any thread
//! can make one, since it needs no earlier value.

use super::error::Placed;
use super::value::Value;
use super::wires::Drive;

/// With so many changes or instants a run is full. One net may set any number of slots.
pub const MOST_SETS: usize = 1 << 16;

/// Where a watched piece of a net is kept.
#[derive(Clone, Copy)]
pub struct Slot {
    pub number: u32,
    /// How many low bits of its net it skips.
    pub skip: u32,
    pub is_wire: bool,
}

/// For each net, the slots that follow it.
#[derive(Default)]
pub struct Slots {
    by_net: Vec<Vec<Slot>>,
    pub count: usize,
}

impl Slots {
    pub fn add(&mut self, net: usize, slot: Slot) {
        self.by_net.resize(self.by_net.len().max(net + 1), Vec::new());
        self.by_net[net].push(slot);
        self.count += 1;
    }

    #[inline(always)]
    pub fn of(&self, net: usize) -> &[Slot] {
        self.by_net.get(net).map_or(&[], Vec::as_slice)
    }
}

/// A slot that is no wire gets a value.
#[derive(Clone, Copy)]
pub struct Set {
    pub slot: usize,
    pub value: Value,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Usual,
    /// Dumping starts again at this instant.
    Resumed,
    /// It has no time, and only gives the values from before the first.
    Initial,
}

#[derive(Clone, Copy)]
pub struct Instant {
    pub time: u64,
    /// The line at which it ends, counted from the run's start.
    pub line: u64,
    pub drive: Drive,
    /// How many of the run's sets have come by then.
    pub end: u32,
    pub kind: Kind,
}

/// Its first instant may have begun in an earlier run, and what follows its last begins another.
#[derive(Default)]
pub struct Run {
    pub sets: Vec<Set>,
    pub instants: Vec<Instant>,
    /// That after the last instant.
    pub drive: Drive,
    /// There are none if the format has no lines.
    pub lines_before: Option<u64>,
    /// With the last run, whether the waveform ended as it should.
    pub ending: Option<Result<(), Placed>>,
}

impl Run {
    /// Makes it ready to be filled.
    pub fn clear(&mut self) {
        self.sets.clear();
        self.instants.clear();
        self.drive = Drive::default();
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.sets.len() + self.instants.len() >= MOST_SETS
    }

    /// Gives a net's digits to its slots.
    #[inline(always)]
    pub fn set(&mut self, slots: &[Slot], digits: &[u8]) {
        for &slot in slots {
            let value = Value::above(digits, slot.skip);
            if slot.is_wire {
                self.drive = self.drive.then(Drive::of(slot.number, value));
            } else {
                self.sets.push(Set { slot: slot.number as usize, value });
            }
        }
    }

    #[inline(always)]
    pub fn end_instant(&mut self, time: u64, line: u64, kind: Kind) {
        let (drive, end) = (std::mem::take(&mut self.drive), self.sets.len() as u32);
        self.instants.push(Instant { time, line, drive, end, kind });
    }

    /// Makes it the last run, unless the waveform goes on.
    pub fn end_unless(&mut self, goes_on: Result<bool, Placed>) {
        self.ending = goes_on.map(|goes_on| (!goes_on).then_some(())).transpose();
    }
}
