//! Readers of users' files. All take what [`contents`](hsc_input::internal::contents) unpacks and decodes.

mod columns;
mod error;
mod hosts;
mod json;
mod matrix;
mod monitoring;
mod nodes;
mod rows;
mod source;
mod table;
mod traffic;

use std::str::FromStr;

pub use error::{ReadError, ReadFault};
pub use traffic::TrafficReader;

use super::value::ValueError;
use super::{Rank, traffic::rank};

/// The rest of a line is one field, so that a long line of separators cannot fill memory.
const MOST_FIELDS: usize = 4096;

fn parse<T: FromStr>(text: &str, wanted: &str) -> Result<T, ValueError> {
    text.trim().parse().map_err(|_| ValueError::new(text, wanted))
}

fn parse_rank(text: &str) -> Result<Rank, ReadFault> {
    Ok(rank(parse(text, "a rank")?)?)
}

/// The part of a line before any comment. A spreadsheet's error is none, or its row would vanish.
fn uncommented(line: &str) -> &str {
    const ERRORS: [&str; 7] = ["REF!", "N/A", "VALUE!", "DIV/0!", "NAME?", "NUM!", "NULL!"];
    let is_error = |rest: &str| ERRORS.iter().any(|error| rest.starts_with(error));
    line.split_once('#').filter(|(_, rest)| !is_error(rest)).map_or(line, |(before, _)| before)
}
