//! The loop that takes lines to a parser.

use std::io::Read;

use hsc_host::Batch;

use super::chunks::{Chunk, Chunks, LONGEST_LINE, TAIL, unmarked};
use super::context::Context;
use super::error::{Placed, TraceFault};
use super::last_line::{LastLine, ending_width};
use super::options::Format;
use super::parser::Parser;
use super::template::Templates;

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
    /// Skips the first `heading` lines of the preview.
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
        let heading = chunks.dropped_lines + heading;
        context.line = heading;
        let (line_end, templates) = (chunks.line_end, Templates::new(chunks.line_end));
        Self { parser, templates, context, format, line_end, widest_ending, heading }
    }

    /// A number that grows whenever a line leaves a mark, on later lines or on the report.
    pub fn knowledge(&self) -> usize {
        self.lessons() + self.context.turns
    }

    /// The part of it that outdates templates.
    fn lessons(&self) -> usize {
        self.context.facts.threads.len() + self.context.facts.notes.len()
    }

    /// The whole lines at the end of the last chunk, the latest first.
    fn tail<'a>(&self, text: &'a [u8]) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let (line_end, mut bytes) = (self.line_end, 0);
        text.rsplit(move |&byte| byte == line_end).take_while(move |line| {
            let is_near = bytes < TAIL;
            bytes += line.len() + 1;
            is_near
        })
    }

    pub fn read(&mut self, chunk: &mut Chunk, batch: &mut Batch) -> Result<(), Placed> {
        self.templates.start_chunk();
        let mut unread = chunk.text();
        loop {
            unread = self.templates.read(unread, &mut self.context, batch);
            if unread.is_empty() {
                break;
            }
            self.context.line += 1;
            unread = (self.read_line(unread, chunk, batch))
                .map_err(|fault| (Some(self.context.line), fault))?;
        }
        match (chunk.ending.take(), self.context.line) {
            (None, _) => Ok(()),
            (Some(Ok(())), _) => {
                let mut lines = self.tail(chunk.text()).map(|line| unmarked(line).trim_ascii());
                let last_line = lines.find(|line| !line.is_empty()).unwrap_or_default();
                self.parser.finish(last_line, &mut self.context).map_err(|fault| (None, fault))
            }
            (Some(Err(cause)), 0) => Err((None, cause.into())),
            (Some(Err(cause)), last_good_line) => {
                Err((None, TraceFault::Broken { last_good_line, cause }))
            }
        }
    }

    /// Gives the first line of `text` to the parser, and returns what follows it.
    fn read_line<'a>(
        &mut self,
        text: &'a [u8],
        chunk: &Chunk,
        batch: &mut Batch,
    ) -> Result<&'a [u8], TraceFault> {
        let end = memchr::memchr(self.line_end, text);
        // A CR before its LF stays, as white space.
        let (whole, rest) = end.map_or((text, &[][..]), |end| (&text[..end], &text[end + 1..]));
        if whole.len() > LONGEST_LINE {
            return Err(TraceFault::LongLine);
        }
        let line = unmarked(whole);
        let is_indented = self.format.row().is_indented;
        let is_cut_in_indent = is_indented && end.is_none() && line.ends_with(b" ");
        if (line.trim_ascii().is_empty() && !is_cut_in_indent)
            || self.parser.is_comment(line.trim_ascii())
        {
            return Ok(rest);
        }
        if end.is_none() && !matches!(whole, [.., b'\r' | b'\n']) {
            let is_row = |line: &&[u8]| !line.is_empty() && !self.parser.is_comment(line);
            let earlier = self.tail(chunk.text()).skip(1).filter(|line| is_row(&line.trim_ascii()));
            let (earlier, widest_ending) = (earlier.collect(), self.widest_ending);
            let is_alone = self.context.line == self.heading + 1;
            let last = LastLine { line, format: self.format, earlier, widest_ending, is_alone };
            return last.read(&*self.parser, &mut self.context, batch).map(|()| rest);
        }
        let lessons = self.lessons();
        self.parser.parse(line, &mut self.context, batch)?;
        if self.lessons() != lessons {
            self.templates.clear();
        }
        self.templates
            .learn(text, text.len() - rest.len(), || self.parser.outline(line, &self.context));
        Ok(rest)
    }
}
