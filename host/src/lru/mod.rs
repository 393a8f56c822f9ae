//! FRL_dyn's entries and their order of use.

mod uses;

use self::uses::Uses;
use crate::Kind;

/// The most entries that a table can have: one bit each in a word.
const SLOTS: usize = u64::BITS as usize;
const BUCKET_BITS: u32 = 11;

/// What must be equal, apart from the address, for an event to match an entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Owner(u64);

impl Owner {
    #[inline]
    pub fn new(src: u16, dst: u16, kind: Kind) -> Self {
        Self(u64::from(dst) << 48 | u64::from(src) << 32 | kind as u64)
    }

    /// A hash of so many bits, of the owner with a range's base.
    #[inline(always)]
    pub fn hash(self, base: u64, bits: u32) -> usize {
        ((base ^ self.0).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - bits)) as usize
    }

    #[inline]
    pub fn parts(self) -> (u16, u16, Kind) {
        let kind = match self.0 % 4 {
            0 => Kind::Unknown,
            1 => Kind::Read,
            2 => Kind::Write,
            _ => Kind::Lock,
        };
        ((self.0 >> 32) as u16, (self.0 >> 48) as u16, kind)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Entry {
    pub owner: Owner,
    pub base: u64,
    /// It fits 16 bits. Stored so, it may be read wider than it was written, which stalls a core.
    pub count: u32,
}

/// A fully associative table with true LRU order, in which a hit and a miss both take constant
/// time on average.
#[derive(Clone, Debug)]
pub struct Lru {
    entries: [Entry; SLOTS],
    /// A bit for each slot that the monitor has.
    fitted: u64,
    /// A bit for each slot that holds an entry.
    valid: u64,
    /// For each hash of a tag, the slots that have it. Nearly always that is one slot or none.
    buckets: [u64; 1 << BUCKET_BITS],
    uses: Uses,
}

impl Lru {
    pub fn new(entries: usize) -> Self {
        assert!((1..=SLOTS).contains(&entries), "a table holds 1 to {SLOTS} entries");
        Self {
            entries: [Entry::default(); SLOTS],
            fitted: u64::MAX >> (SLOTS - entries),
            valid: 0,
            buckets: [0; 1 << BUCKET_BITS],
            uses: Uses::new(entries as u8),
        }
    }

    /// The slot whose tag is exactly this.
    #[inline]
    pub fn find(&self, owner: Owner, base: u64) -> Option<usize> {
        self.first_of(self.buckets[bucket(owner, base)], |entry| {
            entry.base == base && entry.owner == owner
        })
    }

    /// The lowest slot whose window holds the address.
    #[inline]
    pub fn find_window(&self, owner: Owner, address: u64, maxrange: u64) -> Option<usize> {
        self.first_of(self.valid, |entry| {
            address.wrapping_sub(entry.base) <= maxrange && entry.owner == owner
        })
    }

    pub fn get(&self, slot: usize) -> Option<Entry> {
        (slot < SLOTS && self.valid >> slot & 1 != 0).then(|| self.entries[slot])
    }

    pub fn lowest_valid(&self) -> Option<usize> {
        self.first_of(self.valid, |_| true)
    }

    /// Counts an event in a slot, and returns the new count.
    #[inline]
    pub fn count(&mut self, slot: usize) -> u32 {
        self.uses.note(slot as u8);
        self.entries[slot].count += 1;
        self.entries[slot].count
    }

    /// Starts an entry in the lowest free slot, or in place of the oldest, which it returns.
    #[inline(always)]
    pub fn insert(&mut self, owner: Owner, base: u64) -> Option<Entry> {
        let is_full = self.valid == self.fitted;
        let slot = match is_full {
            true => self.uses.take_oldest().into(),
            false => self.valid.trailing_ones(),
        };
        let slot = slot as usize % SLOTS;
        let old = std::mem::replace(&mut self.entries[slot], Entry { owner, base, count: 1 });
        if is_full {
            self.buckets[bucket(old.owner, old.base)] &= !(1 << slot);
        } else {
            self.valid |= 1 << slot;
        }
        self.buckets[bucket(owner, base)] |= 1 << slot;
        self.uses.note(slot as u8);
        is_full.then_some(old)
    }

    #[inline]
    pub fn remove(&mut self, slot: usize) -> Entry {
        let entry = self.entries[slot];
        self.valid &= !(1 << slot);
        self.buckets[bucket(entry.owner, entry.base)] &= !(1 << slot);
        entry
    }

    #[inline]
    fn first_of(&self, mut slots: u64, matches: impl Fn(&Entry) -> bool) -> Option<usize> {
        while slots != 0 {
            let slot = slots.trailing_zeros() as usize;
            if matches(&self.entries[slot]) {
                return Some(slot);
            }
            slots &= slots - 1;
        }
        None
    }
}

/// Fibonacci hashing: the product's top bits depend on every bit of the tag.
#[inline]
fn bucket(owner: Owner, base: u64) -> usize {
    owner.hash(base, BUCKET_BITS)
}
