//! Counts by key, laid out for traces that touch more ranges than a cache holds.

use std::hint::black_box;

use hsc_host::{ByteAddress, Kind, Place, Tally};
use rustc_hash::FxHashMap;

use super::index::{Index, LOOKED_AHEAD};
use super::meters::Meters;
use super::{Area, Ranking, TooManyRanges};
use crate::Usage;
use crate::usage::KINDS;

/// The place of the records among a slot's numbers. Each [`Kind`] has its count before it.
pub(super) const RECORDS: usize = KINDS.len();

/// Below it, a slot's number has room for any record.
const CARRY: u32 = 1 << 31;

pub(super) type Numbers = [u64; RECORDS + 1];

/// The events of every kind.
pub(super) fn count_of(numbers: Numbers) -> u64 {
    numbers[..RECORDS].iter().sum()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key {
    pub address: ByteAddress,
    pub src: u16,
    pub dst: u16,
}

/// Half a cache line. With a wider alignment, a list would grow by a copy and need twice its memory.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(16))]
struct Slot {
    address: ByteAddress,
    ids: u32,
    numbers: [u32; RECORDS + 1],
}

#[derive(Clone, Debug)]
pub(crate) struct Counts {
    slots: Vec<Slot>,
    /// Where each key is in `slots`.
    places: Index,
    /// By place, what has outgrown a slot.
    carried: FxHashMap<usize, Numbers>,
    meters: Meters,
    pub limit: usize,
}

impl Key {
    /// For a range of this size.
    pub fn area(self, bytes: u64) -> Area {
        (self.src, Some(Place::new(self.dst, self.address.to_word(), bytes.ilog2() as u8)))
    }

    #[inline]
    fn ids(self) -> u32 {
        u32::from(self.dst) << 16 | u32::from(self.src)
    }

    #[inline]
    fn hash(self) -> u64 {
        let fold = |number: u64| {
            let product = u128::from(number) * 0x9e37_79b9_7f4a_7c15;
            (product >> 64) as u64 ^ product as u64
        };
        fold(fold(self.address.get()) ^ u64::from(self.ids()))
    }
}

impl Slot {
    #[inline]
    fn key(&self) -> Key {
        Key { address: self.address, src: self.ids as u16, dst: (self.ids >> 16) as u16 }
    }

    #[inline]
    fn has(&self, key: Key) -> bool {
        self.address == key.address && self.ids == key.ids()
    }

    /// A capture that was cut off may have a key's bytes and none of its records.
    #[inline]
    fn entry(&self, carried: Option<&Numbers>) -> Option<(Key, Numbers)> {
        Some((self.key(), self.numbers(carried))).filter(|(_, numbers)| numbers[RECORDS] > 0)
    }

    #[inline]
    fn numbers(&self, carried: Option<&Numbers>) -> Numbers {
        let carried = carried.copied().unwrap_or_default();
        std::array::from_fn(|index| u64::from(self.numbers[index]) + carried[index])
    }
}

impl Counts {
    pub fn new(limit: usize) -> Self {
        let (slots, carried, meters) = Default::default();
        Self { slots, places: Index::new(std::iter::empty()), carried, meters, limit }
    }

    pub fn is_metered(&self) -> bool {
        !self.meters.is_empty()
    }

    /// Guesses the place of each key, and brings those slots into the cache.
    ///
    /// A large histogram waits mostly for memory. In loops this short, many waits overlap.
    #[inline]
    pub fn look_ahead(&self, keys: impl Iterator<Item = Key>) -> [usize; LOOKED_AHEAD] {
        let (mut hashes, mut length) = ([0; LOOKED_AHEAD], 0);
        for (hash, key) in hashes.iter_mut().zip(keys) {
            (*hash, length) = (key.hash(), length + 1);
        }
        let guesses = self.places.guess(&hashes[..length]);
        if let Some(last) = self.slots.len().checked_sub(1) {
            let slots = guesses[..length].iter().map(|&place| &self.slots[place.min(last)]);
            // A slot may lie across two lines.
            black_box(slots.fold(0, |all, it| all ^ it.address.get() as u32 ^ it.numbers[RECORDS]));
        }
        guesses
    }

    /// Adds one record. `guess` may be any number.
    #[inline]
    pub fn count(
        &mut self,
        key: Key,
        guess: usize,
        kind: Kind,
        count: u16,
    ) -> Result<(), TooManyRanges> {
        let place = self.place_near(key, guess)?;
        let slot = &mut self.slots[place];
        if slot.numbers[kind as usize] | slot.numbers[RECORDS] < CARRY {
            slot.numbers[kind as usize] += u32::from(count);
            slot.numbers[RECORDS] += 1;
        } else {
            let mut numbers = Numbers::default();
            (numbers[kind as usize], numbers[RECORDS]) = (count.into(), 1);
            self.add_numbers(place, numbers);
        }
        Ok(())
    }

    /// Like [`look_ahead`](Self::look_ahead), for [`meter`](Self::meter).
    #[inline]
    pub fn look_ahead_to_meter(&self, keys: impl Iterator<Item = Key>) -> [usize; LOOKED_AHEAD] {
        let guesses = self.look_ahead(keys);
        black_box(guesses.iter().fold(0, |all, &place| all ^ self.meters.touch(place)));
        guesses
    }

    /// Adds the bytes and latencies of events that are counted before or after.
    #[inline]
    pub fn meter(
        &mut self,
        key: Key,
        guess: usize,
        kind: Kind,
        tally: &Tally,
    ) -> Result<(), TooManyRanges> {
        let place = self.place_near(key, guess)?;
        self.meters.add(place, kind, tally);
        Ok(())
    }

    pub fn add(&mut self, key: Key, usage: &Usage) -> Result<(), TooManyRanges> {
        let number = |index| usage.kinds.get(index).map_or(usage.records, |it: &Tally| it.count);
        let place = self.place(key)?;
        self.add_numbers(place, std::array::from_fn(number));
        KINDS
            .iter()
            .zip(&usage.kinds)
            .for_each(|(&kind, tally)| self.meters.add(place, kind, tally));
        Ok(())
    }

    /// Removes what a key has, and gives it.
    pub fn take(&mut self, key: Key) -> Usage {
        let Some(place) = self.find(key) else { return Usage::default() };
        let usage = self.usage(place);
        self.slots[place].numbers = Default::default();
        self.carried.remove(&place);
        self.meters.forget(place);
        usage
    }

    #[inline(never)]
    fn add_numbers(&mut self, place: usize, numbers: Numbers) {
        for (index, number) in self.slots[place].numbers.iter_mut().enumerate() {
            let sum = u64::from(*number) + numbers[index];
            *number = sum as u32 % CARRY;
            if sum != u64::from(*number) {
                self.carried.entry(place).or_default()[index] += sum - u64::from(*number);
            }
        }
    }

    pub fn get(&self, key: Key) -> Option<Usage> {
        self.find(key).map(|place| self.usage(place))
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (Key, Numbers)> {
        self.recorded().map(|(_, entry)| entry)
    }

    pub fn usages(&self) -> impl Iterator<Item = (Key, Usage)> {
        self.recorded().map(|(place, (key, _))| (key, self.usage(place)))
    }

    /// Sorts its ranges of this size. It is still needed afterwards only for bytes and latencies.
    pub(super) fn rank(self, bytes: u64) -> (Ranking, Option<Self>) {
        if self.is_metered() {
            return (Ranking::new(self.entries(), bytes), Some(self));
        }
        let Self { slots, places, carried, .. } = self;
        drop(places);
        let entry = |(place, slot): (usize, Slot)| slot.entry(carried.get(&place));
        (Ranking::new(slots.into_iter().enumerate().filter_map(entry), bytes), None)
    }

    fn recorded(&self) -> impl Iterator<Item = (usize, (Key, Numbers))> {
        let slots = self.slots.iter().enumerate();
        slots.filter_map(|(place, slot)| Some((place, slot.entry(self.carried.get(&place))?)))
    }

    fn usage(&self, place: usize) -> Usage {
        let numbers = self.slots[place].numbers(self.carried.get(&place));
        let kinds = KINDS.map(|kind| self.meters.tally(place, kind, numbers[kind as usize]));
        Usage { kinds, records: numbers[RECORDS] }
    }

    #[inline(always)]
    fn place_near(&mut self, key: Key, guess: usize) -> Result<usize, TooManyRanges> {
        let is_right = self.slots.get(guess).is_some_and(|slot| slot.has(key));
        if is_right { Ok(guess) } else { self.place(key) }
    }

    #[inline(always)]
    fn place(&mut self, key: Key) -> Result<usize, TooManyRanges> {
        match self.find(key) {
            Some(place) => Ok(place),
            None => self.insert(key),
        }
    }

    #[inline(always)]
    fn find(&self, key: Key) -> Option<usize> {
        self.places.find(key.hash(), |place| self.slots[place].has(key))
    }

    #[inline(always)]
    fn insert(&mut self, key: Key) -> Result<usize, TooManyRanges> {
        let place = self.slots.len();
        if place >= self.limit.min(Index::MOST) {
            return Err(TooManyRanges(place));
        }
        if place == self.places.capacity() {
            self.grow();
        }
        self.slots.push(Slot { address: key.address, ids: key.ids(), numbers: Default::default() });
        self.places.insert(key.hash(), place);
        Ok(place)
    }

    #[cold]
    fn grow(&mut self) {
        // The old index goes first, so that the two are never in memory together.
        self.places = Index::new(std::iter::empty());
        self.places = Index::new(self.slots.iter().map(|slot| slot.key().hash()));
    }
}
