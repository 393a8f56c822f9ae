//! What comes first in a report.

use std::cmp::Reverse;

use hsc_regmap::Metrics;

use crate::Usage;

/// The order of a report's lists. Ties go by falling count, and what is unknown comes last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// The most accesses first.
    #[default]
    Count,
    /// The most bytes first.
    Bytes,
    /// The highest mean latency first.
    Latency,
}

impl Order {
    /// Every choice.
    pub const ALL: &[Self] = &[Self::Count, Self::Bytes, Self::Latency];

    /// The name on the command line.
    pub const fn name(self) -> &'static str {
        self.needs().name()
    }

    /// What must have been measured.
    pub const fn needs(self) -> Metrics {
        match self {
            Self::Count => Metrics::Count,
            Self::Bytes => Metrics::Bytes,
            Self::Latency => Metrics::Latency,
        }
    }

    /// What it sorts by. A mean is in 1024ths of a clock.
    pub(crate) fn weight(self, usage: &Usage) -> Option<u64> {
        match self {
            Self::Count => Some(usage.count()),
            Self::Bytes => usage.all().bytes,
            Self::Latency => usage.mean_latency().map(|mean| (1024.0 * mean) as u64),
        }
    }

    pub(crate) fn sort<T>(self, rows: &mut [T], usage_of: impl Fn(&T) -> Usage) {
        rows.sort_by_cached_key(|row| {
            let usage = usage_of(row);
            Reverse((self.weight(&usage), usage.count()))
        });
    }
}
