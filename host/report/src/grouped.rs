//! A report by region and by symbol.

use crate::Report;
use crate::spans::{Grouping, NamedCount, Shares, Spans};

impl Report {
    pub(crate) fn spans(&self, grouping: Grouping) -> Option<&Spans> {
        match grouping {
            Grouping::Region => self.regions.as_ref().map(|map| &map.spans),
            Grouping::Symbol => self.symbols.as_ref().map(|symbols| &symbols.spans),
        }
    }

    /// The names that it was given, regions first.
    pub(crate) fn all_spans(&self) -> impl Iterator<Item = &Spans> {
        Grouping::ALL.into_iter().filter_map(|grouping| self.spans(grouping))
    }

    /// Every count is in exactly one row. Rows are in the report's order, and then by address.
    ///
    /// A coarse count has a name only if all of its range has, and is otherwise in `(coarse)`.
    pub(crate) fn counts_by(&self, grouping: Grouping) -> Option<Vec<NamedCount>> {
        let spans = self.spans(grouping)?;
        let fine = self.ranges.iter().map(|range| {
            (spans.around(range.address.get(), range.bytes), (range.src, self.usage(range)))
        });
        let coarse = self.coarse.iter().map(|it| (spans.holding(it.place), (it.src, it.usage)));
        let mut rows = spans.sum(fine.chain(coarse), |row: &mut Shares, (src, usage)| {
            row.usage.add(&usage);
            row.by_source.entry(src).or_default().add(&usage);
        });
        self.order.sort(&mut rows, |row| row.sum.usage);
        Some(rows)
    }
}
