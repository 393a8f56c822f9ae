//! Accesses by address and time, in bounded memory.

mod builder;
mod regions;
mod sources;
mod sums;

use std::ops::Range;

use hsc_host::{ByteAddress, Kind, Tally};

pub use self::builder::TimelineBuilder;
use self::regions::RegionSeries;
use crate::Usage;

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
    /// Whether a column holds the epochs of several captures.
    pub(crate) is_sum: bool,
    /// If the measurement was given a memory map.
    pub(crate) regions: Option<Vec<RegionSeries>>,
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
    /// In lengths of the shortest epoch.
    pub(crate) steps: Range<u64>,
    /// All that was counted in it, by row, source and kind.
    pub(crate) parts: Vec<Part>,
}

/// What one source did in one cell, of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Part {
    /// Coarse counts have none.
    pub row: Option<usize>,
    /// The sources that are not told apart have none.
    pub src: Option<u16>,
    pub kind: Kind,
    pub tally: Tally,
}

impl Timeline {
    /// Beyond so many, neighbouring columns merge.
    pub const MOST_COLUMNS: usize = 256;
    /// Beyond so many, rows double in size.
    pub const MOST_ROWS: usize = 2048;
    /// Likewise. One source and one kind never make so many.
    pub(crate) const MOST_PARTS: usize = Self::MOST_COLUMNS * (Self::MOST_ROWS + 1);
    /// Those that come later are summed.
    pub(crate) const MOST_SOURCES: usize = 64;

    /// Whether it holds all that was counted. In a sum, it lacks what only a receiver saw.
    pub(crate) fn is_whole(&self, all: &Usage) -> bool {
        let parts = self.columns.iter().flat_map(|column| &column.parts);
        parts.map(|part| part.tally.count).sum::<u64>() == all.count()
    }
}
