//! Reads trace files as a stream of events.

mod context;
mod csv;
mod detect;
mod error;
mod fields;
mod format;
mod header;
mod lackey;
mod lines;
mod perf;
mod pin;
mod reader;
mod simulators;
mod words;

use std::io::Read;

use hsc_host::{Batch, EventSource, SourceFacts, TimeUnit};

use crate::input::Input;
use context::Context;
use csv::Csv;
pub use csv::write_csv;
use detect::Opening;
pub use error::{TraceError, TraceFault};
pub use format::{Format, Radix, TraceOptions};
use lackey::Lackey;
use lines::Lines;
use perf::{PerfMem, PerfScript};
use pin::Pin;
use reader::Reader;
use simulators::{Dinero, Dramsim3, Ramulator, RamulatorCpu};

const NANOSECONDS: TimeUnit = TimeUnit::Femtoseconds(1_000_000);

/// A trace being read, plain or compressed. It holds one buffer, however long the trace is.
pub struct Trace<R: Read> {
    name: String,
    reader: Reader<Input<R>>,
    parser: Parser,
}

/// An enum, so that each format gets a loop of its own with its parser inlined.
enum Parser {
    Lackey(Lackey),
    Csv(Csv),
    Dramsim3,
    Ramulator,
    RamulatorCpu,
    Dinero,
    Pin,
    PerfScript(PerfScript),
    PerfMem(PerfMem),
}

/// One format's reading of lines.
trait LineParser {
    /// Reads the first line of `unread` if it is as programs write it, and gives its length with
    /// its line end. Otherwise it adds nothing, and the line goes to [`parse`](Self::parse).
    #[inline]
    fn parse_clean(&mut self, _unread: &[u8], _: &Context, _: &mut Batch) -> Option<usize> {
        None
    }

    /// Adds a line's events, if it has any. The line is neither blank nor a comment.
    fn parse(
        &mut self,
        line: &[u8],
        context: &mut Context,
        batch: &mut Batch,
    ) -> Result<(), TraceFault>;

    fn is_comment(&self, line: &[u8]) -> bool {
        line.starts_with(b"#")
    }

    /// Whether nothing follows the line's address to show that it is whole.
    fn ends_in_address(&self, _line: &[u8]) -> bool {
        false
    }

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
        let mut lines = Lines::new(Input::new(input).map_err(|error| named((None, error.into())))?);
        let mut context = Context::new(options);
        let chosen = choose_parser(&lines, &mut context);
        // What little came out of a broken archive is not to blame.
        let (format, parser, heading) = chosen.map_err(|fault| {
            named(lines.take_failure().map_or(fault, |error| (None, error.into())))
        })?;
        let reader = Reader::new(lines, context, format, heading).map_err(named)?;
        Ok(Self { name: name.to_owned(), reader, parser })
    }

    /// The format that it is read in.
    pub fn format(&self) -> Format {
        self.reader.format
    }
}

impl<R: Read> EventSource for Trace<R> {
    type Error = TraceError;

    fn name(&self) -> &str {
        &self.name
    }

    fn fill(&mut self, batch: &mut Batch) -> Result<(), TraceError> {
        let reader = &mut self.reader;
        let filled = match &mut self.parser {
            Parser::Lackey(parser) => reader.fill(parser, batch),
            Parser::Csv(parser) => reader.fill(parser, batch),
            Parser::Dramsim3 => reader.fill(&mut Dramsim3, batch),
            Parser::Ramulator => reader.fill(&mut Ramulator, batch),
            Parser::RamulatorCpu => reader.fill(&mut RamulatorCpu, batch),
            Parser::Dinero => reader.fill(&mut Dinero, batch),
            Parser::Pin => reader.fill(&mut Pin, batch),
            Parser::PerfScript(parser) => reader.fill(parser, batch),
            Parser::PerfMem(parser) => reader.fill(parser, batch),
        };
        filled.map_err(|(line, fault)| TraceError { trace: self.name.clone(), line, fault })
    }

    fn facts(&self) -> SourceFacts {
        self.reader.context.facts.clone()
    }
}

/// The format, its parser, and the number of lines that its title and header take.
fn choose_parser(
    lines: &Lines<impl Read>,
    context: &mut Context,
) -> Result<(Format, Parser, u64), Placed> {
    detect::refuse_foreign(lines.unread()).map_err(|fault| (None, fault))?;
    let opening = Opening(lines.preview().zip(1..).filter(|(line, _)| !line.is_empty()).collect());
    if opening.0.is_empty() && !lines.is_exhausted() && lines.preview().next().is_none() {
        return Err((Some(1), TraceFault::LongLine));
    }
    let format = opening.format(&context.options)?;
    let mut heading = 0;
    let parser = match format {
        Format::Lackey => Parser::Lackey(Lackey::default()),
        Format::Csv | Format::Tsv => {
            let position = opening.header().unwrap_or(0);
            let (header, number) = opening.0[position];
            heading = number;
            let csv = Csv::new(header, opening.lines().skip(position + 1), context);
            Parser::Csv(csv.map_err(|fault| (Some(number), fault))?)
        }
        Format::Dramsim3 => {
            context.facts.time_unit = Some(TimeUnit::Ticks);
            Parser::Dramsim3
        }
        Format::Ramulator => Parser::Ramulator,
        Format::RamulatorCpu => Parser::RamulatorCpu,
        Format::Dinero => Parser::Dinero,
        Format::Pin => Parser::Pin,
        Format::PerfScript => {
            let mut samples = opening.lines().filter_map(PerfScript::read);
            let has_times = samples.any(|(heading, _)| heading.nanoseconds.is_some());
            context.facts.time_unit = has_times.then_some(NANOSECONDS);
            Parser::PerfScript(PerfScript { chosen: context.options.format.is_some() })
        }
        Format::PerfMem => {
            let parser = PerfMem::new(opening.lines());
            let mut titles = opening.0.iter().take_while(|(line, _)| parser.read(line).is_none());
            heading =
                titles.find(|(line, _)| PerfMem::is_header(line)).map_or(0, |&(_, number)| number);
            Parser::PerfMem(parser)
        }
    };
    Ok((format, parser, heading))
}
