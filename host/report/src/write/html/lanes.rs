//! The sources that the page can switch on and off.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::write::table::plural;
use crate::{Report, Timeline};

/// One for each source that the timeline tells apart, the busiest first, and one for the others.
pub(super) struct Lanes {
    pub labels: Vec<String>,
    own: FxHashMap<u16, usize>,
}

impl Lanes {
    pub fn of(report: &Report) -> Self {
        let columns = report.timeline.iter().flat_map(|timeline| &timeline.columns);
        let drawn: FxHashSet<_> = columns.flat_map(|it| &it.parts).map(|part| part.src).collect();
        let sources = report.sources.iter().map(|source| source.src);
        let apart = sources.filter(|&src| !drawn.contains(&None) || drawn.contains(&Some(src)));
        let apart = Vec::from_iter(apart.take(Timeline::MOST_SOURCES));
        let own: FxHashMap<_, _> = apart.iter().copied().zip(0..).collect();
        let mut labels = Vec::from_iter(apart.iter().map(|&src| report.source_in_words(src)));
        let others = report.sources.len() - apart.len();
        if others > 0 || drawn.iter().any(|src| src.is_none_or(|src| !own.contains_key(&src))) {
            labels.push(plural(others as u64, "other source"));
        }
        Self { labels, own }
    }

    pub fn of_source(&self, src: Option<u16>) -> usize {
        src.and_then(|src| self.own.get(&src).copied()).unwrap_or(self.own.len())
    }
}

impl Report {
    /// Its name, or else its number with a word that says what that is.
    pub(in crate::write) fn source_in_words(&self, src: u16) -> String {
        let label = self.label(self.source_number(src));
        match self.source_name(src) {
            Some(_) => label,
            None if self.facts.threads.is_empty() => format!("src {label}"),
            None => format!("thread {label}"),
        }
    }
}
