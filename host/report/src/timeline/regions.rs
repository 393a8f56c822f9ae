//! The timeline's sums by region. They are made from records, since a row may hold several regions.

use std::collections::BTreeMap;
use std::sync::Arc;

use hsc_host::{Kind, Place, Tally, Window};

use super::sums::{Sum, Sums};
use crate::spans::Spans;
use crate::{MemoryMap, Plan};

/// The first region that a record overlaps and the one after its last, as [`Spans`] finds them.
pub(super) type RegionKey = (Option<(usize, usize)>, Kind);

/// One row of a report's table of regions, over time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RegionSeries {
    pub name: String,
    /// By column and kind.
    pub parts: Vec<(usize, Kind, Tally)>,
}

#[derive(Clone)]
pub(super) struct Regions {
    spans: Arc<Spans>,
    range_bytes: u64,
    address_mask: u64,
}

impl Regions {
    pub fn new(plan: &Plan, map: &MemoryMap) -> Self {
        let range_bytes = plan.granularity().0;
        let is_aligned = plan.settings().window == Window::Aligned;
        let address_mask = if is_aligned { !(range_bytes - 1) } else { u64::MAX };
        Self { spans: Arc::new(map.spans.clone()), range_bytes, address_mask }
    }

    pub fn of_range(&self, address: u64, kind: Kind) -> RegionKey {
        let found = self.spans.around(address & self.address_mask, self.range_bytes);
        (found.map(|it| (it.start, it.end)), kind)
    }

    pub fn of_coarse(&self, place: Option<Place>, kind: Kind) -> RegionKey {
        let found = self.spans.holding(place);
        (found.map(|it| (it.start, it.end)), kind)
    }

    pub fn series<'a>(
        &self,
        columns: impl Iterator<Item = &'a Sums<RegionKey>>,
    ) -> Vec<RegionSeries> {
        let items = columns.enumerate().flat_map(|(column, sums)| {
            sums.iter().filter(|(_, sum)| sum.count > 0).map(move |(&(found, kind), sum)| {
                (found.map(|(start, end)| start..end), ((column, kind), sum))
            })
        });
        let rows = self.spans.sum(items, |row: &mut BTreeMap<_, Sum>, (key, sum)| {
            row.entry(key).or_default().add(sum);
        });
        let part = |((column, kind), sum): (_, Sum)| (column, kind, sum.tally());
        let series = rows.into_iter().map(|row| RegionSeries {
            name: row.name,
            parts: row.sum.into_iter().map(part).collect(),
        });
        series.collect()
    }
}
