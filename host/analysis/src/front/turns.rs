//! Counts how often each range passes between sources around a write.
//!
//! A turn is a source's run of accesses to a range. Each turn but the first is a handover if it
//! writes, or if another source has written since this one's last turn. A read and the write that
//! follows it are thus one handover, and readers that take turns make none.

use hsc_host::{Batch, Event, Handovers, Kind, Kinds, Place, Scope, Window, WordAddress};
use hsc_report::internal::scope_of;
use rustc_hash::FxHashMap;

use super::words::{Shape, Words};
use crate::Plan;

pub(super) struct Turns {
    kinds: Kinds,
    scope: Scope,
    range_log2: u8,
    /// By destination and first word.
    ranges: FxHashMap<(u16, u64), Range>,
    /// For sources beyond `holders`: by range's number and source, the writes that it has seen.
    seen: FxHashMap<(u32, u16), u64>,
    words: Words,
}

struct Range {
    number: u32,
    /// Whose turn it is.
    src: u16,
    /// Whether this turn can no longer become a handover.
    is_settled: bool,
    writes: u64,
    /// A bit for each low source that has seen the last write.
    holders: u64,
    handovers: u64,
}

impl Turns {
    /// There is none if ranges overlap, kinds are not kept apart, or the monitor decides when it
    /// counts.
    pub fn new(plan: &Plan) -> Option<Self> {
        let (settings, scope) = (plan.settings(), scope_of(plan));
        let is_always_on = scope.start.is_none() && scope.stop.is_none();
        (settings.window == Window::Aligned && settings.split && is_always_on).then(|| Self {
            kinds: Kinds::new(settings),
            scope,
            range_log2: plan.granularity().0.ilog2() as u8,
            ranges: FxHashMap::default(),
            seen: FxHashMap::default(),
            words: Words::new(plan.granularity().0),
        })
    }

    pub fn ranges(&self) -> usize {
        self.ranges.len()
    }

    pub fn add(&mut self, batch: &Batch) {
        let costs = batch.costs();
        for (position, event) in batch.events().iter().enumerate() {
            let is_inside = |(first, last)| (first..=last).contains(&event.address);
            if let Some(kind) = self.kinds.of(event.transaction)
                && self.scope.sources.contains(event.src)
                && self.scope.window.is_none_or(is_inside)
            {
                let bytes = costs.bytes.get(position).copied().filter(|&bytes| bytes > 0);
                self.access(event, matches!(kind, Kind::Write | Kind::Lock), bytes);
            }
        }
        if self.words.is_full() {
            self.words.make_room(self.ranges.values().map(|it| (it.number, it.handovers)));
        }
    }

    #[inline]
    fn access(
        &mut self,
        &Event { src, dst, address, .. }: &Event,
        writes: bool,
        bytes: Option<u32>,
    ) {
        let word = address.get() & ((1 << self.range_log2) / WordAddress::BYTES - 1);
        let number = self.ranges.len() as u32;
        let first = Range { number, src, is_settled: true, writes: 0, holders: 0, handovers: 0 };
        let range = self.ranges.entry((dst, address.get() - word)).or_insert(first);
        let bit = 1u64.checked_shl(src.into());
        let has_news = match bit {
            Some(bit) => range.writes > 0 && range.holders & bit == 0,
            None => {
                let seen = self.seen.insert((range.number, src), range.writes + u64::from(writes));
                seen.unwrap_or(0) < range.writes
            }
        };
        // Without branches, which a mix of sources and kinds would make unpredictable.
        let is_open = !range.is_settled | (range.src != src);
        let is_handover = is_open & (writes | has_news);
        range.handovers += u64::from(is_handover);
        (range.src, range.is_settled) = (src, !is_open | is_handover);
        range.holders = if writes { 0 } else { range.holders } | bit.unwrap_or(0);
        range.writes += u64::from(writes);
        if self.words.follows(range.handovers) {
            let bytes = bytes.unwrap_or(WordAddress::BYTES as u32);
            self.words.add(Shape { range: range.number, word, bytes, src }, writes);
        }
    }

    /// The ranges that were handed over, by destination and address.
    pub fn finish(self) -> Vec<Handovers> {
        let verdicts = self.words.verdicts();
        let row = |((dst, base), range): ((u16, u64), Range)| {
            let place = Place::new(dst, WordAddress::new(base), self.range_log2);
            Handovers::new(place, range.handovers, verdicts.get(&range.number).copied())
        };
        let mut rows =
            Vec::from_iter(self.ranges.into_iter().filter(|it| it.1.handovers > 0).map(row));
        rows.sort_unstable_by_key(|row| row.place);
        rows
    }
}
