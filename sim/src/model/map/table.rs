//! FRL_map's two banks. docs/reference/map.md describes their rules.

mod bank;
mod hash;

use hsc_host::{Cost, Event, Kind, MapRecord, Tally, WordAddress};
use hsc_regmap::map::LEAST_RANGE_LOG2;
use hsc_regmap::{Build, Metrics, Shape, transaction};

use self::bank::Bank;
use self::hash::Key;

/// Gives the gateware's records, in another order, as long as nothing is added without room.
#[derive(Clone, Debug)]
pub struct Table {
    banks: [Bank; 2],
    /// The bank whose record goes next.
    turn: usize,
    metrics: Metrics,
    range_log2: u8,
    /// Something was added since the last sweep began.
    touched: bool,
}

impl Table {
    /// An empty table of the finest ranges.
    pub fn new(build: &Build) -> Self {
        let bank = Bank::new(Shape::of(build), &build.profile);
        Self {
            banks: [bank.clone(), bank],
            turn: 0,
            metrics: build.metrics,
            range_log2: LEAST_RANGE_LOG2 as u8,
            touched: false,
        }
    }

    /// Makes a range two to this power of bytes. Only for a table that [`is_empty`](Self::is_empty).
    pub fn set_range(&mut self, log2: u8) {
        self.range_log2 = log2;
    }

    /// Counts an event under this kind.
    pub fn add(&mut self, event: &Event, kind: Kind, cost: Cost) {
        let key = Key { src: event.src, dst: event.dst, kind, base: event.address.get() };
        let key = key.without_low_bits(u32::from(self.range_log2) - WordAddress::BYTES.ilog2());
        let writes = event.transaction.bits() & transaction::WRITES != 0;
        self.banks[usize::from(writes)].add(key, Tally::one(cost, self.metrics), self.range_log2);
        self.touched = true;
    }

    /// Whether the next event is sure to stay at its granularity.
    pub fn has_room(&self) -> bool {
        self.banks.iter().all(Bank::has_room)
    }

    /// Starts a sweep, or starts it again. It advances as records are taken.
    pub fn start_sweep(&mut self) {
        self.banks.iter_mut().for_each(Bank::start_sweep);
        self.touched = false;
    }

    /// Whether [`pop`](Self::pop) has more to do for the last sweep.
    pub fn is_sweeping(&self) -> bool {
        self.banks.iter().any(Bank::is_sweeping)
    }

    /// Whether the last sweep has ended, with nothing added since it began.
    pub fn is_empty(&self) -> bool {
        !self.touched && !self.is_sweeping()
    }

    /// The next record for the ring.
    pub fn pop(&mut self) -> Option<MapRecord> {
        (0..self.banks.len()).find_map(|_| {
            self.turn = 1 - self.turn;
            self.banks[self.turn].pop(self.range_log2)
        })
    }
}
