//! From the records of an HSC monitor to a report: histograms, sums, diffs, names and writers.

mod collector;
mod config;
mod diff;
mod document;
mod dump;
mod grouped;
mod histogram;
mod insights;
mod merge;
mod misses;
mod names;
mod order;
mod plan;
mod printout;
mod regions;
mod report;
mod size;
mod sizing;
mod spans;
mod symbols;
mod taps;
mod timeline;
mod usage;
mod watched;
#[expect(missing_docs, reason = "most of what is `pub` there is for `internal`")]
mod write;
mod zoom;

pub use config::{NamedCounter, StaticConfig};
pub use diff::{Change, Diff, Growth, RangeChange};
pub use document::error::{ConfigError, ConfigFault};
pub use dump::{write_dump_capture, write_map_dump_capture};
pub use histogram::{Coarse, Histogram, Range, Source, TooManyRanges};
pub use merge::{Clash, MergeError, Merger};
pub use order::Order;
pub use plan::{Plan, PlanError};
pub use printout::{Printout, PrintoutError};
pub use regions::MemoryMap;
pub use report::Report;
pub use size::{Size, SizeError};
pub use sizing::{LinkOption, LinkSizing, Sizing, SizingOption};
pub use spans::Region;
pub use symbols::{SymbolError, SymbolFault, Symbols};
pub use taps::TapTotals;
pub use timeline::{Timeline, TimelineColumn};
pub use usage::Usage;
pub use write::{write_records_json, write_records_text};

/// For HSC's own crates. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::collector::Collector;
    pub use crate::insights::{LONGEST_LINE, contention};
    pub use crate::merge::roll_of;
    pub use crate::names::label as source_label;
    pub use crate::timeline::TimelineBuilder;
    pub use crate::watched::{scope_of, words as watched_words};
    pub use crate::write::html::{ROWS, Scale, grouped, write_page, write_report_page};
    pub use crate::write::{
        Cell, Column, Finding, MetricsJson, Records, TotalsJson, WatchJson, percent_resolved,
        plural, write_line, write_notes, write_table,
    };
    pub use hsc_host::text::printable;
}
