//! A last line without a line end: someone typed it so, or the file is cut off.

use hsc_host::{Batch, text};

use super::context::Context;
use super::error::TraceFault;
use super::options::Format;
use super::parser::{LineParser, Parsed, Syntax};

/// So many lines show how wide a number usually is.
const PRECEDENTS: usize = 3;

pub(super) struct LastLine<'a> {
    pub line: &'a [u8],
    pub format: Format,
    /// The rows just before it.
    pub earlier: Vec<&'a [u8]>,
    /// The most characters in the last field of the trace's first lines.
    pub widest_ending: usize,
    pub is_alone: bool,
}

impl LastLine<'_> {
    #[cold]
    pub fn read(self, parser: &dyn LineParser, context: &mut Context, batch: &mut Batch) -> Parsed {
        let shown = text::excerpt(self.line.trim_ascii());
        let number = context.line;
        let &Syntax { is_table, is_typed, ends_in_symbol, .. } = self.format.row();
        let is_summary = parser.is_summary(self.line);
        let is_open = self.has_open_address(parser);
        let is_suspect = !is_summary && !self.is_alone && (is_open || self.stops_early());
        // A sample's address comes long before its symbol.
        let is_kept = is_typed || (ends_in_symbol && !is_open);
        let mut note =
            format!("The trace is cut off in line {number}, `{shown}`, which was left out.");
        if !is_suspect || is_kept {
            match parser.parse(self.line, context, batch) {
                Ok(()) if is_suspect => {
                    note = format!(
                        "Line {number}, `{shown}`, has no line end and may stop short. It was counted, but the trace seems cut off; if it is whole, end the line."
                    );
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
        context.facts.notes.push(note);
        Ok(())
    }

    /// Whether it ends in an address that may have had more digits.
    fn has_open_address(&self, parser: &dyn LineParser) -> bool {
        let widths = self.earlier.iter().map(|line| ending_width(line));
        let is_narrow = ending_width(self.line) < widths.fold(self.widest_ending, usize::max);
        parser.ends_in_address(self.line) && (is_narrow || self.format.row().has_unpadded_addresses)
    }

    /// Whether it has fewer fields than the rows before it, or only the start of their last.
    fn stops_early(&self) -> bool {
        let separators: &[u8] = if self.format.is_table() { b",;|\t" } else { b", \t" };
        let shape = |line: &[u8]| {
            let fields = line.split(|byte| separators.contains(byte)).map(<[u8]>::trim_ascii);
            let last = line.rsplit(|byte| separators.contains(byte)).next().unwrap_or_default();
            // Runs of spaces are one separator, and empty cells are cells.
            let count = fields.filter(|field| self.format.is_table() || !field.is_empty()).count();
            (count, last.trim_ascii().to_vec())
        };
        let (count, last) = shape(self.line);
        let earlier: Vec<_> = self.earlier.iter().map(|line| shape(line)).collect();
        let is_number = |field: &[u8]| text::number(field).is_some();
        let is_wider = |other: &[u8]| is_number(other) && other.len() > last.len();
        let is_narrow = is_number(&last) && earlier.iter().all(|(_, other)| is_wider(other));
        // A symbol can end anywhere, so only its like shows that it is whole.
        let is_alike = |other: &[u8]| {
            other == last
                || (other.len() == last.len() && text::hex(other).and(text::hex(&last)).is_some())
        };
        if self.format.row().ends_in_symbol && !earlier.iter().any(|(_, other)| is_alike(other)) {
            return true;
        }
        let fewest = earlier.iter().map(|&(count, _)| count).min();
        let has_optional_fields = self.format.row().has_optional_fields;
        earlier.iter().any(|(_, other)| other.len() > last.len() && other.starts_with(&last))
            || (!has_optional_fields && fewest.is_some_and(|fewest| count < fewest))
            || (is_narrow && earlier.len() >= PRECEDENTS)
    }
}

pub(super) fn ending_width(line: &[u8]) -> usize {
    line.trim_ascii_end().iter().rev().take_while(|byte| byte.is_ascii_alphanumeric()).count()
}
