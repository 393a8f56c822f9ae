//! The loop that takes lines to a parser, and what it makes of a last line that does not end.

use std::io::Read;

use hsc_host::{Batch, text};

use super::chunks::{Chunk, Chunks, LONGEST_LINE, unmarked};
use super::template::Templates;
use super::{Context, Format, LineParser, Parser, Placed, TraceFault};

/// All that turns a trace's chunks into events.
#[derive(Clone)]
pub(super) struct Reader {
    parser: Parser,
    templates: Templates,
    pub context: Context,
    pub format: Format,
    line_end: u8,
    /// The most characters in the last field of the first lines.
    widest_ending: usize,
    heading: u64,
}

impl Reader {
    /// Skips the first `heading` lines.
    pub fn new(
        chunks: &mut Chunks<impl Read>,
        parser: Parser,
        mut context: Context,
        format: Format,
        heading: u64,
    ) -> Self {
        let rows = chunks.preview().skip(heading as usize).filter(|line| !line.starts_with(b"#"));
        let widest_ending = rows.map(ending_width).max().unwrap_or(0);
        chunks.skip_lines(heading as usize);
        context.line = heading;
        let (line_end, templates) = (chunks.line_end, Templates::new(chunks.line_end));
        Self { parser, templates, context, format, line_end, widest_ending, heading }
    }

    /// A number that grows whenever a line leaves a mark, on later lines or on the report.
    pub fn knowledge(&self) -> usize {
        let Context { facts, has_accesses, .. } = &self.context;
        facts.threads.len() + facts.notes.len() + usize::from(*has_accesses)
    }

    pub fn read(&mut self, chunk: &mut Chunk, batch: &mut Batch) -> Result<(), Placed> {
        if self.templates.is_full() {
            self.templates.clear();
        }
        let mut unread = chunk.text();
        loop {
            unread = self.templates.read(unread, &mut self.context, batch);
            if unread.is_empty() {
                break;
            }
            self.context.line += 1;
            unread =
                self.read_line(unread, batch).map_err(|fault| (Some(self.context.line), fault))?;
        }
        match (chunk.ending.take(), self.context.line) {
            (None, _) => Ok(()),
            (Some(Ok(())), _) => self.parser.finish(&self.context).map_err(|fault| (None, fault)),
            (Some(Err(cause)), 0) => Err((None, cause.into())),
            (Some(Err(cause)), last_good_line) => {
                Err((None, TraceFault::Broken { last_good_line, cause }))
            }
        }
    }

    /// Gives the first line of `text` to the parser, and returns what follows it.
    fn read_line<'a>(&mut self, text: &'a [u8], batch: &mut Batch) -> Result<&'a [u8], TraceFault> {
        let end = memchr::memchr(self.line_end, text);
        // A CR before its LF stays, as white space.
        let (whole, rest) = end.map_or((text, &[][..]), |end| (&text[..end], &text[end + 1..]));
        if whole.len() > LONGEST_LINE {
            return Err(TraceFault::LongLine);
        }
        let line = unmarked(whole);
        if line.trim_ascii().is_empty() || self.parser.is_comment(line.trim_ascii()) {
            return Ok(rest);
        }
        if end.is_none() && !matches!(whole, [.., b'\r' | b'\n']) {
            let is_narrow = ending_width(line) < self.widest_ending;
            let is_alone = self.context.line == self.heading + 1;
            let last = LastLine { line, format: self.format, is_narrow, is_alone };
            return last.read(&*self.parser, &mut self.context, batch).map(|()| rest);
        }
        let knowledge = self.knowledge();
        self.parser.parse(line, &mut self.context, batch)?;
        if self.knowledge() != knowledge {
            self.templates.clear();
        }
        self.templates
            .learn(text, text.len() - rest.len(), || self.parser.outline(line, &self.context));
        Ok(rest)
    }
}

/// A line without a line end: someone typed it so, or the file is cut off.
struct LastLine<'a> {
    line: &'a [u8],
    format: Format,
    /// Its last field is shorter than that of an earlier line.
    is_narrow: bool,
    is_alone: bool,
}

impl LastLine<'_> {
    #[cold]
    fn read(
        self,
        parser: &dyn LineParser,
        context: &mut Context,
        batch: &mut Batch,
    ) -> Result<(), TraceFault> {
        let shown = text::excerpt(self.line.trim_ascii());
        let number = context.line;
        let is_table = self.format.is_table();
        let is_open = parser.ends_in_address(self.line) && !self.is_alone;
        let is_suspect =
            is_open && (self.is_narrow || matches!(self.format, Format::Pin | Format::PerfScript));
        let may_lack_end = is_table || self.format == Format::Dinero;
        if !is_suspect || may_lack_end {
            match parser.parse(self.line, context, batch) {
                Ok(()) if is_suspect => {
                    context.facts.notes.push(format!(
                        "Line {number}, `{shown}`, has no line end and a short address; it was counted, but check that the file is not cut off."
                    ));
                    return Ok(());
                }
                Ok(()) => return Ok(()),
                Err(
                    fault @ (TraceFault::TooManyThreads { .. }
                    | TraceFault::WideSource(_)
                    | TraceFault::Radix(_)
                    | TraceFault::Rounded(_)),
                ) => return Err(fault),
                Err(fault) if self.is_alone => return Err(fault),
                // In a table that someone typed, it is as likely a slip, which must not be dropped.
                Err(fault) if is_table => return Err(TraceFault::Unended(Box::new(fault))),
                Err(_) => {}
            }
        }
        context.facts.cut_short = true;
        context
            .facts
            .notes
            .push(format!("The trace is cut off in line {number}, `{shown}`, which was left out."));
        Ok(())
    }
}

fn ending_width(line: &[u8]) -> usize {
    line.trim_ascii_end().iter().rev().take_while(|byte| byte.is_ascii_alphanumeric()).count()
}
