//! A run's result.

use std::cmp::Reverse;

use hsc_host::{Epochs, Record, SourceFacts, Totals};
use hsc_regmap::Profile;

use crate::symbols::SymbolCount;
use crate::{Histogram, Plan, Range, Symbols, Timeline};

/// What stands beside the shares of a result that is not exact.
pub(crate) const SKEW: &str =
    "Loss is biased: this result is not exact, so its shares may be skewed.";

/// What a monitor found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// What was measured, without directories. It may be empty.
    pub name: String,
    /// The monitor's profile.
    pub profile: Profile,
    /// What it was asked to count.
    pub plan: Plan,
    /// What became of the events.
    pub totals: Totals,
    /// In a sum of captures, the events that both their ends saw. The totals have each once.
    pub seen_twice: u64,
    /// The number of records that it wrote.
    pub record_count: u64,
    /// Every range, by falling count, then address, source and destination.
    pub ranges: Vec<Range>,
    /// The name and count of each static counter, if FRL_stat was configured.
    pub counters: Option<Vec<(String, u64)>>,
    /// The records in ring order, if they were kept.
    pub records: Option<Vec<Record>>,
    /// What the source said about itself, with notes on any captures that were read.
    pub facts: SourceFacts,
    /// False if an unknown number of events may be missing, as from a trace or a capture that was
    /// cut off. A note says why.
    pub complete: bool,
    /// When the monitor was flushed.
    pub epochs: Epochs,
    /// The counts by address and time, if there were epochs.
    pub timeline: Option<Timeline>,
    /// The names of addresses, [if they were given](Self::with_symbols).
    pub symbols: Option<Symbols>,
}

impl Report {
    /// The report of a flushed monitor, whose records are all in the histogram.
    pub fn new(profile: Profile, plan: Plan, totals: Totals, histogram: Histogram) -> Self {
        let record_count = histogram.records();
        Self {
            profile,
            plan,
            totals,
            seen_twice: 0,
            record_count,
            ranges: histogram.into_ranges(),
            counters: None,
            records: None,
            name: String::new(),
            facts: SourceFacts::default(),
            complete: true,
            epochs: Epochs::None,
            timeline: None,
            symbols: None,
        }
    }

    /// Whether nothing was lost, and the input is complete.
    pub fn is_exact(&self) -> bool {
        self.complete && self.totals.is_exact()
    }

    /// The warning that its shares need, if any.
    pub(crate) fn skew(&self) -> Option<String> {
        (!self.is_exact()).then(|| SKEW.to_owned())
    }

    /// The number to show for a source id: its thread's, if the trace names threads.
    pub fn source_number(&self, src: u16) -> u64 {
        source_number(&self.facts.threads, src)
    }

    /// Adds what the source said, and orders sources by the numbers that are shown.
    #[must_use]
    pub fn with_facts(mut self, facts: SourceFacts) -> Self {
        if !facts.threads.is_sorted() {
            self.ranges.sort_unstable_by_key(|range| {
                let src = source_number(&facts.threads, range.src);
                (Reverse(range.count), range.address, src, range.dst)
            });
        }
        Self { complete: self.complete && !facts.cut_short, facts, ..self }
    }

    /// Names the ranges in every form of the report, and notes a file that seems the wrong one.
    #[must_use]
    pub fn with_symbols(mut self, symbols: Symbols) -> Self {
        self.facts.notes.extend(symbols.doubts(&self.ranges));
        Self { symbols: Some(symbols), ..self }
    }

    pub(crate) fn symbol_counts(&self) -> Option<Vec<SymbolCount>> {
        Some(self.symbols.as_ref()?.counts(&self.ranges))
    }
}

pub(crate) fn source_number(threads: &[u64], src: u16) -> u64 {
    threads.get(usize::from(src)).copied().unwrap_or(src.into())
}
