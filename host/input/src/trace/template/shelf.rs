//! Templates by key. The standard map's probe takes longer than all the rest of a line.

use super::line::Template;

/// Enough for every mix of widths in ids, an address and a size, though not for free text.
const MOST: usize = 2048;
/// So many that two templates seldom meet.
const SLOTS: usize = 1 << 13;
const EMPTY: u16 = u16::MAX;

#[derive(Clone)]
pub(super) struct Shelf {
    slots: Box<[u16; SLOTS]>,
    templates: Vec<(u64, Template)>,
}

impl Shelf {
    pub fn new() -> Self {
        Self { slots: Box::new([EMPTY; SLOTS]), templates: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.templates.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.templates.len() >= MOST
    }

    pub fn clear(&mut self) {
        if !self.is_empty() {
            self.slots.fill(EMPTY);
            self.templates.clear();
        }
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<&Template> {
        self.find(key).1
    }

    /// The shelf must not be full.
    pub fn insert(&mut self, key: u64, template: Template) {
        match self.find(key) {
            (slot, Some(_)) => self.templates[usize::from(self.slots[slot])].1 = template,
            (slot, None) => {
                self.slots[slot] = self.templates.len() as u16;
                self.templates.push((key, template));
            }
        }
    }

    /// The slot that has the key, or else the empty one where it belongs.
    #[inline(always)]
    fn find(&self, key: u64) -> (usize, Option<&Template>) {
        let mut slot = (key >> (u64::BITS - SLOTS.ilog2())) as usize;
        loop {
            match self.templates.get(usize::from(self.slots[slot])) {
                Some((other, _)) if *other != key => slot = (slot + 1) % SLOTS,
                found => return (slot, found.map(|(_, template)| template)),
            }
        }
    }
}
