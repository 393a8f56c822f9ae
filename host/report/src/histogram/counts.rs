//! Counts by key, laid out for traces that touch more ranges than a cache holds.

use std::hash::BuildHasher;
use std::hint::black_box;

use hashbrown::HashTable;
use hsc_host::{ByteAddress, Kind};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::TooManyRanges;

/// The most keys that [`Counts::look_ahead`] takes.
pub(super) const LOOKED_AHEAD: usize = 128;
/// The place of the records among a slot's numbers. Each [`Kind`] has its count before it.
pub(crate) const RECORDS: usize = 4;

/// Below it, a slot's number has room for any record.
const CARRY: u32 = 1 << 31;

pub(crate) type Numbers = [u64; RECORDS + 1];

/// The events of every kind.
pub(crate) fn count_of(numbers: Numbers) -> u64 {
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
pub(super) struct Counts {
    slots: Vec<Slot>,
    /// Where each key is in `slots`.
    places: HashTable<u32>,
    /// By place, what has outgrown a slot.
    carried: FxHashMap<usize, Numbers>,
    pub limit: usize,
}

impl Key {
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
        Self { slots: Vec::new(), places: HashTable::new(), carried: FxHashMap::default(), limit }
    }

    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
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
                self.add(key, numbers)
            }
        }
    }

    #[inline(never)]
    pub fn add(&mut self, key: Key, numbers: Numbers) -> Result<(), TooManyRanges> {
        let place = self.find(key).map_or_else(|| self.insert(key), Ok)?;
        for (index, number) in self.slots[place].numbers.iter_mut().enumerate() {
            let sum = u64::from(*number) + numbers[index];
            *number = sum as u32 % CARRY;
            if sum != u64::from(*number) {
                self.carried.entry(place).or_default()[index] += sum - u64::from(*number);
            }
        }
        Ok(())
    }

    /// All zeros for a key that has no slot.
    pub fn get(&self, key: Key) -> Numbers {
        self.find(key).map(|place| self.numbers(place)).unwrap_or_default()
    }

    pub fn entries(&self) -> impl Iterator<Item = (Key, Numbers)> {
        self.slots.iter().enumerate().map(|(place, slot)| (slot.key(), self.numbers(place)))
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
