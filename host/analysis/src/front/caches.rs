//! Turns accesses into the fills and write-backs of a cache for each source.

use hsc_host::{
    Batch, ByteAddress, Cache, CacheCounts, CacheUse, Event, EventSource, Kind, Place, SourceFacts,
    TransactionType,
};
use hsc_regmap::Metrics;
use rustc_hash::FxHashMap;

use crate::{Plan, Size};

const UNKNOWN_KINDS: &str = "Some accesses are not known to be reads or writes. The cache took \
                             them as reads, so write-backs may be missing.";
const LOST: &str = "The cache did not get the lost accesses, and each may have changed any number \
                    of later ones.";

pub(super) struct Caches<E> {
    cache: Cache,
    /// By source and set, the line that was used last first. A set exists once it is used, so a
    /// large cache costs only what the trace fills.
    sets: FxHashMap<(u16, u64), Vec<Line>>,
    uses: Uses,
    input: Batch,
    /// What came after the events in `input`.
    failure: Option<E>,
    next: Cursor,
    has_unknown_kinds: bool,
    has_lost: bool,
}

#[derive(Clone, Copy)]
struct Line {
    dst: u16,
    /// Its first byte.
    address: u64,
    is_dirty: bool,
    /// Since its fill.
    accesses: u64,
}

/// How far `input` is done. One access may touch more lines than a batch holds.
#[derive(Default)]
struct Cursor {
    event: usize,
    line: u64,
    time: usize,
    global: usize,
}

/// Each line is counted here when it leaves its cache.
struct Uses {
    range_log2: u8,
    most: usize,
    by_range: Option<FxHashMap<(u16, Place), CacheCounts>>,
}

impl<E> Caches<E> {
    pub fn new(cache: Cache, plan: &Plan, most_ranges: usize) -> Self {
        let range_log2 = plan.granularity().0.max(cache.line()).ilog2() as u8;
        Self {
            cache,
            sets: FxHashMap::default(),
            uses: Uses { range_log2, most: most_ranges, by_range: Some(FxHashMap::default()) },
            input: Batch::default(),
            failure: None,
            next: Cursor::default(),
            has_unknown_kinds: false,
            has_lost: false,
        }
    }

    /// Reads on until something reaches the bus, since an empty batch ends a replay.
    pub fn fill(
        &mut self,
        source: &mut impl EventSource<Error = E>,
        bus: &mut Batch,
    ) -> Result<(), E> {
        while self.go_on(bus) {
            self.failure.take().map_or(Ok(()), Err)?;
            self.input.clear();
            self.next = Cursor::default();
            self.failure = source.fill(&mut self.input).err();
            (0..self.input.lost()).for_each(|_| bus.push_lost());
            self.has_lost |= self.input.lost() > 0;
            if self.input.is_empty() && self.failure.is_none() {
                break;
            }
        }
        Ok(())
    }

    /// Works through `input`, and tells whether that ended with room on the bus.
    fn go_on(&mut self, bus: &mut Batch) -> bool {
        while !bus.is_full() {
            let Cursor { event: at, line, time, global } = &mut self.next;
            while let Some(&(_, now)) = self.input.times().get(*time).filter(|it| it.0 <= *at) {
                bus.set_time(now);
                *time += 1;
            }
            while let Some(&(_, raised)) =
                self.input.globals().get(*global).filter(|it| it.0 <= *at)
            {
                bus.push_global(raised);
                *global += 1;
            }
            let Some(&event) = self.input.events().get(*at) else { return true };
            let (first, size) = (event.address.to_bytes().get(), self.cache.line());
            let last =
                first.saturating_add(u64::from(self.input.costs().get(*at).bytes.max(1)) - 1);
            let (address, place) = ((first & !(size - 1)) + *line * size, self.input.line(*at));
            (*at, *line) = if last - address < size { (*at + 1, 0) } else { (*at, *line + 1) };
            self.access(event, address, |transaction, Line { dst, address, .. }| {
                let word = ByteAddress::new(address).to_word();
                bus.push(Event::new(event.src, dst, word, transaction), place);
                bus.push_bytes(size as u32);
            });
        }
        false
    }

    #[inline]
    fn access(&mut self, event: Event, address: u64, mut carry: impl FnMut(TransactionType, Line)) {
        let Event { src, dst, transaction, .. } = event;
        let set = (address >> self.cache.line().trailing_zeros()) & (self.cache.sets() - 1);
        let set = self.sets.entry((src, set)).or_default();
        let way = set.iter().position(|line| (line.address, line.dst) == (address, dst));
        let way = way.unwrap_or_else(|| {
            let is_full = set.len() as u64 == self.cache.ways();
            if let Some(oldest) = set.pop_if(|_| is_full) {
                self.uses.add(src, &oldest, |counts| &mut counts.write_backs);
                if oldest.is_dirty {
                    carry(TransactionType::WRITE, oldest);
                }
            }
            let line = Line { dst, address, is_dirty: false, accesses: 0 };
            carry(TransactionType::READ, line);
            set.push(line);
            set.len() - 1
        });
        set[..=way].rotate_right(1);
        set[0].accesses += 1;
        set[0].is_dirty |= matches!(transaction.kind(), Kind::Write | Kind::Lock);
        self.has_unknown_kinds |= transaction.kind() == Kind::Unknown;
    }

    /// What is still true of the source behind the caches.
    pub fn facts(&self, mut facts: SourceFacts) -> SourceFacts {
        let (cache, line) = (self.cache, Size(self.cache.line()));
        facts.notes.push(format!(
            "Each source has a cache of {}, {}-way with lines of {line}: reads are its fills, and \
             writes its write-backs.",
            Size(cache.bytes()),
            cache.ways()
        ));
        facts.notes.extend(self.has_unknown_kinds.then(|| UNKNOWN_KINDS.to_owned()));
        facts.notes.extend(self.has_lost.then(|| LOST.to_owned()));
        facts.cut_short |= self.has_unknown_kinds || self.has_lost;
        facts.metrics = Metrics::Bytes;
        facts.receivers.clear();
        facts.forget_tap_totals();
        facts
    }

    /// `None` if there were too many ranges.
    pub fn finish(mut self) -> Option<Vec<CacheUse>> {
        for ((src, _), set) in self.sets {
            set.iter().for_each(|line| self.uses.add(src, line, |counts| &mut counts.dirty));
        }
        let row = |((src, place), counts)| CacheUse::new(src, place, counts);
        let mut rows = Vec::from_iter(self.uses.by_range?.into_iter().map(row));
        rows.sort_unstable_by_key(|row| (row.src, row.place));
        Some(rows)
    }
}

impl Uses {
    fn add(&mut self, src: u16, line: &Line, if_dirty: fn(&mut CacheCounts) -> &mut u64) {
        let Some(by_range) = &mut self.by_range else { return };
        let base = ByteAddress::new(line.address >> self.range_log2 << self.range_log2).to_word();
        let counts =
            by_range.entry((src, Place::new(line.dst, base, self.range_log2))).or_default();
        counts.accesses += line.accesses;
        counts.fills += 1;
        *if_dirty(counts) += u64::from(line.is_dirty);
        if by_range.len() > self.most {
            self.by_range = None;
        }
    }
}
