//! A file as lines, within limits.

use std::io::{self, BufRead, BufReader, Read};

use hsc_input::internal::contents;

use super::{ReadError, ReadFault};

/// Enough of a file's start to tell its format.
const PEEKED: u64 = 256;

/// The most that a file may hold once it is unpacked.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub line_mib: u64,
    pub file_mib: u64,
    lines: u64,
}

impl Limits {
    /// The table of the largest job has 2^23 lines of about 100 bytes.
    pub const LIST: Self = Self { line_mib: 16, file_mib: 2 << 10, lines: 1 << 25 };
    /// Open MPI lists all ranks of a communicator on one line.
    pub const TRAFFIC: Self = Self { line_mib: 64, file_mib: 16 << 10, lines: 1 << 28 };
}

/// A line that is not blank.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: u64,
    /// Without the white space around it.
    pub text: &'a str,
    /// The file ends in it, with no line end: it was typed so, or it is cut.
    pub is_open: bool,
}

/// An open file.
pub(super) struct Source<'a> {
    name: &'a str,
    limits: Limits,
    pub start: Vec<u8>,
    pub input: Box<dyn BufRead + 'a>,
}

impl<'a> Source<'a> {
    pub fn open(name: &'a str, input: impl Read + 'a, limits: Limits) -> Result<Self, ReadError> {
        let unreadable = |cause| ReadError::new(name, None, cause);
        let (mut input, mut start) = (contents(input).map_err(unreadable)?, Vec::new());
        input.by_ref().take(PEEKED).read_to_end(&mut start).map_err(unreadable)?;
        let input = Box::new(BufReader::new(io::Cursor::new(start.clone()).chain(input)));
        Ok(Self { name, limits, start, input })
    }

    pub fn is_json(&self) -> bool {
        self.start.trim_ascii_start().starts_with(b"{")
    }

    /// LF, CRLF and CR end a line.
    pub fn for_each_line(
        mut self,
        mut take: impl FnMut(Line) -> Result<(), ReadFault>,
    ) -> Result<(), ReadError> {
        let Self { name, limits, .. } = self;
        let (mut buffer, mut number, mut bytes, mut previous) = (Vec::new(), 1, 0, None);
        loop {
            let at_line = move |fault| ReadError::new(name, Some(number), fault);
            let end = self.read_line(&mut buffer).map_err(|fault| match fault {
                ReadFault::Io(_) => ReadError::new(name, None, fault),
                _ => at_line(fault),
            })?;
            bytes += buffer.len() as u64;
            if bytes > limits.file_mib << 20 {
                return Err(at_line(ReadFault::TooMany(limits.file_mib, "MiB of text")));
            }
            if number > limits.lines {
                return Err(at_line(ReadFault::TooMany(limits.lines, "lines")));
            }
            if !buffer.is_empty() {
                let text = String::from_utf8_lossy(&buffer);
                // The marks are those of a file that was appended, and of DOS's end of file.
                let text = text
                    .trim_matches(|it: char| it.is_whitespace() || "\u{feff}\u{1a}".contains(it));
                if !text.is_empty() {
                    take(Line { number, text, is_open: end.is_none() }).map_err(at_line)?;
                }
            }
            match (previous, end) {
                (_, None) => return Ok(()),
                (Some(b'\r'), Some(b'\n')) if buffer.is_empty() => {}
                _ => number += 1,
            }
            previous = end;
        }
    }

    /// Gives the byte that ended the line, if one did.
    fn read_line(&mut self, line: &mut Vec<u8>) -> Result<Option<u8>, ReadFault> {
        line.clear();
        loop {
            let available = self.input.fill_buf()?;
            let length = memchr::memchr2(b'\n', b'\r', available).unwrap_or(available.len());
            if (line.len() + length) as u64 > self.limits.line_mib << 20 {
                return Err(ReadFault::LongLine);
            }
            line.extend_from_slice(&available[..length]);
            let end = available.get(length).copied();
            self.input.consume(length + usize::from(end.is_some()));
            if end.is_some() || length == 0 {
                return Ok(end);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endless_file_is_refused_at_a_limit() {
        let limits = Limits { line_mib: 1, file_mib: 2, lines: 100 };
        let refusal = |input: Box<dyn Read>| {
            let source = Source::open("file", input, limits).unwrap();
            source.for_each_line(|_| Ok(())).unwrap_err().to_string()
        };
        for end in [b'\n', b'\r'] {
            assert!(refusal(Box::new(io::repeat(end))).contains("more than 100 lines"));
        }
        let long_lines = io::Cursor::new(("x".repeat(1 << 20) + "\r\n").repeat(3));
        assert!(refusal(Box::new(long_lines)).starts_with("file:3: there are more than 2 MiB"));
        assert!(refusal(Box::new(io::repeat(b'x'))).starts_with("file:1: the line does not end"));
    }
}
