//! A run's result, for people and for programs.

mod json;
mod table;
mod terminal;

use hsc_host::{Record, Totals};
use hsc_regmap::Profile;

pub use json::write_records_json;
pub(crate) use json::{InOrder, write_line};
pub use terminal::write_records_text;

use crate::{Histogram, Plan, Range};

/// What a monitor found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The monitor's profile.
    pub profile: Profile,
    /// What it was asked to count.
    pub plan: Plan,
    /// What became of the events.
    pub totals: Totals,
    /// The number of records that it wrote.
    pub record_count: u64,
    /// Every range, by falling count, then address, source and destination.
    pub ranges: Vec<Range>,
    /// The name and count of each static counter, if FRL_stat was configured.
    pub counters: Option<Vec<(String, u64)>>,
    /// The records in ring order, if they were kept.
    pub records: Option<Vec<Record>>,
}

impl Report {
    /// The report of a flushed monitor, whose records are all in the histogram.
    pub fn new(profile: Profile, plan: Plan, totals: Totals, histogram: Histogram) -> Self {
        let record_count = histogram.records();
        Self {
            profile,
            plan,
            totals,
            record_count,
            ranges: histogram.into_ranges(),
            counters: None,
            records: None,
        }
    }
}
