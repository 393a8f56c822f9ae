//! Reports and diffs, for people and for programs.

mod axis;
mod bulk;
mod changes;
mod changes_json;
mod coarse;
mod csv;
mod findings;
pub(crate) mod html;
mod insights_json;
mod json;
mod json_rows;
mod json_timeline;
mod metrics;
mod misses;
mod named;
mod notes;
mod perfetto;
mod records;
mod sharing;
mod sources;
mod table;
mod taps;
mod terminal;

pub use findings::{Cell, Finding};
pub use json::{InOrder, TotalsJson, WatchJson, write_line};
pub use metrics::{MetricsJson, percent_resolved};
pub use notes::write_notes;
pub use records::{Records, write_records_json, write_records_text};
pub use table::{Column, plural, write_table};
