//! Reads trace files as a stream of events.

mod ahead;
mod chunks;
mod context;
mod csv;
mod detect;
mod dinero;
mod dramsys;
mod error;
mod fields;
mod format;
mod header;
mod lackey;
mod last_line;
mod perf;
mod perf_mem;
mod pin;
mod reader;
mod simulators;
mod template;
mod words;

use std::collections::BTreeSet;
use std::io::Read;
use std::sync::Arc;

use hsc_host::{Batch, Event, EventSource, SourceFacts, TimeUnit, text};
use hsc_regmap::transaction::{INCOMING, RESPONSE};

use crate::contents::{Contents, contents};
use ahead::ReadAhead;
use chunks::Chunks;
use context::Context;
use csv::Csv;
pub use csv::write_csv;
use detect::Opening;
use dinero::Dinero;
use dramsys::Dramsys;
pub use error::{TraceError, TraceFault};
pub use format::{Format, Radix, TraceOptions};
use lackey::Lackey;
use perf::PerfScript;
use perf_mem::PerfMem;
use pin::Pin;
use reader::Reader;
use simulators::{Dramsim3, Ramulator, RamulatorCpu};
use template::Outline;

const NANOSECONDS: TimeUnit = TimeUnit::Femtoseconds(1_000_000);

/// A trace being read, plain or compressed. Its memory is the same, however long the trace is.
pub struct Trace<R: Read> {
    name: String,
    ahead: ReadAhead<Contents<R>>,
    receivers: BTreeSet<u16>,
}

type Parser = Arc<dyn LineParser + Send + Sync>;

/// One format's reading of lines. What it keeps of a line is in the [`Context`], where
/// [`Reader::knowledge`] must count it.
trait LineParser {
    /// Adds a line's events, if it has any. The line is neither blank nor a comment.
    fn parse(
        &self,
        line: &[u8],
        context: &mut Context,
        batch: &mut Batch,
    ) -> Result<(), TraceFault>;

    /// The parts of a line that [`parse`](Self::parse) has just taken, if others like it can go by
    /// a template.
    fn outline<'a>(&self, _line: &'a [u8], _: &Context) -> Option<Outline<'a>> {
        None
    }

    fn is_comment(&self, line: &[u8]) -> bool {
        line.starts_with(b"#")
    }

    /// Whether nothing follows the line's address to show that it is whole.
    fn ends_in_address(&self, _line: &[u8]) -> bool {
        false
    }

    /// Judges the trace as a whole, at its end.
    fn finish(&self, _last_line: &[u8], _: &mut Context) -> Result<(), TraceFault> {
        Ok(())
    }
}

/// A fault and its line.
type Placed = (Option<u64>, TraceFault);

impl<R: Read> Trace<R> {
    /// Reads the start of a trace and settles its format. Messages call it `name`.
    pub fn open(name: &str, input: R, options: &TraceOptions) -> Result<Self, TraceError> {
        let named = |(line, fault)| TraceError { trace: name.to_owned(), line, fault };
        let input = contents(input).map_err(|error| named((None, error.into())))?;
        let mut chunks = Chunks::new(input);
        let mut context = Context::new(options);
        match choose_parser(&chunks, &mut context) {
            Ok((format, parser, heading)) => {
                let reader = Reader::new(&mut chunks, parser, context, format, heading);
                Ok(Self {
                    name: name.to_owned(),
                    ahead: ReadAhead::new(chunks, reader),
                    receivers: BTreeSet::new(),
                })
            }
            // What little came out of a broken archive is not to blame.
            Err(fault) => {
                Err(named(chunks.into_failure().map_or(fault, |error| (None, error.into()))))
            }
        }
    }

    /// The format that it is read in.
    pub fn format(&self) -> Format {
        self.ahead.reader.format
    }
}

impl<R: Read + Send + 'static> Trace<R> {
    /// Starts `count` threads that read and parse ahead. Events, notes and errors stay the same.
    ///
    /// The threads end with the input, or after the trace is dropped.
    #[must_use]
    pub fn with_helpers(self, count: usize) -> Self {
        self.ahead.add_helpers(count);
        self
    }
}

