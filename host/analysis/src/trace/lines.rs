//! Lines of bytes, lent out of one buffer.

use std::io::{self, ErrorKind, Read};

use super::TraceFault;

/// The longest line, so that a file without line ends cannot fill memory.
pub(super) const LONGEST_LINE: usize = 64 << 10;
const BUFFER: usize = 4 * LONGEST_LINE;

/// Splits at LF, CRLF or a lone CR.
pub(super) struct Lines<R> {
    input: R,
    buffer: Box<[u8]>,
    start: usize,
    end: usize,
    exhausted: bool,
    /// Why reading stopped early. It waits until the whole lines before it have been lent out.
    failure: Option<io::Error>,
    line_end: u8,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Self {
        let buffer = vec![0; BUFFER].into_boxed_slice();
        let mut lines = Self {
            input,
            buffer,
            start: 0,
            end: 0,
            exhausted: false,
            failure: None,
            line_end: b'\n',
        };
        // A pipe may deliver the start in crumbs, and the format is told from it.
        while lines.end <= LONGEST_LINE && !lines.exhausted {
            lines.refill();
        }
        let count = |byte| memchr::memchr_iter(byte, lines.unread()).count();
        if count(b'\r') > 2 * count(b'\n') {
            lines.line_end = b'\r';
        }
        lines
    }

    /// What is in the buffer and has not been lent out.
    pub fn unread(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// As much of [`unread`](Self::unread) as a line and its end can take.
    #[inline]
    pub fn ahead(&self) -> &[u8] {
        &self.buffer[self.start..self.end.min(self.start + LONGEST_LINE + 1)]
    }

    /// Passes over bytes of [`ahead`](Self::ahead).
    #[inline]
    pub fn skip(&mut self, bytes: usize) {
        self.start += bytes;
    }

    /// The whole lines of [`ahead`](Self::ahead), trimmed: the same from a file as from a pipe.
    pub fn preview(&self) -> impl Iterator<Item = &[u8]> {
        let is_all = self.is_exhausted();
        (self.ahead().split_inclusive(|&byte| byte == self.line_end))
            .filter(move |line| is_all || line.ends_with(&[self.line_end]))
            .map(|line| unmarked(line).trim_ascii())
    }

    /// Whether the input ends, as it should, within [`ahead`](Self::ahead).
    pub fn is_exhausted(&self) -> bool {
        self.exhausted && self.failure.is_none() && self.unread().len() <= LONGEST_LINE
    }

    pub fn take_failure(&mut self) -> Option<io::Error> {
        self.failure.take()
    }

    /// The next line, and whether it has a line end. A CR before its LF stays, as white space.
    #[inline]
    pub fn next(&mut self) -> Result<Option<(&[u8], bool)>, TraceFault> {
        loop {
            let found = memchr::memchr(self.line_end, self.unread());
            let length = found.unwrap_or(self.end - self.start);
            if length > LONGEST_LINE {
                return Err(TraceFault::LongLine);
            }
            if found.is_none() {
                if !self.exhausted {
                    self.refill();
                    continue;
                }
                if let Some(error) = self.failure.take() {
                    self.start = self.end;
                    return Err(error.into());
                }
                if length == 0 {
                    return Ok(None);
                }
            }
            let line = &self.buffer[self.start..self.start + length];
            self.start = self.end.min(self.start + length + 1);
            return Ok(Some((
                unmarked(line),
                found.is_some() || matches!(line, [.., b'\r' | b'\n']),
            )));
        }
    }

    #[cold]
    fn refill(&mut self) {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        match self.input.read(&mut self.buffer[self.end..]) {
            Ok(0) => self.exhausted = true,
            Ok(bytes) => self.end += bytes,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => (self.exhausted, self.failure) = (true, Some(error)),
        }
    }
}

/// A line without the byte-order mark of a file that was appended, or DOS's end-of-file mark.
#[inline]
fn unmarked(line: &[u8]) -> &[u8] {
    match line {
        [0xef, 0xbb, 0xbf, rest @ ..] | [rest @ .., 0x1a] => rest,
        _ => line,
    }
}
