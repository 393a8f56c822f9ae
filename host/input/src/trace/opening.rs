//! The first lines of a trace, which tell how to read the rest.

use super::header::Header;
use super::words::contains;

/// The lines in which a header that lacks a column is looked for.
const TITLE_LINES: usize = 50;

/// The first lines that are not blank, each with its number.
pub(super) struct Opening<'a>(pub Vec<(&'a [u8], u64)>);

impl<'a> Opening<'a> {
    pub fn lines(&self) -> impl Iterator<Item = &'a [u8]> + '_ {
        self.0.iter().map(|&(line, _)| line)
    }

    /// The position of a CSV header. A title may stand above it. One name counts only on the first
    /// line: further down it may belong to anything, and the rows above it would be skipped unread.
    pub fn header(&self) -> Option<usize> {
        let titles = || self.lines().take(TITLE_LINES);
        // Every name of the address column has one of these, and most lines neither.
        let is_whole = |line: &[u8]| {
            (contains(line, "addr") || contains(line, "adr"))
                && Header::read(line, &mut Vec::new()).is_ok()
        };
        // A comment may describe the header, and is the header only if there is no other.
        (self.lines().position(|line| !line.starts_with(b"#") && is_whole(line)))
            .or_else(|| self.lines().position(is_whole))
            .or_else(|| titles().position(|line| Header::known_columns(line) > 1))
            .or_else(|| titles().take(1).position(|line| Header::known_columns(line) > 0))
    }
}
