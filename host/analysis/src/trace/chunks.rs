//! Cuts an input into runs of whole lines, which can be parsed apart from each other.

use std::io::{self, ErrorKind, Read};

/// The longest line, so that a file without line ends cannot fill memory.
pub(super) const LONGEST_LINE: usize = 64 << 10;
/// A chunk and its events stay in a core's own cache.
const BUFFER: usize = 4 * LONGEST_LINE;

/// Lines that end in LF, CRLF or a lone CR. Only the last chunk's last line may have no end.
pub(super) struct Chunk {
    buffer: Box<[u8]>,
    length: usize,
    /// With the last chunk, whether the input ended as it should.
    pub ending: Option<io::Result<()>>,
}

impl Chunk {
    pub fn new() -> Self {
        Self { buffer: vec![0; BUFFER].into_boxed_slice(), length: 0, ending: None }
    }

    pub fn text(&self) -> &[u8] {
        &self.buffer[..self.length]
    }

    /// Reads until the chunk is longer than any line, however small the crumbs that a pipe delivers.
    fn extend(&mut self, input: &mut impl Read) {
        while self.length <= LONGEST_LINE && self.ending.is_none() {
            match input.read(&mut self.buffer[self.length..]) {
                Ok(0) => self.ending = Some(Ok(())),
                Ok(bytes) => self.length += bytes,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => self.ending = Some(Err(error)),
            }
        }
    }

    fn set_text(&mut self, text: &[u8]) {
        self.buffer[..text.len()].copy_from_slice(text);
        self.length = text.len();
    }
}

pub(super) struct Chunks<R> {
    input: R,
    /// What has been read and is in no chunk yet.
    held: Chunk,
    pub line_end: u8,
    is_over: bool,
}

impl<R: Read> Chunks<R> {
    pub fn new(mut input: R) -> Self {
        let mut held = Chunk::new();
        held.extend(&mut input);
        let count = |byte| memchr::memchr_iter(byte, held.text()).count();
        let line_end = if count(b'\r') > 2 * count(b'\n') { b'\r' } else { b'\n' };
        Self { input, held, line_end, is_over: false }
    }

    /// As much of the input's start as a line and its end can take.
    pub fn start(&self) -> &[u8] {
        &self.held.text()[..self.held.length.min(LONGEST_LINE + 1)]
    }

    /// The whole lines of [`start`](Self::start), trimmed: the same from a file as from a pipe.
    pub fn preview(&self) -> impl Iterator<Item = &[u8]> {
        let is_all = self.is_short();
        (self.start().split_inclusive(|&byte| byte == self.line_end))
            .filter(move |line| is_all || line.ends_with(&[self.line_end]))
            .map(|line| unmarked(line).trim_ascii())
    }

    /// Whether the input ends, as it should, within [`start`](Self::start).
    pub fn is_short(&self) -> bool {
        matches!(self.held.ending, Some(Ok(())))
    }

    /// Why reading stopped within [`start`](Self::start), if it did.
    pub fn into_failure(self) -> Option<io::Error> {
        self.held.ending?.err()
    }

    /// Drops lines of the [`preview`](Self::preview).
    pub fn skip_lines(&mut self, count: usize) {
        let lines = self.start().split_inclusive(|&byte| byte == self.line_end);
        let bytes: usize = lines.take(count).map(<[u8]>::len).sum();
        self.held.buffer.copy_within(bytes..self.held.length, 0);
        self.held.length -= bytes;
    }

    /// Whether the last chunk has been given out.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Overwrites `chunk` with the next one.
    pub fn next(&mut self, chunk: &mut Chunk) {
        chunk.set_text(self.held.text());
        chunk.ending = self.held.ending.take();
        chunk.extend(&mut self.input);
        let whole = memchr::memrchr(self.line_end, chunk.text()).map_or(0, |end| end + 1);
        match chunk.ending {
            // The line is too long, which its reader will say.
            None if whole == 0 => chunk.ending = Some(Ok(())),
            Some(Ok(())) => {}
            None | Some(Err(_)) => {
                self.held.set_text(&chunk.text()[whole..]);
                chunk.length = whole;
            }
        }
        self.is_over = chunk.ending.is_some();
    }
}

/// A line without the byte-order mark of a file that was appended, or DOS's end-of-file mark.
#[inline]
pub(super) fn unmarked(line: &[u8]) -> &[u8] {
    match line {
        [0xef, 0xbb, 0xbf, rest @ ..] | [rest @ .., 0x1a] => rest,
        _ => line,
    }
}
