//! What a trace format has to say about itself.

use std::sync::Arc;

use hsc_host::Batch;

use super::context::Context;
use super::error::{Placed, TraceFault};
use super::opening::Opening;
use super::options::{Format, Radix};
use super::outline::Outline;

/// A parser, and the number of the last line that the trace's title and header take.
pub(super) type Opened = Result<(Parser, u64), Placed>;

/// Whether a line was taken. Its events are in the batch.
pub(super) type Parsed = Result<(), TraceFault>;

/// A row of the table.
pub(crate) struct Syntax {
    pub name: &'static str,
    /// A line, for messages.
    pub example: &'static str,
    /// Whether a line is one of this format's. The format that most lines fit is taken.
    pub(super) fits: fn(&[u8], Option<Radix>) -> bool,
    /// Whether a line is a header that only this format has.
    pub(super) is_header: fn(&[u8]) -> bool,
    /// The format that is taken if it fits as well.
    pub(super) yields_to: Option<Format>,
    pub(super) open: fn(&Opening, &mut Context) -> Opened,
    /// It has columns under a header.
    pub is_table: bool,
    /// It starts with a banner, which may quote the names of columns.
    pub has_banner: bool,

    // These tell a last line that is cut off from one that is whole.
    /// People write its lines by hand.
    pub is_typed: bool,
    pub is_indented: bool,
    pub ends_in_symbol: bool,
    pub has_unpadded_addresses: bool,
    pub has_optional_fields: bool,
}

impl Syntax {
    /// A format with no peculiarity.
    pub(super) const fn new(
        name: &'static str,
        example: &'static str,
        open: fn(&Opening, &mut Context) -> Opened,
    ) -> Self {
        Self {
            name,
            example,
            open,
            fits: |_, _| false,
            is_header: |_| false,
            yields_to: None,
            is_table: false,
            has_banner: false,
            is_typed: false,
            is_indented: false,
            ends_in_symbol: false,
            has_unpadded_addresses: false,
            has_optional_fields: false,
        }
    }
}

/// For a trace with no header.
pub(super) fn bare(parser: impl LineParser + Send + Sync + 'static) -> Opened {
    Ok((Arc::new(parser), 0))
}

pub(super) type Parser = Arc<dyn LineParser + Send + Sync>;

/// One format's reading of lines. What it keeps of a line is in the [`Context`], where
/// `Reader::knowledge` must count it.
pub(super) trait LineParser {
    /// Adds a line's events, if it has any. The line is neither blank nor a comment.
    fn parse(&self, line: &[u8], context: &mut Context, batch: &mut Batch) -> Parsed;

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

    /// Whether a line closes the trace, and so shows that it is whole.
    fn is_summary(&self, _line: &[u8]) -> bool {
        false
    }

    /// Judges the trace as a whole, at its end.
    fn finish(&self, _last_line: &[u8], _: &mut Context) -> Result<(), TraceFault> {
        Ok(())
    }
}
