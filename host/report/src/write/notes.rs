//! What a reader must know beside the numbers.

use std::io::{self, Write};

use hsc_host::Scope;
use hsc_host::text::printable;

use super::metrics::percent_resolved;
use super::table::plural;
use crate::{Report, watched};

const PARTLY_METERED: &str = "Bytes or latencies were measured for only some of the events, so \
                              the rows that hold others have none.";

impl Report {
    /// The source's notes, then what was watched, coarsened or missed. One sentence each.
    pub fn notes(&self) -> Vec<String> {
        let scope = watched::scope_of(&self.plan);
        let watched = (scope != Scope::default()).then(|| {
            let words = watched::words(&scope, &self.facts.names);
            format!("Watched only: {words}. The rest is filtered.")
        });
        let (resolved, counted) = (self.resolved(), self.totals.counted);
        let coarsened = (!self.coarse.is_empty()).then(|| {
            format!(
                "{} resolved: {resolved} of {counted} events are in ranges of {}; FRL_map had room \
                 for the rest only in larger ones.",
                percent_resolved(resolved, counted),
                self.plan.granularity(),
            )
        });
        let is_partial = self.usage_of_all().all().metrics() < self.metrics();
        let partial = is_partial.then(|| PARTLY_METERED.to_owned());
        let missed = (self.missed_by_counters() > 0).then(|| {
            format!(
                "FRL_stat missed {}, so its counters are NOT exact.",
                plural(self.static_lost, "event")
            )
        });
        let own = [watched, coarsened, partial, missed].into_iter().flatten();
        self.facts.notes.iter().cloned().chain(own).collect()
    }
}

pub fn write_notes(notes: &[String], out: &mut impl Write) -> io::Result<()> {
    notes.iter().try_for_each(|note| writeln!(out, "note: {}", printable(note)))
}
