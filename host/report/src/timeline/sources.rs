//! Which sources a timeline tells apart.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Timeline;

/// The first to come, and of those that come together the busiest.
#[derive(Default)]
pub(super) struct Sources {
    own: FxHashSet<u16>,
    /// Those with any count among the others.
    pub summed: FxHashSet<u16>,
}

impl Sources {
    pub fn admit(&mut self, counts: impl Iterator<Item = (u16, u64)>) {
        let mut new = FxHashMap::<u16, u64>::default();
        for (src, count) in counts.filter(|(src, _)| !self.own.contains(src)) {
            *new.entry(src).or_default() += count;
        }
        let mut new = Vec::from_iter(new);
        new.sort_unstable_by_key(|&(src, count)| (Reverse(count), src));
        let mut new = new.into_iter().map(|(src, _)| src);
        self.own.extend(new.by_ref().take(Timeline::MOST_SOURCES - self.own.len()));
        self.summed.extend(new);
    }

    pub fn of(&self, src: Option<u16>) -> Option<u16> {
        src.filter(|src| self.own.contains(src) && !self.summed.contains(src))
    }
}
