//! From the records of an HSC monitor to a report: histograms, sums, diffs, names and writers.

mod collector;
mod config;
mod diff;
mod dump;
mod histogram;
mod insights;
mod merge;
mod plan;
#[allow(missing_docs)]
mod report;
mod size;
mod sizing;
mod symbols;
mod timeline;

pub use config::{ConfigError, ConfigFault, NamedCounter, StaticConfig};
pub use diff::{Change, Diff, RangeChange};
pub use dump::write_dump_capture;
pub use histogram::{Histogram, Range, TooManyRanges};
pub use merge::{Clash, MergeError, Merger};
pub use plan::{Plan, PlanError};
pub use report::{Report, write_records_json, write_records_text};
pub use size::{Size, SizeError};
pub use sizing::{Sizing, SizingOption};
pub use symbols::{SymbolError, SymbolFault, Symbols};
pub use timeline::{Timeline, TimelineColumn};

/// For HSC's own crates. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::collector::Collector;
    pub use crate::merge::roll_of;
    pub use crate::report::html::{
        Escaped, ROWS, Scale, grouped, write_finding, write_html_with, write_page,
    };
    pub use crate::report::{
        Cell, Column, Finding, TotalsJson, plural, printable, write_line, write_notes, write_table,
    };
    pub use crate::timeline::TimelineBuilder;
}
