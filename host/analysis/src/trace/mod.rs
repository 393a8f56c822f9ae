//! Reads trace files as a stream of events.

mod csv;
mod error;
mod fields;
mod lackey;
mod lines;

use std::io::Read;

use hsc_host::{Batch, EventSource, text};

use csv::Csv;
pub use csv::write_csv;
pub use error::{TraceError, TraceFault};
use lackey::Lackey;
use lines::Lines;

/// The lines in which a trace must show what it is.
const OPENING_LINES: usize = 50;

/// What some files start with, what that makes them, and the command that makes them plain.
const ENCODINGS: [(&[u8], &str, &str); 6] = [
    (b"\x1f\x8b", "a gzip archive", "gzip -dc"),
    (b"\xfd7zXZ", "an xz archive", "xz -dc"),
    (b"\x28\xb5\x2f\xfd", "a zstd archive", "zstd -dc"),
    (b"BZh9", "a bzip2 archive", "bzip2 -dc"),
    (b"\xff\xfe", "UTF-16", "iconv -f UTF-16 -t UTF-8"),
    (b"\xfe\xff", "UTF-16", "iconv -f UTF-16 -t UTF-8"),
];

/// A kind of trace file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// The output of `valgrind --tool=lackey --trace-mem=yes`.
    Lackey,
    /// Columns `src`, `dst`, `address` and `type` under a header, in any order.
    Csv,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Lackey, Self::Csv];

    /// The name on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Lackey => "lackey",
            Self::Csv => "csv",
        }
    }
}

/// How to read a trace.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TraceOptions {
    /// The format. With `None` it is told from the content.
    pub format: Option<Format>,
    /// Whether a CPU trace's instruction fetches are events.
    pub instructions: bool,
    /// Whether every source becomes source 0.
    pub merge_sources: bool,
}

/// A trace being read. It holds one buffer, however long the trace is.
pub struct Trace<R> {
    name: String,
    lines: Lines<R>,
    parser: Parser,
}

/// An enum, so that each format gets a loop of its own with its parser inlined.
enum Parser {
    Lackey(Lackey),
    Csv(Csv),
}

/// One format's reading of lines.
trait LineParser {
    /// Adds a line's events, if it has any.
    fn parse(&mut self, line: &[u8], number: u64, batch: &mut Batch) -> Result<(), TraceFault>;

    /// Judges the trace as a whole, at its end.
    fn finish(&self) -> Result<(), TraceFault> {
        Ok(())
    }
}

/// A fault and its line.
type Placed = (Option<u64>, TraceFault);

impl<R: Read> Trace<R> {
    /// Reads the start of a trace and settles its format. Messages call it `name`.
    pub fn open(name: &str, input: R, options: &TraceOptions) -> Result<Self, TraceError> {
        let named = |(line, fault)| TraceError { trace: name.to_owned(), line, fault };
        let lines = Lines::new(input).map_err(|error| named((None, error.into())))?;
        let parser = choose_parser(&lines, options).map_err(named)?;
        Ok(Self { name: name.to_owned(), lines, parser })
    }
}

impl<R: Read> EventSource for Trace<R> {
    type Error = TraceError;

    fn name(&self) -> &str {
        &self.name
    }

    fn fill(&mut self, batch: &mut Batch) -> Result<(), TraceError> {
        let filled = match &mut self.parser {
            Parser::Lackey(parser) => fill(&mut self.lines, parser, batch),
            Parser::Csv(parser) => fill(&mut self.lines, parser, batch),
        };
        filled.map_err(|(line, fault)| TraceError { trace: self.name.clone(), line, fault })
    }
}

fn fill(
    lines: &mut Lines<impl Read>,
    parser: &mut impl LineParser,
    batch: &mut Batch,
) -> Result<(), Placed> {
    while !batch.is_full() {
        let parsed = match lines.next() {
            Ok(Some((line, number))) => parser.parse(line, number, batch),
            Ok(None) => return parser.finish().map_err(|fault| (None, fault)),
            Err(fault) => Err(fault),
        };
        parsed.map_err(|fault| (Some(lines.number()), fault))?;
    }
    Ok(())
}

fn choose_parser(lines: &Lines<impl Read>, options: &TraceOptions) -> Result<Parser, Placed> {
    let encoding = ENCODINGS.iter().find(|(magic, ..)| lines.unread().starts_with(magic));
    if let Some(&(_, what, filter)) = encoding {
        return Err((None, TraceFault::Encoded { what, filter }));
    }
    let opening: Vec<(&[u8], u64)> =
        lines.preview().zip(1..).filter(|(line, _)| !line.is_empty()).take(OPENING_LINES).collect();
    let &(first, first_number) = opening.first().ok_or((None, TraceFault::Empty))?;

    // A title may stand above the header. One name counts only on the first line: further down it
    // may belong to anything, and the rows above it would be skipped unread.
    let header = opening.iter().find(|(line, _)| Csv::known_columns(line) > 1);
    let header = header.or(opening.first().filter(|(line, _)| Csv::known_columns(line) > 0));
    let has_lackey = opening.iter().any(|(line, _)| Lackey::recognises(line));
    let format = match options.format {
        Some(format) => format,
        None if Lackey::recognises(first) => Format::Lackey,
        None if header.is_some() => Format::Csv,
        None if has_lackey => Format::Lackey,
        None => return Err((Some(first_number), TraceFault::UnknownFormat(text::excerpt(first)))),
    };
    Ok(match format {
        Format::Lackey => Parser::Lackey(Lackey::new(options)),
        Format::Csv => {
            Parser::Csv(Csv::new(header.map_or(first_number, |&(_, number)| number), options))
        }
    })
}
