//! Sums ranges by the symbols that they overlap.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::Symbols;
use crate::Range;

/// How to read a table that has a row for several symbols.
pub(crate) const ATTRIBUTION: &str = "A row with + sums the ranges that hold several symbols, and \
                                      is in no other row; a smaller --granularity tells them apart.";

/// The sum of the ranges that overlap one symbol, the same several symbols, or none.
///
/// The monitor does not know where in a range an access fell, so a range is never divided.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct SymbolCount {
    pub name: String,
    /// The number of symbols that the name stands for.
    pub symbols: usize,
    pub count: u64,
    pub reads: u64,
    pub writes: u64,
    pub records: u64,
}

/// Near 1000, each access found its range gone from the monitor, as it would from a cache.
pub(crate) fn per_thousand(records: u64, count: u64) -> String {
    match count {
        0 => "-".to_owned(),
        _ => format!("{:.1}", 1000.0 * records as f64 / count as f64),
    }
}

impl Symbols {
    /// Every range is in exactly one row. Rows go by falling records, count, and then address.
    pub(crate) fn counts(&self, ranges: &[Range]) -> Vec<SymbolCount> {
        let mut rows = BTreeMap::new();
        for range in ranges {
            let found = self.overlapping(range.address.get(), range.bytes);
            let key = (!found.is_empty()).then_some((found.start, found.end));
            let row = rows.entry(key).or_insert_with(|| SymbolCount {
                symbols: found.len(),
                name: self.name_of(found).unwrap_or_else(|| "(no symbol)".to_owned()),
                ..SymbolCount::default()
            });
            row.count += range.count;
            row.reads += range.reads;
            row.writes += range.writes;
            row.records += range.records;
        }
        let mut rows: Vec<SymbolCount> = rows.into_values().collect();
        rows.sort_by_key(|row| Reverse((row.records, row.count)));
        rows
    }
}
