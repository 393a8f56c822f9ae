//! The coarse counts as a table, and the way to resolve them.

use super::findings::{Cell, Finding};
use super::metrics::{self, or_unknown, size};
use super::named::place_of;
use crate::{Coarse, Report, watched};

impl Report {
    /// `command` is the one that repeats the measurement, if it may be shown.
    pub(super) fn coarse_finding(&self, top: usize, command: Option<&str>) -> Option<Finding> {
        if self.coarse.is_empty() {
            return None;
        }
        let row = |coarse: &Coarse| {
            let mut cells = vec![
                Cell::Figure(coarse.address().map_or("anywhere".into(), |it| it.to_string())),
                Cell::Figure(size(coarse.bytes())),
                self.source_cell(coarse.src),
                Cell::Figure(or_unknown(coarse.place.map(|place| place.dst))),
                Cell::Count(coarse.usage.count()),
                Cell::Figure(self.share(coarse.usage.count())),
            ];
            cells.extend(metrics::cells(self.metrics(), coarse.usage));
            self.with_names(cells, place_of(coarse))
        };
        let mut headings = vec!["address", "size", "src", "dst", "count", "share"];
        headings.extend(metrics::headings(self.metrics()));
        let summary = "accesses that are in no range above, and lie somewhere in these".to_owned();
        let headings = self.headings(&headings);
        let mut finding = Finding::new("Coarse", summary, &headings, (&self.coarse, top), row);
        finding.remarks.extend(self.ways_to_resolve(command));
        Some(finding)
    }

    /// What to do about the coarse counts, one line each. `command` repeats the measurement, without
    /// the options that say what to watch.
    pub fn ways_to_resolve(&self, command: Option<&str>) -> Vec<String> {
        let zoom = self.zoom().map(|scope| match (command, watched::options(&scope)) {
            (Some(command), options) => format!("To zoom in: {command} {options}"),
            (None, options) => format!("To zoom in, measure again with {options}"),
        });
        let unplaced = self.coarse.iter().filter(|it| it.place.is_none());
        let unplaced: u64 = unplaced.map(|it| it.usage.count()).sum();
        let wider = (unplaced > 0).then(|| {
            let share = self.share(unplaced);
            format!("To place the {share} that may be anywhere, use a larger --granularity.")
        });
        zoom.iter().map(|line| hsc_host::text::printable(line)).chain(wider).collect()
    }
}
