//! The loop that takes lines to a parser, and what it makes of a last line that does not end.

use std::io::Read;

use hsc_host::{Batch, text};

use super::lines::Lines;
use super::{Context, Format, LineParser, Placed, TraceFault};

pub(super) struct Reader<R> {
    lines: Lines<R>,
    pub context: Context,
    pub format: Format,
    /// The most characters in the last field of the first lines.
    widest_ending: usize,
    heading: u64,
}

impl<R: Read> Reader<R> {
    /// Skips the first `heading` lines.
    pub fn new(
        lines: Lines<R>,
        context: Context,
        format: Format,
        heading: u64,
    ) -> Result<Self, Placed> {
        let rows = lines.preview().skip(heading as usize).filter(|line| !line.starts_with(b"#"));
        let widest_ending = rows.map(ending_width).max().unwrap_or(0);
        let mut reader = Self { lines, context, format, widest_ending, heading };
        for number in 1..=heading {
            reader.context.line = number;
            reader.lines.next().map_err(|fault| place(number, fault))?;
        }
        Ok(reader)
    }

    pub fn fill(&mut self, parser: &mut impl LineParser, batch: &mut Batch) -> Result<(), Placed> {
        let Self { lines, context, format, .. } = self;
        while !batch.is_full() {
            context.line += 1;
            if let Some(length) = parser.parse_clean(lines.ahead(), context, batch) {
                lines.skip(length);
                continue;
            }
            let number = context.line;
            let Some((line, is_ended)) = lines.next().map_err(|fault| place(number, fault))? else {
                return parser.finish().map_err(|fault| (None, fault));
            };
            if line.trim_ascii().is_empty() || parser.is_comment(line.trim_ascii()) {
                continue;
            }
            if is_ended {
                parser.parse(line, context, batch).map_err(|fault| (Some(number), fault))?;
                continue;
            }
            let is_narrow = ending_width(line) < self.widest_ending;
            let is_alone = number == self.heading + 1;
            let last = LastLine { line, format: *format, is_narrow, is_alone };
            last.read(parser, context, batch).map_err(|fault| (Some(number), fault))?;
        }
        Ok(())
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
        parser: &mut impl LineParser,
        context: &mut Context,
        batch: &mut Batch,
    ) -> Result<(), TraceFault> {
        let shown = text::excerpt(self.line.trim_ascii());
        let number = context.line;
        let is_table = matches!(self.format, Format::Csv | Format::Tsv);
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

fn place(number: u64, fault: TraceFault) -> Placed {
    match fault {
        TraceFault::Io(cause) if number > 1 => {
            (None, TraceFault::Broken { last_good_line: number - 1, cause })
        }
        TraceFault::Io(_) => (None, fault),
        _ => (Some(number), fault),
    }
}
