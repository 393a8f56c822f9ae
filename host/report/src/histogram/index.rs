//! Finds a key's place among the counts.
//!
//! A library's table keeps its tags apart from its values, and cannot be asked to fetch where a new
//! key will go. With millions of keys, that makes several waits for memory of what is one here.

use std::hint::black_box;

/// The most hashes that [`Index::guess`] takes.
pub(super) const LOOKED_AHEAD: usize = 128;
const CELLS: usize = 4;
const FREE: u32 = 0;

/// An open-addressed table that is at most half full. A cell has a place plus one in its low bits,
/// and as much of the key's hash as fits above that.
#[derive(Clone, Debug)]
pub(super) struct Index {
    /// Each fills from its start. Nearly every key is in the first that its hash chooses.
    groups: Vec<[u32; CELLS]>,
    place_mask: u32,
}

impl Index {
    /// The most places that a cell can tell apart.
    pub const MOST: usize = 1 << 31;

    /// It has room for at least one key more than these, which are in the order of their places.
    pub fn new(hashes: impl ExactSizeIterator<Item = u64>) -> Self {
        let cells = 2 * (hashes.len() + 1).next_power_of_two().max(CELLS);
        let groups = vec![[FREE; CELLS]; cells / CELLS];
        let mut index = Self { groups, place_mask: (cells - 1) as u32 };
        let (mut places, mut some) = (hashes.enumerate(), Vec::new());
        loop {
            some.clear();
            some.extend(places.by_ref().take(LOOKED_AHEAD));
            if some.is_empty() {
                return index;
            }
            index.fetch(some.iter().map(|&(_, hash)| hash));
            some.iter().for_each(|&(place, hash)| index.insert(hash, place));
        }
    }

    pub fn capacity(&self) -> usize {
        self.groups.len() * CELLS / 2
    }

    /// The likely place of each key, or any number for one that it lacks. No branch depends on
    /// memory, so that the waits overlap.
    #[inline]
    pub fn guess(&self, hashes: &[u64]) -> [usize; LOOKED_AHEAD] {
        self.fetch(hashes.iter().copied());
        let mut guesses = [usize::MAX; LOOKED_AHEAD];
        for (guess, &hash) in guesses.iter_mut().zip(hashes) {
            let places = self.groups[self.group(hash, 0)].map(|cell| self.place(cell, hash));
            *guess = places.into_iter().fold(u32::MAX, u32::min) as usize;
        }
        guesses
    }

    #[inline(always)]
    pub fn find(&self, hash: u64, is_at: impl Fn(usize) -> bool) -> Option<usize> {
        for step in 0.. {
            let cells = &self.groups[self.group(hash, step)];
            for &cell in cells {
                let place = self.place(cell, hash);
                if place < self.place_mask && is_at(place as usize) {
                    return Some(place as usize);
                }
            }
            if cells[CELLS - 1] == FREE {
                break;
            }
        }
        None
    }

    /// The key must be new, and its place below the [`capacity`](Self::capacity).
    #[inline(always)]
    pub fn insert(&mut self, hash: u64, place: usize) {
        let new = self.tag(hash) | (place as u32 + 1);
        for step in 0.. {
            let group = self.group(hash, step);
            let cells = &mut self.groups[group];
            let taken = cells.iter().filter(|&&cell| cell != FREE).count();
            if let Some(cell) = cells.get_mut(taken) {
                *cell = new;
                break;
            }
        }
    }

    #[inline(always)]
    fn fetch(&self, hashes: impl Iterator<Item = u64>) {
        black_box(hashes.fold(0, |all, hash| all ^ self.groups[self.group(hash, 0)][0]));
    }

    #[inline(always)]
    fn group(&self, hash: u64, step: usize) -> usize {
        (hash as usize).wrapping_add(step) & (self.groups.len() - 1)
    }

    #[inline(always)]
    fn tag(&self, hash: u64) -> u32 {
        (hash >> 32) as u32 & !self.place_mask
    }

    /// It is below the mask only in a cell that has this hash's tag.
    #[inline(always)]
    fn place(&self, cell: u32, hash: u64) -> u32 {
        (cell ^ self.tag(hash)).wrapping_sub(1)
    }
}