impl<R: Read> EventSource for Trace<R> {
    type Error = TraceError;

    fn name(&self) -> &str {
        &self.name
    }

    fn fill(&mut self, batch: &mut Batch) -> Result<(), TraceError> {
        let filled = self.ahead.fill(batch);
        // No other format gives a direction.
        if self.format().is_table() {
            let arrives =
                |event: &&Event| event.transaction.bits() & (INCOMING | RESPONSE) == INCOMING;
            self.receivers.extend(batch.events().iter().filter(arrives).map(|event| event.dst));
        }
        filled.map_err(|(line, fault)| TraceError { trace: self.name.clone(), line, fault })
    }

    fn facts(&self) -> SourceFacts {
        let context = &self.ahead.reader.context;
        let mut facts = context.facts.clone();
        facts.tells_sources_apart = Some(context.tells_sources_apart());
        facts.receivers.extend(&self.receivers);
        facts
    }
}

/// The format, its parser, and the lines of the preview that its title and header take.
fn choose_parser(
    chunks: &Chunks<impl Read>,
    context: &mut Context,
) -> Result<(Format, Parser, u64), Placed> {
    detect::refuse_foreign(chunks.start()).map_err(|fault| (None, fault))?;
    let first_line = chunks.dropped_lines + 1;
    let opening =
        Opening(chunks.preview().zip(first_line..).filter(|(line, _)| !line.is_empty()).collect());
    if opening.0.is_empty() && !chunks.is_short() && chunks.preview().next().is_none() {
        return Err((Some(first_line), TraceFault::LongLine));
    }
    let format = opening.format(&context.options)?;
    let mut heading = 0;
    let parser: Parser = match format {
        Format::Lackey => Arc::new(Lackey),
        Format::Csv | Format::Tsv => {
            let position = opening.header().unwrap_or(0);
            let (header, number) = opening.0[position];
            heading = number;
            let csv = Csv::new(header, opening.lines().skip(position + 1), context);
            let csv = csv.map_err(|fault| (Some(number), fault))?;
            if let Some(&(row, line)) = opening.0[..position].iter().find(|(it, _)| csv.is_row(it))
            {
                let fault = TraceFault::AboveHeader { row: text::excerpt(row), header: number };
                return Err((Some(line), fault));
            }
            Arc::new(csv)
        }
        Format::Dramsim3 => {
            context.facts.time_unit = Some(TimeUnit::Ticks);
            Arc::new(Dramsim3)
        }
        Format::Ramulator => Arc::new(Ramulator),
        Format::RamulatorCpu => Arc::new(RamulatorCpu),
        Format::Dinero => Arc::new(Dinero),
        Format::Dramsys => {
            let has_times =
                opening.lines().filter_map(Dramsys::read).is_sorted_by_key(|row| row.cycle);
            context.facts.time_unit = has_times.then_some(TimeUnit::Ticks);
            Arc::new(Dramsys { has_times })
        }
        Format::Pin => Arc::new(Pin),
        Format::PerfScript => {
            let mut samples = opening.lines().filter_map(PerfScript::read);
            let has_times = samples.any(|(heading, _)| heading.nanoseconds.is_some());
            context.facts.time_unit = has_times.then_some(NANOSECONDS);
            let chosen = context.options.format.is_some();
            if !chosen {
                PerfScript::refuse_weights(&opening.0)?;
            }
            Arc::new(PerfScript { chosen })
        }
        Format::PerfMem => {
            let parser = PerfMem::new(opening.lines());
            let mut titles = opening.0.iter().take_while(|(line, _)| parser.read(line).is_none());
            heading =
                titles.find(|(line, _)| PerfMem::is_header(line)).map_or(0, |&(_, number)| number);
            Arc::new(parser)
        }
    };
    Ok((format, parser, heading.saturating_sub(chunks.dropped_lines)))
}
