//! Sums what replays learnt in front of their monitors.

use std::collections::BTreeMap;

use hsc_host::{
    CacheCounts, CacheUse, Handovers, MapRecord, Mark, Place, Record, RecordSink, SinkError,
};

/// Takes it out of one capture, and passes everything on.
pub(super) struct Finder<'a> {
    sink: &'a mut dyn RecordSink,
    pub found: Found,
}

#[derive(Default)]
pub(super) struct Found {
    cache_use: Option<Vec<CacheUse>>,
    handovers: Option<Vec<Handovers>>,
}

#[derive(Default)]
pub(super) struct FrontSum {
    captures: usize,
    cache_use: BTreeMap<(u16, Place), CacheCounts>,
    lacks_cache_use: bool,
    /// Only one capture has them, since nothing orders one's events among another's.
    pub handovers: Option<Vec<Handovers>>,
}

impl<'a> Finder<'a> {
    pub fn new(sink: &'a mut dyn RecordSink) -> Self {
        Self { sink, found: Found::default() }
    }
}

impl RecordSink for Finder<'_> {
    fn accept(&mut self, records: &[Record]) -> Result<(), SinkError> {
        self.sink.accept(records)
    }

    fn accept_map(&mut self, records: &[MapRecord]) -> Result<(), SinkError> {
        self.sink.accept_map(records)
    }

    fn mark(&mut self, mark: Mark<'_>) -> Result<(), SinkError> {
        match mark {
            Mark::CacheUse(rows) => self.found.cache_use.get_or_insert_default().extend(rows),
            Mark::Handovers(rows) => self.found.handovers.get_or_insert_default().extend(rows),
            _ => {}
        }
        self.sink.mark(mark)
    }
}

impl FrontSum {
    /// A capture that is cut off may have only some of the rows, so it gives none.
    pub fn add(&mut self, found: Found, is_cut: bool, renumber: impl Fn(u16) -> u16) {
        let Found { cache_use, handovers } = if is_cut { Found::default() } else { found };
        self.captures += 1;
        self.handovers = handovers.filter(|_| self.captures == 1);
        self.lacks_cache_use |= cache_use.is_none();
        for row in cache_use.iter().flatten() {
            self.cache_use.entry((renumber(row.src), row.place)).or_default().add(&row.counts);
        }
    }

    pub fn cache_use(&self) -> Option<Vec<CacheUse>> {
        let row = |(&(src, place), &counts)| CacheUse::new(src, place, counts);
        (!self.lacks_cache_use).then(|| self.cache_use.iter().map(row).collect())
    }
}
