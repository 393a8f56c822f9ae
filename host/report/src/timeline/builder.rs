//! Sums records into a timeline, and coarsens it whenever it outgrows a limit.

use std::collections::BTreeMap;
use std::mem::take;

use hsc_host::{ByteAddress, Epoch, Kind, MapRecord, Record};
use rustc_hash::FxHashSet;

use super::regions::{RegionKey, Regions};
use super::sources::Sources;
use super::sums::{Sum, Sums, pour};
use super::{Part, Timeline, TimelineColumn};
use crate::{MemoryMap, Plan};

/// The row of coarse counts. No other has all bits set, since a range has at least four bytes.
const COARSE: u64 = u64::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    row: u64,
    src: Option<u16>,
    kind: Kind,
}

impl Key {
    fn widened(self, shift: u32) -> Self {
        Self { row: if self.row == COARSE { COARSE } else { self.row >> shift }, ..self }
    }
}

#[derive(Default)]
struct Column {
    events: u64,
    time: Option<(u64, u64)>,
    parts: Sums<Key>,
    regions: Sums<RegionKey>,
}

impl Column {
    fn absorb(&mut self, other: Self, rekey: impl Fn(Key) -> Key) {
        self.events = self.events.saturating_add(other.events);
        let spans = self.time.into_iter().chain(other.time);
        self.time = spans.reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)));
        pour(&mut self.parts, other.parts, rekey);
        pour(&mut self.regions, other.regions, |key| key);
    }
}

/// Rows are keyed by their address and columns by their step, each without its low bits.
#[derive(Default)]
#[doc(hidden)]
pub struct TimelineBuilder {
    range_log2: u32,
    row_shift: u32,
    rows: FxHashSet<u64>,
    column_shift: u32,
    columns: BTreeMap<u64, Column>,
    /// In all of `columns`.
    parts: usize,
    sources: Sources,
    open: Column,
    next_step: u64,
    is_sum: bool,
    regions: Option<Regions>,
}

impl TimelineBuilder {
    pub fn new(plan: &Plan, regions: Option<&MemoryMap>) -> Self {
        let range_log2 = plan.granularity().0.ilog2();
        let regions = regions.map(|map| Regions::new(plan, map));
        Self { range_log2, row_shift: range_log2, regions, ..Self::default() }
    }

    /// An empty one of the same plan and regions.
    pub(crate) fn emptied(&self) -> Self {
        let (range_log2, regions) = (self.range_log2, self.regions.clone());
        Self { range_log2, row_shift: range_log2, regions, ..Self::default() }
    }

    pub fn add(&mut self, records: &[Record]) {
        for record in records.iter().filter_map(Record::as_dynamic).filter(|it| it.count > 0) {
            let sum = Sum::counted(record.count.into());
            self.count(Some(record.base.to_bytes()), record.src, record.kind, &sum);
        }
    }

    pub fn add_map(&mut self, records: &[MapRecord]) {
        self.add_placed(records, |record| Sum::whole(&record.tally));
    }

    /// Takes the bytes and latencies of FRL_dyn's records.
    pub fn meter(&mut self, records: &[MapRecord]) {
        self.add_placed(records, |record| Sum::metered(&record.tally));
    }

    fn add_placed(&mut self, records: &[MapRecord], sum: impl Fn(&MapRecord) -> Sum) {
        for record in records.iter().filter(|it| it.tally.count > 0) {
            let fine = record.place.filter(|it| u32::from(it.bytes_log2) <= self.range_log2);
            let sum = sum(record);
            self.count(fine.map(|it| it.base.to_bytes()), record.src, record.kind, &sum);
            if let (None, Some(regions)) = (fine, &self.regions) {
                let key = regions.of_coarse(record.place, record.kind);
                self.open.regions.entry(key).or_default().add(&sum);
            }
        }
    }

    #[inline]
    fn count(&mut self, address: Option<ByteAddress>, src: u16, kind: Kind, sum: &Sum) {
        self.open.events += sum.count;
        let row = address.map_or(COARSE, |address| address.get() >> self.row_shift);
        let part = self.open.parts.entry(Key { row, src: Some(src), kind }).or_insert_with(|| {
            self.rows.extend((row != COARSE).then_some(row));
            Sum::default()
        });
        part.add(sum);
        if let (Some(address), Some(regions)) = (address, &self.regions) {
            self.open.regions.entry(regions.of_range(address.get(), kind)).or_default().add(sum);
        }
        while self.rows.len() > Timeline::MOST_ROWS {
            self.double_rows();
        }
    }

    pub fn end_epoch(&mut self, epoch: Epoch) {
        // All columns are as wide as the longest epoch, so that their counts can be compared.
        while epoch.steps >> self.column_shift > 1 {
            self.double_columns();
        }
        let ended = Column { events: epoch.events, time: epoch.time, ..take(&mut self.open) };
        self.place(epoch.step >> self.column_shift, ended, |key| key);
        self.next_step = epoch.step.saturating_add(epoch.steps);
        self.shrink();
    }

