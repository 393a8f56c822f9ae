//! The lines that the C driver prints.
//!
//! A line is [`MARK`], a place, its words and the CRC-32 of those two, all in hexadecimal between
//! spaces. A place below [`RECORD`] is the offset of the register that the words were read from.

use crate::reg;

/// What a line starts with.
pub const MARK: &str = "@hsc ";
/// With a record's number in the ring, modulo 65536, added: that record.
pub const RECORD: u32 = reg::ring::OFFSET;
/// The registers' address on the watched bus, low word first.
pub const BASE: u32 = reg::SPAN;
/// The driver has paused the monitor. It has no words.
pub const PAUSE: u32 = reg::SPAN + 4;
