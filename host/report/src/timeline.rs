//! Counts by address and time, in bounded memory.

use std::collections::BTreeMap;
use std::ops::Range;

use hsc_host::{ByteAddress, Epoch, MapRecord, Record};
use rustc_hash::{FxHashMap, FxHashSet};

/// A heat map of address against time. Coarse counts have no cell in it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timeline {
    /// The size of a row, a power of two.
    pub row_bytes: u64,
    /// The first byte of each row that was touched, rising. Gaps have no rows.
    pub rows: Vec<ByteAddress>,
    /// The columns, in order. Stretches without events have none.
    pub columns: Vec<TimelineColumn>,
}

/// One epoch, or several neighbours.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TimelineColumn {
    /// Its events, counted or not, numbered from 0. A transfer that could not be read has no number.
    pub events: Range<u64>,
    /// The times of its earliest and latest event, in the source's unit.
    pub time: Option<(u64, u64)>,
    /// An index into the rows, rising, and the count there, which is not 0.
    pub cells: Vec<(usize, u64)>,
}

impl Timeline {
    /// Beyond so many, neighbouring columns merge.
    pub const MOST_COLUMNS: usize = 256;
    /// Beyond so many, rows double in size.
    pub const MOST_ROWS: usize = 2048;
}

#[derive(Default)]
struct Column {
    events: u64,
    time: Option<(u64, u64)>,
    counts: FxHashMap<u64, u64>,
}

impl Column {
    fn absorb(&mut self, other: Self) {
        self.events = self.events.saturating_add(other.events);
        let spans = self.time.into_iter().chain(other.time);
        self.time = spans.reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)));
        for (row, count) in other.counts {
            *self.counts.entry(row).or_default() += count;
        }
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
    open: Column,
    next_step: u64,
}

impl TimelineBuilder {
    pub fn new(granularity: u64) -> Self {
        let range_log2 = granularity.ilog2();
        Self { range_log2, row_shift: range_log2, ..Self::default() }
    }

    pub fn add(&mut self, records: &[Record]) {
        for record in records.iter().filter_map(Record::as_dynamic).filter(|it| it.count > 0) {
            self.count(Some(record.base.to_bytes()), record.count.into());
        }
    }

    pub fn add_map(&mut self, records: &[MapRecord]) {
        for record in records.iter().filter(|it| it.tally.count > 0) {
            let fine = record.place.filter(|it| u32::from(it.bytes_log2) <= self.range_log2);
            self.count(fine.map(|place| place.base.to_bytes()), record.tally.count);
        }
    }

    #[inline]
    fn count(&mut self, address: Option<ByteAddress>, events: u64) {
        self.open.events += events;
        let Some(address) = address else { return };
        let row = address.get() >> self.row_shift;
        *self.open.counts.entry(row).or_insert_with(|| {
            self.rows.insert(row);
            0
        }) += events;
        while self.rows.len() > Timeline::MOST_ROWS {
            self.double_rows();
        }
    }

    pub fn end_epoch(&mut self, epoch: Epoch) {
        // All columns are as wide as the longest epoch, so that their counts can be compared.
        while epoch.steps >> self.column_shift > 1 {
            self.double_columns();
        }
        let ended =
            Column { events: epoch.events, time: epoch.time, ..std::mem::take(&mut self.open) };
        self.columns.entry(epoch.step >> self.column_shift).or_default().absorb(ended);
        self.next_step = epoch.step.saturating_add(epoch.steps);
        while self.columns.len() > Timeline::MOST_COLUMNS {
            self.double_columns();
        }
    }

    /// Gives a column to the records of an epoch that was cut off.
    pub fn end_capture(&mut self) {
        if self.open.events > 0 {
            self.end_epoch(Epoch::new(self.next_step, self.open.events, None));
        }
        self.next_step = 0;
    }

    pub fn finish(mut self) -> Timeline {
        self.end_capture();
        let mut rows: Vec<u64> = self.rows.into_iter().collect();
        rows.sort_unstable();
        let mut before = 0u64;
        let column = |column: Column| {
            let cell = |(row, count)| (rows.partition_point(|&other| other < row), count);
            let mut cells: Vec<_> = column.counts.into_iter().map(cell).collect();
            cells.sort_unstable();
            let events = before..before.saturating_add(column.events);
            before = events.end;
            TimelineColumn { events, time: column.time, cells }
        };
        Timeline {
            row_bytes: 1 << self.row_shift,
            columns: self.columns.into_values().map(column).collect(),
            rows: rows.iter().map(|row| ByteAddress::new(row << self.row_shift)).collect(),
        }
    }

    fn double_rows(&mut self) {
        self.row_shift += 1;
        self.rows = self.rows.iter().map(|row| row >> 1).collect();
        for column in self.columns.values_mut().chain([&mut self.open]) {
            for (row, count) in std::mem::take(&mut column.counts) {
                *column.counts.entry(row >> 1).or_default() += count;
            }
        }
    }

    fn double_columns(&mut self) {
        self.column_shift += 1;
        for (key, column) in std::mem::take(&mut self.columns) {
            self.columns.entry(key >> 1).or_default().absorb(column);
        }
    }
}
