//! The table of shared ranges.

use super::findings::{Cell, Finding};
use super::metrics::or_unknown;
use super::table::plural;
use crate::Report;
use crate::insights::{Blind, Insights, LONGEST_LINE, Shared};

/// The most sources that a cell lists.
const LISTED: usize = 8;
const NO_ORDER: &str = "Handovers and false sharing need the order of the accesses, which only \
                        `hsc run` of one input knows, without --link, --start-at and --stop-at.";
const FALSE: &str =
    "false: the sources mostly use different words, so give each its own cache line.";
const UNTOLD: &str =
    "-: the accesses are too narrow, too wide or too many to tell false from true.";
const SERIAL: &str = "If the tracer ran one thread at a time, as valgrind does, handovers are far \
                      fewer than on real cores: go by the writes too.";
const NOT_LINES: &str = "Caches share by the line: for that, use --granularity 64.";

impl Report {
    /// There is none if nothing is shared, and nothing could be hidden.
    pub(super) fn sharing_finding(&self, insights: &Insights, top: usize) -> Option<Finding> {
        let shared = insights.sharing.as_deref().filter(|shared| !shared.is_empty());
        let hidden = insights.blind.filter(|_| !self.sources.is_empty()).map(unknown);
        let Some(shared) = shared else {
            return Some(Finding { title: "Sharing", summary: hidden?, ..Finding::default() });
        };
        let mut finding = self.shared_ranges(shared, top);
        finding.remarks.extend(hidden.map(|hidden| format!("The rest is {hidden}.")));
        Some(finding)
    }

    fn shared_ranges(&self, shared: &[Shared], top: usize) -> Finding {
        let is_ordered = self.handovers.is_some();
        let row = |shared: &Shared| {
            let mut cells = vec![Cell::figure(shared.address), Cell::figure(shared.dst)];
            if is_ordered {
                let (handovers, is_false) = (shared.handovers, shared.false_sharing);
                cells.push(handovers.map_or(Cell::Figure(or_unknown(handovers)), Cell::Count));
                cells.push(Cell::Text(or_unknown(is_false.map(|is| !is))));
            }
            cells.extend([shared.writes, shared.reads].map(Cell::Count));
            cells.extend([&shared.writers, &shared.readers].map(|it| Cell::Text(self.listed(it))));
            self.with_names(cells, Some((shared.address.get(), shared.bytes)))
        };
        let mut headings = vec!["address", "dst"];
        headings.extend(if is_ordered { &["handovers", "sharing"][..] } else { &[] });
        headings.extend(["writes", "reads", "writers", "readers"]);
        let summary = format!(
            "{} that one source writes and another uses, the most {} first",
            plural(shared.len() as u64, "range"),
            if is_ordered { "handovers" } else { "contended" }
        );
        let mut finding =
            Finding::new("Sharing", summary, &self.headings(&headings), (shared, top), row);
        let shows = |verdict| shared.iter().take(top).any(|it| it.false_sharing == verdict);
        let remarks = [
            (!is_ordered, NO_ORDER),
            (shows(Some(true)), FALSE),
            (is_ordered && shows(None), UNTOLD),
            (is_ordered && !self.facts.threads.is_empty(), SERIAL),
            (is_ordered && self.plan.granularity().0 > LONGEST_LINE, NOT_LINES),
        ];
        finding.remarks.extend(remarks.iter().filter(|it| it.0).map(|it| it.1.to_owned()));
        finding
    }

    fn listed(&self, sources: &[u64]) -> String {
        let labels = Vec::from_iter(sources.iter().take(LISTED).map(|&src| self.label(src)));
        match sources.len() - labels.len() {
            0 => labels.join(","),
            more => format!("{} and {more} more", labels.join(",")),
        }
    }
}

fn unknown(blind: Blind) -> String {
    let cause = match blind {
        Blind::Merged => "the input does not tell its sources apart",
        Blind::Cached => "the caches hide it; run without --cache",
        Blind::Unsplit => "some accesses are not known to be reads or writes",
        Blind::Anchored => "anchored windows overlap",
        Blind::Coarse => "some accesses were counted only coarsely",
        Blind::Missing => "accesses are missing",
    };
    format!("unknown, because {cause}")
}
