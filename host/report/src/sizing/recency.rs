//! The order in which slots were last used, for several tables at once.

use std::hint::select_unpredictable;

/// The node that closes the list into a circle.
const HEAD: u8 = u8::MAX;

/// A linked list, which unlike the model's log needs no search by each table.
pub(super) struct Recency<const TABLES: usize> {
    /// Indexed by a byte, so that no bound needs checking.
    older: [u8; 256],
    newer: [u8; 256],
    /// For each table, a slot that is no newer than any of its own.
    ends: [u8; TABLES],
}

impl<const TABLES: usize> Recency<TABLES> {
    pub fn new(slots: u8) -> Self {
        let mut list = Self { older: [HEAD; 256], newer: [HEAD; 256], ends: [0; TABLES] };
        (0..slots).for_each(|slot| list.link_as_newest(slot));
        list
    }

    #[inline(always)]
    pub fn note(&mut self, slot: u8) {
        let (older, newer) = (self.older[usize::from(slot)], self.newer[usize::from(slot)]);
        let heir = if newer == HEAD { slot } else { newer };
        self.ends.iter_mut().for_each(|end| *end = select_unpredictable(*end == slot, heir, *end));
        self.newer[usize::from(older)] = newer;
        self.older[usize::from(newer)] = older;
        self.link_as_newest(slot);
    }

    /// The oldest slot that a table `holds`, which it must then give up. It must hold two.
    #[inline(always)]
    pub fn take_oldest(&mut self, table: usize, holds: impl Fn(u8) -> bool) -> u8 {
        let mut slot = self.ends[table];
        while !holds(slot) {
            slot = self.newer[usize::from(slot)];
        }
        self.ends[table] = self.newer[usize::from(slot)];
        slot
    }

    #[inline(always)]
    fn link_as_newest(&mut self, slot: u8) {
        let newest = std::mem::replace(&mut self.older[usize::from(HEAD)], slot);
        (self.older[usize::from(slot)], self.newer[usize::from(slot)]) = (newest, HEAD);
        self.newer[usize::from(newest)] = slot;
    }
}
