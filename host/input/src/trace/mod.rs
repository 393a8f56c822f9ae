//! Reads trace files as a stream of events.

mod ahead;
mod chunks;
mod context;
mod detect;
mod error;
mod fields;
mod formats;
mod header;
mod last_line;
mod opening;
mod options;
mod outline;
mod parser;
mod reader;
mod template;
mod words;

use std::collections::BTreeSet;
use std::io::Read;

use hsc_host::{Batch, Event, EventSource, SourceFacts};
use hsc_regmap::transaction::{INCOMING, RESPONSE};

use crate::contents::{Contents, contents};
use ahead::ReadAhead;
use chunks::Chunks;
use context::Context;
use error::Placed;
pub use error::{TraceError, TraceFault};
pub use formats::write_csv;
use opening::Opening;
pub use options::{Format, Radix, TraceOptions};
use parser::Parser;
use reader::Reader;

/// A trace being read, plain or compressed. Its memory is the same, however long the trace is.
pub struct Trace<R: Read> {
    name: String,
    ahead: ReadAhead<Contents<R>>,
    receivers: BTreeSet<u16>,
}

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
    let format = detect::format(&opening, &context.options)?;
    let (parser, heading) = (format.row().open)(&opening, context)?;
    Ok((format, parser, heading.saturating_sub(chunks.dropped_lines)))
}
