//! One bank: fine entries, the queue to the ring, coarse entries and rows.

use std::collections::VecDeque;

use hsc_host::{MapRecord, Place, Reason, Tally, WordAddress};
use hsc_regmap::{Profile, Shape};

use super::hash::{Hash, Key};

const WAYS: usize = Shape::WAYS;
/// The parts, in the order of a sweep: the ways, the two coarse levels, the rows.
const ROWS: usize = WAYS + Shape::COARSE_SHIFTS.len();

#[derive(Clone, Copy, Debug)]
struct Entry {
    key: Key,
    tally: Tally,
    credit: u32,
}

#[derive(Clone, Copy, Debug)]
enum Sweep {
    Idle,
    At {
        part: usize,
        slot: usize,
    },
    /// The records in the queue that it still waits for.
    Owing(usize),
}

#[derive(Clone, Debug)]
pub struct Bank {
    shape: Shape,
    parts: [Vec<Option<Entry>>; ROWS + 1],
    fine_hash: Hash,
    coarse_hashes: [Hash; 2],
    queue: VecDeque<MapRecord>,
    sweep: Sweep,
    /// The queue has refused something since the sweep began, so the sweep no longer gives way.
    overloaded: bool,
}

impl Bank {
    pub fn new(shape: Shape, profile: &Profile) -> Self {
        let bits = |part| match part {
            ..WAYS => shape.way_bits,
            WAYS..ROWS => shape.coarse_bits[part - WAYS],
            _ => profile.id_bits + 2,
        };
        Self {
            shape,
            parts: std::array::from_fn(|part| vec![None; 1 << bits(part)]),
            fine_hash: Hash::new(shape.way_bits, profile),
            coarse_hashes: shape.coarse_bits.map(|bits| Hash::new(bits, profile)),
            queue: VecDeque::new(),
            sweep: Sweep::Idle,
            overloaded: false,
        }
    }

    pub fn add(&mut self, key: Key, tally: Tally, range_log2: u8) {
        let Some((left, reason)) = self.count_finely(key, tally) else { return };
        let limit = match reason {
            Reason::Overflow => Shape::QUEUE,
            _ if left.tally.count >= Shape::LARGE && !self.is_sweeping() => Shape::TIGHT,
            _ => Shape::CALM,
        };
        if self.queue.len() < limit as usize {
            self.queue.push_back(record(&left, 0, range_log2, reason));
        } else {
            self.overloaded = true;
            self.count_coarsely(&left, range_log2);
        }
    }

    /// Gives what is left without a fine entry, if anything is.
    fn count_finely(&mut self, key: Key, tally: Tally) -> Option<(Entry, Reason)> {
        let slots = self.fine_hash.slots(&key);
        for (way, slot) in self.parts.iter_mut().zip(slots) {
            if let Some(entry) = way[slot].as_mut().filter(|entry| entry.key == key) {
                entry.credit += if entry.credit < Shape::RICH { Shape::GAIN } else { 0 };
                let full = is_full(&entry.tally, &self.shape).then_some(*entry);
                match full {
                    Some(_) => entry.tally = tally,
                    None => entry.tally.add(&tally),
                }
                return full.map(|full| (full, Reason::Overflow));
            }
        }

        let credits: [_; WAYS] =
            std::array::from_fn(|way| self.parts[way][slots[way]].map_or(0, |entry| entry.credit));
        let free = credits.iter().position(|&credit| credit == 0);
        let weak = credits.iter().position(|&credit| credit < Shape::SAFE);
        let is_calm = self.queue.len() < Shape::CALM as usize;
        for (way, slot) in self.parts.iter_mut().zip(slots) {
            if let Some(entry) = &mut way[slot] {
                entry.credit -= u32::from(entry.credit >= Shape::SAFE);
            }
        }
        let new = Entry { key, tally, credit: Shape::SAFE - 1 + Shape::GAIN };
        let left = match free.or(weak).or(is_calm.then_some(WAYS - 1)) {
            Some(way) => self.parts[way][slots[way]].replace(new),
            None => Some(new),
        };
        left.map(|left| (left, Reason::Evicted))
    }

    fn count_coarsely(&mut self, left: &Entry, range_log2: u8) {
        let fine_bits = u32::from(range_log2) - WordAddress::BYTES.ilog2();
        let levels = Shape::COARSE_SHIFTS.iter().zip(&self.coarse_hashes).map(|(shift, hash)| {
            let key = left.key.without_low_bits(fine_bits + shift);
            (key, hash.slots(&key)[0])
        });
        let row = usize::from(left.key.src) << 2 | left.key.kind as usize;
        let places = levels.chain([(Key { dst: 0, base: 0, ..left.key }, row)]);
        for (part, (key, slot)) in self.parts[WAYS..].iter_mut().zip(places) {
            match &mut part[slot] {
                Some(entry) if entry.key == key => return entry.tally.add(&left.tally),
                Some(_) => {}
                free => return *free = Some(Entry { key, ..*left }),
            }
        }
    }

    pub fn has_room(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn start_sweep(&mut self) {
        (self.sweep, self.overloaded) = (Sweep::At { part: 0, slot: 0 }, false);
    }

    pub fn is_sweeping(&self) -> bool {
        !matches!(self.sweep, Sweep::Idle)
    }

    pub fn pop(&mut self, range_log2: u8) -> Option<MapRecord> {
        if (self.queue.is_empty() || self.overloaded)
            && let Some(swept) = self.sweep_one(range_log2)
        {
            return Some(swept);
        }
        self.sweep = match self.sweep {
            Sweep::Owing(0 | 1) => Sweep::Idle,
            Sweep::Owing(records) => Sweep::Owing(records - 1),
            sweep => sweep,
        };
        self.queue.pop_front()
    }

    fn sweep_one(&mut self, range_log2: u8) -> Option<MapRecord> {
        while let Sweep::At { part, slot } = self.sweep {
            self.sweep = match self.parts.get(part) {
                None => Sweep::Owing(self.queue.len()),
                Some(slots) if slot + 1 < slots.len() => Sweep::At { part, slot: slot + 1 },
                Some(_) => Sweep::At { part: part + 1, slot: 0 },
            };
            if let Some(entry) = self.parts.get_mut(part).and_then(|slots| slots[slot].take()) {
                return Some(record(&entry, part, range_log2, Reason::Flushed));
            }
        }
        None
    }
}

fn is_full(tally: &Tally, shape: &Shape) -> bool {
    let clocks = tally.latency.map_or(0, |latency| latency.sum | latency.waited);
    tally.count >= shape.count_limit || tally.bytes.unwrap_or(0) | clocks >= shape.sum_limit
}

fn record(entry: &Entry, part: usize, range_log2: u8, reason: Reason) -> MapRecord {
    let Key { src, dst, kind, base } = entry.key;
    let shift = if part < WAYS { Some(&0) } else { Shape::COARSE_SHIFTS.get(part - WAYS) };
    let place = |&shift: &u32| Place::new(dst, WordAddress::new(base), range_log2 + shift as u8);
    MapRecord::new(src, kind, shift.map(place), entry.tally, reason)
}
