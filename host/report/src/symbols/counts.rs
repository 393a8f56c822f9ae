//! Sums ranges by the symbols that they overlap.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops;

use super::{Symbol, Symbols};
use crate::{Coarse, Range, Usage};

/// How to read a table that has a row for several symbols.
pub(crate) const ATTRIBUTION: &str = "A row with + sums the ranges that hold several symbols, and \
                                      is in no other row; a smaller --granularity tells them apart.";

/// The sum of the ranges that overlap one symbol, the same several symbols, or none.
///
/// The monitor does not know where in a range an access fell, so a range is never divided.
#[derive(Clone, Debug)]
pub(crate) struct SymbolCount {
    pub name: String,
    /// The number of symbols that the name stands for.
    pub symbols: usize,
    pub usage: Usage,
}

/// Near 1000, each access found its range gone from the monitor, as it would from a cache.
pub(crate) fn per_thousand(records: u64, count: u64) -> String {
    match count {
        0 => "-".to_owned(),
        _ => format!("{:.1}", 1000.0 * records as f64 / count as f64),
    }
}

impl Symbols {
    /// Every count is in exactly one row. Rows go by falling records, count, and then address.
    ///
    /// A coarse count is a symbol's only if all of its range is, and otherwise in `(coarse)`.
    pub(crate) fn counts<'a>(
        &self,
        ranges: impl Iterator<Item = (&'a Range, Usage)>,
        coarse: &[Coarse],
    ) -> Vec<SymbolCount> {
        let fine =
            ranges.map(|(it, usage)| (Some(self.overlapping(it.address.get(), it.bytes)), usage));
        let coarse = coarse.iter().map(|coarse| (self.holding(coarse), coarse.usage));
        let mut rows = BTreeMap::new();
        for (found, usage) in fine.chain(coarse) {
            let key = found.as_ref().map(|it| (!it.is_empty()).then_some((it.start, it.end)));
            let row = rows.entry(key).or_insert_with(|| SymbolCount {
                symbols: found.as_ref().map_or(0, ExactSizeIterator::len),
                name: match found {
                    Some(found) => self.name_of(found).unwrap_or_else(|| "(no symbol)".to_owned()),
                    None => "(coarse)".to_owned(),
                },
                usage: Usage::default(),
            });
            row.usage.add(&usage);
        }
        let mut rows: Vec<SymbolCount> = rows.into_values().collect();
        rows.sort_by_key(|row| Reverse((row.usage.records, row.usage.count())));
        rows
    }

    /// The symbol that holds all of a coarse range, or the lack of any in it.
    fn holding(&self, coarse: &Coarse) -> Option<ops::Range<usize>> {
        let (first, bytes) = (coarse.address()?.get(), coarse.bytes()?);
        let found = self.overlapping(first, bytes);
        let holds = |symbol: &Symbol| symbol.start <= first && symbol.end - first >= bytes;
        self.symbols[found.clone()].iter().all(holds).then_some(found)
    }
}
