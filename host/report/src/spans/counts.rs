//! Sums ranges by the symbols or the regions that they overlap.

use std::collections::BTreeMap;
use std::ops;

use hsc_host::Place;
use rustc_hash::FxHashMap;

use super::{Grouping, Region, Spans};
use crate::Usage;

/// The name of the row of coarse counts that may belong to any other.
pub(crate) const COARSE_ROW: &str = "(coarse)";

/// The sum of the ranges that overlap one name, the same several names, or none.
///
/// The monitor does not know where in a range an access fell, so a range is never divided.
#[derive(Clone, Debug)]
pub(crate) struct NamedCount<T = Shares> {
    pub name: String,
    /// The number of symbols or regions that the name stands for.
    pub parts: usize,
    pub sum: T,
}

/// The accesses of all sources, and of each.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shares {
    pub usage: Usage,
    pub by_source: BTreeMap<u16, Usage>,
}

/// The spans that an item overlaps. A coarse count that may be in any of several has none.
type Found = Option<ops::Range<usize>>;

impl Spans {
    pub fn around(&self, address: u64, bytes: u64) -> Found {
        Some(self.overlapping(address, bytes))
    }

    /// Adds each item to its row, and gives the rows by address. The parts of a region share a
    /// row; two symbols of one name are two things, and do not.
    pub fn sum<T: Default, Item>(
        &self,
        items: impl Iterator<Item = (Found, Item)>,
        add: impl Fn(&mut T, Item),
    ) -> Vec<NamedCount<T>> {
        let (mut rows, mut row_of) = (Vec::new(), BTreeMap::new());
        let mut region_rows = FxHashMap::default();
        for (found, item) in items {
            let key = found.as_ref().map(|it| (!it.is_empty()).then_some((it.start, it.end)));
            let row = *row_of.entry(key).or_insert_with(|| {
                let (parts, name) = (found.as_ref().map_or(0, |it| it.len()), self.row_name(found));
                let row = match self.grouping {
                    Grouping::Region => *region_rows.entry(name.clone()).or_insert(rows.len()),
                    Grouping::Symbol => rows.len(),
                };
                if row == rows.len() {
                    rows.push(NamedCount { name, parts, sum: T::default() });
                }
                row
            });
            add(&mut rows[row].sum, item);
        }
        let mut rows = Vec::from_iter(rows.into_iter().map(Some));
        row_of.into_values().filter_map(|row| rows[row].take()).collect()
    }

    fn row_name(&self, found: Found) -> String {
        let Some(found) = found else { return COARSE_ROW.to_owned() };
        self.name_of(found).unwrap_or_else(|| format!("(no {})", self.grouping.noun()))
    }

    /// The span that holds all of a coarse range, or the lack of any in it.
    pub fn holding(&self, place: Option<Place>) -> Found {
        let (first, bytes) = place.map(|it| (it.base.to_bytes().get(), 1 << it.bytes_log2))?;
        let found = self.overlapping(first, bytes);
        let holds = |span: &Region| span.first <= first && span.last - first >= bytes - 1;
        self.all[found.clone()].iter().all(holds).then_some(found)
    }
}
