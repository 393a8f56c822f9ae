//! Named stretches of addresses: a program's symbols, or a memory map's regions.

mod counts;

use std::ops;

pub(crate) use counts::{COARSE_ROW, NamedCount, Shares};

use crate::Range;

/// Addresses that have a name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Region {
    /// Its name, as the file has it.
    pub name: String,
    /// Its first byte.
    pub first: u64,
    /// Its last byte.
    pub last: u64,
}

/// What a report can be grouped by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Grouping {
    Region,
    Symbol,
}

#[derive(Clone, Debug)]
pub(crate) struct Spans {
    /// By rising address, with no overlap.
    pub all: Vec<Region>,
    pub grouping: Grouping,
    /// Makes a name fit to show. Few ever are, so this is done late.
    pub readable: fn(&str) -> String,
}

impl Grouping {
    pub const ALL: [Self; 2] = [Self::Region, Self::Symbol];

    pub fn noun(self) -> &'static str {
        match self {
            Self::Region => "region",
            Self::Symbol => "symbol",
        }
    }
}

impl Spans {
    /// The name of all that these bytes overlap, if there is any.
    pub fn name(&self, address: u64, bytes: u64) -> Option<String> {
        self.name_of(self.overlapping(address, bytes))
    }

    fn overlapping(&self, address: u64, bytes: u64) -> ops::Range<usize> {
        let first = self.all.partition_point(|span| span.last < address);
        let end = u128::from(address) + u128::from(bytes);
        first..first + self.all[first..].partition_point(|span| u128::from(span.first) < end)
    }

    fn name_of(&self, indices: ops::Range<usize>) -> Option<String> {
        let readable = |span: &Region| (self.readable)(&span.name);
        Some(match &self.all[indices] {
            [] => return None,
            [only] => readable(only),
            [first, second] => format!("{} + {}", readable(first), readable(second)),
            [first, between @ .., last] => {
                format!("{} + {} more + {}", readable(first), between.len(), readable(last))
            }
        })
    }

    /// Whether some range overlaps one of them between these two bytes.
    pub fn is_touched(&self, ranges: &[Range], within: ops::RangeInclusive<u64>) -> bool {
        let is_within = |span: &Region| within.contains(&span.first);
        ranges.iter().any(|range| {
            self.all[self.overlapping(range.address.get(), range.bytes)].iter().any(is_within)
        })
    }
}
