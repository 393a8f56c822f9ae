//! What can be wrong with a trace.

use std::io;

use hsc_host::{TypeError, text};

use super::chunks::LONGEST_LINE;
use super::options::Format;

/// A fault and its line.
pub(super) type Placed = (Option<u64>, TraceFault);

/// A trace cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("{trace}: {}{fault}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
#[non_exhaustive]
pub struct TraceError {
    /// The trace's name.
    pub trace: String,
    /// The line at fault, counted from 1, unless it is the whole file.
    pub line: Option<u64>,
    /// What is wrong.
    pub fault: TraceFault,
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
    /// It is compressed in a way that is not read here.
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
        "`{0}` starts no known trace format: CSV needs a header such as `src,dst,address,type`, and --format says what another kind of line should be"
    )]
    UnknownFormat(String),
    /// Reading failed part of the way through, as in an archive that is cut off.
    #[error("after line {last_good_line}, the last good one: {cause}")]
    Broken {
        /// The last line that was read whole.
        last_good_line: u64,
        /// What went wrong.
        cause: io::Error,
    },
    /// It is a file of another kind.
    #[error("this is {what}, not a trace: {advice}")]
    Foreign {
        /// What it is.
        what: &'static str,
        /// What to do with it.
        advice: &'static str,
    },
    /// Two formats fit, and read it differently.
    #[error("`{line}` and the lines after it fit both {one} and {other}: choose with --format {one} or --format {other}", one = formats[0], other = formats[1])]
    Ambiguous {
        /// The first line.
        line: String,
        /// The formats.
        formats: [Format; 2],
    },
    /// It is not in the format that was given.
    #[error("`{line}` is not {given}, and the trace looks like {found}: use --format {found}")]
    WrongFormat {
        /// The first line that does not fit.
        line: String,
        /// The format that was given.
        given: Format,
        /// The format that fits.
        found: Format,
    },
    /// A line is not of the trace's format.
    #[error("`{line}` is not a {format} line such as `{}`: remove it, or give the right --format", format.row().example)]
    Line {
        /// The line.
        line: String,
        /// The trace's format.
        format: Format,
    },
    /// The last line is wrong, and has no line end.
    #[error("{0} (the file ends in this line, so it may be cut off)")]
    Unended(Box<TraceFault>),
    /// Digits could be hex or decimal.
    #[error(
        "`{0}` has no 0x, yet looks like hex: say how to read the addresses with --radix hex or --radix decimal"
    )]
    Radix(String),
    /// An address is in scientific notation.
    #[error(
        "`{0}` is an address that a spreadsheet rounded, and its low digits are gone: export the original again with the column as text, or in 0x hex"
    )]
    Rounded(String),
    /// A Ramulator line gives a place in the DRAM.
    #[error(
        "`{0}` gives a channel, bank, row and column, not an address: use Ramulator's trace of `LD ADDRESS` and `ST ADDRESS`"
    )]
    Coordinates(String),
    /// `perf script` printed no data address.
    #[error(
        "the sample holds no data address, at most the instruction pointer: record with `perf record -d`, and add `addr`, as in `perf script -F tid,time,event,addr,ip`"
    )]
    NoDataAddress,
    /// `perf script` printed one of `addr` and `ip`.
    #[error(
        "`{0:x}` could be the data address or the instruction pointer: print both with `perf script -F tid,time,event,addr,ip`, or if it is `addr`, say so with --format perf-script"
    )]
    LoneNumber(u64),
    /// `perf script` printed small decimal numbers where the address would be.
    #[error(
        "`{0}` and the numbers below it look like weights, not data addresses: add `addr`, as in `perf script -F tid,time,event,addr,ip`, or if it is `addr`, say so with --format perf-script"
    )]
    Weight(String),
    /// There are more threads than source ids.
    #[error(
        "thread {thread} is one more than the {limit} sources that the profile holds: count all threads as one with --merge-sources"
    )]
    TooManyThreads {
        /// The first thread that got no id.
        thread: u64,
        /// The number of ids.
        limit: usize,
    },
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
    /// What stands above the header is no title.
    #[error(
        "`{row}` is a row of data, but the header is on line {header}: was the file sorted? Move the header to the top"
    )]
    AboveHeader {
        /// The row.
        row: String,
        /// The header's line.
        header: u64,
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

impl TraceFault {
    #[cold]
    pub(super) fn line(format: Format, line: &[u8]) -> Self {
        Self::Line { line: text::excerpt(line.trim_ascii()), format }
    }
}