    /// Adds another capture's, whose sources have other ids here.
    pub(crate) fn absorb(&mut self, mut other: Self, renumber: impl Fn(u16) -> u16) {
        other.end_capture();
        self.is_sum |= !self.columns.is_empty() && !other.columns.is_empty();
        while self.row_shift < other.row_shift {
            self.double_rows();
        }
        while self.column_shift < other.column_shift {
            self.double_columns();
        }
        let wider = self.row_shift - other.row_shift;
        self.rows.extend(other.rows.iter().map(|row| row >> wider));
        self.sources.summed.extend(other.sources.summed.into_iter().map(&renumber));
        for (step, column) in other.columns {
            let rekey = |key: Key| Key { src: key.src.map(&renumber), ..key.widened(wider) };
            self.place(step >> (self.column_shift - other.column_shift), column, rekey);
        }
        self.shrink();
    }

    fn place(&mut self, step: u64, more: Column, rekey: impl Fn(Key) -> Key) {
        let counts = more.parts.iter().filter_map(|(&key, sum)| Some((rekey(key).src?, sum.count)));
        self.sources.admit(counts);
        let column = self.columns.entry(step).or_default();
        self.parts -= column.parts.len();
        column.absorb(more, |key| Key { src: self.sources.of(rekey(key).src), ..rekey(key) });
        self.parts += column.parts.len();
    }

    fn shrink(&mut self) {
        while self.columns.len() > Timeline::MOST_COLUMNS {
            self.double_columns();
        }
        while self.rows.len() > Timeline::MOST_ROWS || self.parts > Timeline::MOST_PARTS {
            self.double_rows();
        }
    }

    /// Gives a column to the records of an epoch that was cut off.
    fn end_capture(&mut self) {
        if self.open.events > 0 {
            self.end_epoch(Epoch::new(self.next_step, self.open.events, None));
        }
    }

    pub fn finish(mut self) -> Timeline {
        self.end_capture();
        // A capture that was cut off may have a row's bytes and none of its records.
        let parts = self.columns.values().flat_map(|column| &column.parts);
        let counted = parts.filter(|(key, sum)| sum.count > 0 && key.row != COARSE);
        let mut rows = Vec::from_iter(FxHashSet::from_iter(counted.map(|(key, _)| key.row)));
        rows.sort_unstable();
        let by_column = self.columns.values().map(|column| &column.regions);
        let regions = self.regions.map(|regions| regions.series(by_column));
        let mut before = 0u64;
        let column = |(step, column): (u64, Column)| {
            let parts = finished(column.parts, &rows, &self.sources);
            let by_row = parts.chunk_by(|one, other| one.row == other.row);
            let count = |parts: &[Part]| parts.iter().map(|part| part.tally.count).sum();
            let cells = by_row.filter_map(|same| Some((same[0].row?, count(same)))).collect();
            let events = before..before.saturating_add(column.events);
            before = events.end;
            let first = step << self.column_shift;
            let steps = first..first.saturating_add(1 << self.column_shift);
            TimelineColumn { events, time: column.time, cells, steps, parts }
        };
        Timeline {
            row_bytes: 1 << self.row_shift,
            columns: self.columns.into_iter().map(column).collect(),
            rows: rows.iter().map(|row| ByteAddress::new(row << self.row_shift)).collect(),
            is_sum: self.is_sum,
            regions,
        }
    }

    fn double_rows(&mut self) {
        self.row_shift += 1;
        self.rows = self.rows.iter().map(|row| row >> 1).collect();
        for column in self.columns.values_mut().chain([&mut self.open]) {
            let parts = take(&mut column.parts);
            pour(&mut column.parts, parts, |key| key.widened(1));
        }
        self.count_parts();
    }

    fn double_columns(&mut self) {
        self.column_shift += 1;
        for (step, column) in take(&mut self.columns) {
            self.columns.entry(step >> 1).or_default().absorb(column, |key| key);
        }
        self.count_parts();
    }

    fn count_parts(&mut self) {
        self.parts = self.columns.values().map(|column| column.parts.len()).sum();
    }
}

/// By row, source and kind. A source that one capture told apart and another did not joins the
/// others, since its own parts would be too small.
fn finished(parts: Sums<Key>, rows: &[u64], sources: &Sources) -> Vec<Part> {
    let mut joined = Sums::default();
    pour(&mut joined, parts, |key| Key { src: sources.of(key.src), ..key });
    let part = |(Key { row, src, kind }, sum): (Key, Sum)| Part {
        row: rows.binary_search(&row).ok(),
        src,
        kind,
        tally: sum.tally(),
    };
    let mut parts: Vec<_> = joined.into_iter().filter(|(_, sum)| sum.count > 0).map(part).collect();
    parts.sort_unstable_by_key(|part| (part.row, part.src, part.kind as u8));
    parts
}
