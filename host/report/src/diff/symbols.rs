//! Compares two reports by symbol, which still works when a rebuild has moved every address.

use super::Diff;
use super::rows::{Sides, paired, size};

impl Diff<'_> {
    /// The names that differ, greatest change first, if both reports have symbols.
    pub(crate) fn symbol_changes(&self) -> Option<Vec<(String, Sides)>> {
        let rows = [self.before.symbol_counts()?, self.after.symbol_counts()?];
        let rows = rows.map(|rows| rows.into_iter().map(|row| (row.name, row.usage)));
        let mut changes = paired(self.reports(), rows);
        changes.retain(|(_, sides)| size(sides)[..3] != [0; 3]);
        Some(changes)
    }
}
