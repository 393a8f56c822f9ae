//! Compares two reports by symbol, which still works when a rebuild has moved every address.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::{Change, Diff};

/// The rows of one name in two reports' tables of symbols.
#[derive(Default, Serialize)]
pub(crate) struct SymbolChange {
    pub name: String,
    pub count: Change,
    pub records: Change,
}

impl Diff<'_> {
    /// The names that differ, greatest change first, if both reports have symbols.
    pub(crate) fn symbol_changes(&self) -> Option<Vec<SymbolChange>> {
        let mut by_name = BTreeMap::<String, SymbolChange>::new();
        for row in self.before.symbol_counts()? {
            let change = by_name.entry(row.name).or_default();
            change.count.before += row.count;
            change.records.before += row.records;
        }
        for row in self.after.symbol_counts()? {
            let change = by_name.entry(row.name).or_default();
            change.count.after += row.count;
            change.records.after += row.records;
        }
        let size = |change: &SymbolChange| change.count.size() + change.records.size();
        let named = by_name.into_iter().map(|(name, change)| SymbolChange { name, ..change });
        let mut changes: Vec<_> = named.filter(|change| size(change) > 0).collect();
        changes.sort_by_key(|change| Reverse(size(change)));
        Some(changes)
    }
}
