//! Lines of bytes, lent out of one buffer.

use std::io::{self, ErrorKind, Read};

use super::TraceFault;

/// The longest line, so that a file without line ends cannot fill memory.
pub(super) const LONGEST_LINE: usize = 64 << 10;
const BUFFER: usize = 4 * LONGEST_LINE;

/// Splits at LF, CRLF or a lone CR, and drops a byte-order mark.
pub(super) struct Lines<R> {
    input: R,
    buffer: Box<[u8]>,
    start: usize,
    end: usize,
    exhausted: bool,
    line_end: u8,
    number: u64,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> io::Result<Self> {
        let buffer = vec![0; BUFFER].into_boxed_slice();
        let mut lines =
            Self { input, buffer, start: 0, end: 0, exhausted: false, line_end: b'\n', number: 0 };
        // A pipe may deliver the start in crumbs, and the format is told from it.
        while lines.end < LONGEST_LINE && !lines.exhausted {
            lines.refill()?;
        }
        const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
        if lines.unread().starts_with(BYTE_ORDER_MARK) {
            lines.start = BYTE_ORDER_MARK.len();
        }
        if !lines.unread().contains(&b'\n') {
            lines.line_end = b'\r';
        }
        Ok(lines)
    }

    /// What is in the buffer and has not been lent out.
    pub fn unread(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// The lines of [`unread`](Self::unread), trimmed. The last may be incomplete.
    pub fn preview(&self) -> impl Iterator<Item = &[u8]> {
        self.unread().split(|&byte| byte == self.line_end).map(<[u8]>::trim_ascii)
    }

    /// The number of the line that was last asked for, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The next line and its number. A CR before its LF stays, as white space.
    #[inline]
    pub fn next(&mut self) -> Result<Option<(&[u8], u64)>, TraceFault> {
        self.number += 1;
        loop {
            let found = memchr::memchr(self.line_end, self.unread());
            let length = found.unwrap_or(self.end - self.start);
            if length > LONGEST_LINE {
                return Err(TraceFault::LongLine);
            }
            if found.is_some() || (self.exhausted && length > 0) {
                let line = self.start..self.start + length;
                self.start = self.end.min(line.end + 1);
                return Ok(Some((&self.buffer[line], self.number)));
            }
            if self.exhausted {
                return Ok(None);
            }
            self.refill()?;
        }
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        match self.input.read(&mut self.buffer[self.end..]) {
            Ok(0) => self.exhausted = true,
            Ok(bytes) => self.end += bytes,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }
}
