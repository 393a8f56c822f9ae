//! Reports and diffs, for people and for programs.

mod changes;
mod csv;
mod findings;
pub(crate) mod html;
mod json;
mod table;
mod terminal;

pub use findings::{Cell, Finding};
pub use json::{InOrder, TotalsJson, write_line, write_records_json};
pub use table::{Column, write_table};
pub use terminal::{plural, write_notes, write_records_text};
