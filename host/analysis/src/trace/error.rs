//! What can be wrong with a trace.

use std::{fmt, io};

use hsc_host::TypeError;

use super::lines::LONGEST_LINE;

/// A trace cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub struct TraceError {
    /// The trace's name.
    pub trace: String,
    /// The line at fault, counted from 1, unless it is the whole file.
    pub line: Option<u64>,
    /// What is wrong.
    pub fault: TraceFault,
}

impl fmt::Display for TraceError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(formatter, "{}: line {line}: {}", self.trace, self.fault),
            None => write!(formatter, "{}: {}", self.trace, self.fault),
        }
    }
}

/// What is wrong with a trace. Each text is an excerpt that is safe to print.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TraceFault {
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// There is nothing in it.
    #[error("the trace is empty: check the command that made it")]
    Empty,
    /// It is compressed, or in an encoding other than UTF-8.
    #[error(
        "this is {what}, not a plain trace: pipe it through `{filter}`, and give `-` as the trace"
    )]
    Encoded {
        /// What it is.
        what: &'static str,
        /// The command that makes it plain.
        filter: &'static str,
    },
    /// It is in no known format.
    #[error(
        "`{0}` starts neither lackey's output nor CSV with a header such as `src,dst,address,type`"
    )]
    UnknownFormat(String),
    /// A line does not end.
    #[error("the line is longer than {LONGEST_LINE} bytes: is this a text trace?")]
    LongLine,
    /// A line is not lackey's.
    #[error(
        "`{0}` is not a lackey access such as ` L 0400a000,8`: is the trace cut off, or mixed with \
         the program's output? valgrind's --log-file keeps them apart"
    )]
    NotLackey(String),
    /// Lackey ran without tracing.
    #[error("there are no accesses: run valgrind with --tool=lackey --trace-mem=yes")]
    NoAccesses,
    /// The header lacks a column.
    #[error("the header `{header}` has no `{column}` column: a full one is `src,dst,address,type`")]
    MissingColumn {
        /// The header.
        header: String,
        /// The column's name.
        column: &'static str,
    },
    /// The header names a column twice.
    #[error("the header has two `{0}` columns: rename or remove one")]
    RepeatedColumn(&'static str),
    /// A row does not match the header.
    #[error(
        "`{row}` has {found} fields and the header {expected}: is the row cut off, or a separator astray?"
    )]
    FieldCount {
        /// The row.
        row: String,
        /// Its fields.
        found: usize,
        /// The header's fields.
        expected: usize,
    },
    /// A quoted field does not end well.
    #[error("the quotes in `{0}` do not enclose a field: close them on the same line")]
    Quote(String),
    /// An address is no number.
    #[error("`{0}` is not an address: use decimal digits, or 0x and hex digits, within 64 bits")]
    Address(String),
    /// An id is no number, or a huge one.
    #[error("{column} `{value}` is not an id: number the nodes from 0")]
    Id {
        /// The column's name.
        column: &'static str,
        /// What stands there.
        value: String,
    },
    /// A source id is beyond every profile.
    #[error("source {0} does not fit any profile: number the sources from 0, or merge them")]
    WideSource(u64),
    /// A type is wrong.
    #[error(transparent)]
    Type(#[from] TypeError),
    /// A global event does not exist.
    #[error("there is no global event {0}: use 0 to {last}", last = hsc_regmap::reg::STAT_ENTRIES - 1)]
    Global(u64),
}
