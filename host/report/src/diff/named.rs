//! Compares two reports by name, which still works when a rebuild has moved every address.

use super::Diff;
use super::rows::{Sides, paired, size};
use crate::spans::Grouping;

impl Diff<'_> {
    /// The names that differ, greatest change first, if both reports have such names.
    pub(crate) fn changes_by(&self, grouping: Grouping) -> Option<Vec<(String, Sides)>> {
        let rows = [self.before.counts_by(grouping)?, self.after.counts_by(grouping)?];
        let rows = rows.map(|rows| rows.into_iter().map(|row| (row.name, row.sum.usage)));
        let mut changes = paired(self.reports(), rows);
        changes.retain(|(_, sides)| size(sides)[..3] != [0; 3]);
        Some(changes)
    }
}
