//! How much of the text a template looks at.

pub(super) const BLOCK: usize = u32::BITS as usize;
/// The bytes that may be read from a number's start.
pub(super) const OVERREAD: usize = 24;
/// The longest line that can have a template, with its line end.
pub(super) const LONGEST: usize = 4 * BLOCK;

/// A line and what follows it.
pub(super) type Window = [u8; LONGEST + OVERREAD];
