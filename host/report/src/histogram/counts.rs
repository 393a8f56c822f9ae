//! Counts by key, laid out for traces that touch more ranges than a cache holds.

use std::hash::BuildHasher;
use std::hint::black_box;

use hashbrown::HashTable;
use hsc_host::{ByteAddress, Kind, Place, Tally};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::meters::Meters;
use super::{Area, TooManyRanges};
use crate::Usage;
use crate::usage::KINDS;

/// The most keys that [`Counts::look_ahead`] takes.
pub(super) const LOOKED_AHEAD: usize = 128;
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

/// Half a cache line, and never across two.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Slot {
    address: ByteAddress,
    src: u16,
    dst: u16,
    numbers: [u32; RECORDS + 1],
}

#[derive(Clone, Debug)]
pub(crate) struct Counts {
    slots: Vec<Slot>,
    /// Where each key is in `slots`.
    places: HashTable<u32>,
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
    fn hash(self) -> u64 {
        FxBuildHasher.hash_one((self.address, u32::from(self.dst) << 16 | u32::from(self.src)))
    }
}

impl Slot {
    #[inline]
    fn key(&self) -> Key {
        Key { address: self.address, src: self.src, dst: self.dst }
    }
}

impl Counts {
    pub fn new(limit: usize) -> Self {
        let (slots, places, carried, meters) = Default::default();
        Self { slots, places, carried, meters, limit }
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn is_metered(&self) -> bool {
        !self.meters.is_empty()
    }

    /// Guesses the place of each key, and brings those slots into the cache.
    ///
    /// A large histogram waits mostly for memory. In loops this short, many waits overlap.
    #[inline]
    pub fn look_ahead(&self, keys: impl Iterator<Item = Key>) -> [usize; LOOKED_AHEAD] {
        let mut guesses = [usize::MAX; LOOKED_AHEAD];
        for (guess, key) in guesses.iter_mut().zip(keys) {
            *guess = self.places.find_bucket_index(key.hash(), |_| true).unwrap_or(usize::MAX);
        }
        for guess in &mut guesses {
            *guess = self.places.get_bucket(*guess).map_or(usize::MAX, |&place| place as usize);
        }
        let slots = guesses.iter().filter_map(|&place| self.slots.get(place));
        black_box(slots.fold(0, |all, slot| all ^ slot.src));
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
        match self.slots.get_mut(guess) {
            Some(slot)
                if slot.key() == key
                    && slot.numbers[kind as usize] | slot.numbers[RECORDS] < CARRY =>
            {
                slot.numbers[kind as usize] += u32::from(count);
                slot.numbers[RECORDS] += 1;
                Ok(())
            }
            _ => {
                let mut numbers = Numbers::default();
                (numbers[kind as usize], numbers[RECORDS]) = (count.into(), 1);
                self.add_numbers(key, numbers).map(drop)
            }
        }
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
        let is_right = self.slots.get(guess).is_some_and(|slot| slot.key() == key);
        let place = if is_right { guess } else { self.place(key)? };
        self.meters.add(place, kind, tally);
        Ok(())
    }

    pub fn add(&mut self, key: Key, usage: &Usage) -> Result<(), TooManyRanges> {
        let number = |index| usage.kinds.get(index).map_or(usage.records, |it: &Tally| it.count);
        let place = self.add_numbers(key, std::array::from_fn(number))?;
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

    /// Gives the key's place.
    #[inline(never)]
    fn add_numbers(&mut self, key: Key, numbers: Numbers) -> Result<usize, TooManyRanges> {
        let place = self.place(key)?;
        for (index, number) in self.slots[place].numbers.iter_mut().enumerate() {
            let sum = u64::from(*number) + numbers[index];
            *number = sum as u32 % CARRY;
            if sum != u64::from(*number) {
                self.carried.entry(place).or_default()[index] += sum - u64::from(*number);
            }
        }
        Ok(place)
    }

    pub fn get(&self, key: Key) -> Option<Usage> {
        self.find(key).map(|place| self.usage(place))
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (Key, Numbers)> {
        self.recorded().map(|(place, key)| (key, self.numbers(place)))
    }

    pub fn usages(&self) -> impl Iterator<Item = (Key, Usage)> {
        self.recorded().map(|(place, key)| (key, self.usage(place)))
    }

    /// A capture that was cut off may have a key's bytes and none of its records.
    fn recorded(&self) -> impl Iterator<Item = (usize, Key)> {
        let keys = self.slots.iter().map(Slot::key).enumerate();
        keys.filter(|&(place, _)| {
            self.slots[place].numbers[RECORDS] > 0 || self.carried.contains_key(&place)
        })
    }

    fn usage(&self, place: usize) -> Usage {
        let numbers = self.numbers(place);
        let kinds = KINDS.map(|kind| self.meters.tally(place, kind, numbers[kind as usize]));
        Usage { kinds, records: numbers[RECORDS] }
    }

    fn place(&mut self, key: Key) -> Result<usize, TooManyRanges> {
        self.find(key).map_or_else(|| self.insert(key), Ok)
    }

    fn numbers(&self, place: usize) -> Numbers {
        let carried = self.carried.get(&place).copied().unwrap_or_default();
        std::array::from_fn(|index| u64::from(self.slots[place].numbers[index]) + carried[index])
    }

    fn find(&self, key: Key) -> Option<usize> {
        let place = self.places.find(key.hash(), |&place| self.slots[place as usize].key() == key);
        place.map(|&place| place as usize)
    }

    fn insert(&mut self, key @ Key { address, src, dst }: Key) -> Result<usize, TooManyRanges> {
        let Self { slots, places, limit, .. } = self;
        let place = u32::try_from(slots.len()).ok().filter(|_| slots.len() < *limit);
        let place = place.ok_or(TooManyRanges(slots.len()))?;
        slots.push(Slot { address, src, dst, numbers: Default::default() });
        let hash_of = |&place: &u32| slots[place as usize].key().hash();
        if places.len() == places.capacity() {
            // The table would grow by itself, but read the slots in an order that no cache follows.
            *places = HashTable::with_capacity(2 * places.len());
            (0..place).for_each(|old| _ = places.insert_unique(hash_of(&old), old, hash_of));
        }
        places.insert_unique(key.hash(), place, hash_of);
        Ok(place as usize)
    }
}
