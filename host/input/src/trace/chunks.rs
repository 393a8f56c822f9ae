//! Cuts an input into runs of whole lines, which can be parsed apart from each other.

use std::io::{self, ErrorKind, Read};

/// The longest line, so that a file without line ends cannot fill memory.
pub(super) const LONGEST_LINE: usize = 64 << 10;
/// A chunk and its events stay in a core's own cache.
const BUFFER: usize = 4 * LONGEST_LINE;
/// The last chunk has at least so much of the input's end, by which its last line is judged.
pub(super) const TAIL: usize = 1 << 10;
/// Of many comments at the start so much is kept, because the last may be a header.
const KEPT_COMMENTS: usize = 8 << 10;
/// The longest run of blank lines and comments, so that an endless one is refused.
const FILLER_MIB: usize = 16;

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
    /// The lines before [`start`](Self::start), all blank or comments.
    pub dropped_lines: u64,
    /// The bytes of such lines since the last other.
    filler: usize,
    is_over: bool,
}

impl<R: Read> Chunks<R> {
    pub fn new(mut input: R) -> Self {
        let mut held = Chunk::new();
        held.extend(&mut input);
        let count = |byte| memchr::memchr_iter(byte, held.text()).count();
        let line_end = if count(b'\r') > 2 * count(b'\n') { b'\r' } else { b'\n' };
        let mut chunks =
            Self { input, held, line_end, dropped_lines: 0, filler: 0, is_over: false };
        chunks.drop_leading_comments();
        chunks
    }

    /// Brings the first rows into view, however many comments stand above them.
    fn drop_leading_comments(&mut self) {
        loop {
            let lines = || self.start().split_inclusive(|&byte| byte == self.line_end);
            let is_whole_filler =
                |line: &&[u8]| line.ends_with(&[self.line_end]) && is_filler(line);
            let leading: usize = lines().take_while(is_whole_filler).map(<[u8]>::len).sum();
            if leading <= 2 * KEPT_COMMENTS {
                return;
            }
            let dropped = &self.start()[..leading - KEPT_COMMENTS];
            let count = memchr::memchr_iter(self.line_end, dropped).count().max(1);
            self.filler += self.skip_lines(count);
            self.dropped_lines += count as u64;
            self.held.extend(&mut self.input);
            if let Err(error) = self.check_filler() {
                (self.held.length, self.held.ending) = (0, Some(Err(error)));
            }
        }
    }

    fn check_filler(&self) -> io::Result<()> {
        if self.filler <= FILLER_MIB << 20 {
            return Ok(());
        }
        Err(io::Error::other(format!(
            "more than {FILLER_MIB} MiB hold only blank lines and comments: is this a trace?"
        )))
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

    /// Drops lines of the [`preview`](Self::preview), and gives their bytes.
    pub fn skip_lines(&mut self, count: usize) -> usize {
        let lines = self.start().split_inclusive(|&byte| byte == self.line_end);
        let bytes: usize = lines.take(count).map(<[u8]>::len).sum();
        self.held.buffer.copy_within(bytes..self.held.length, 0);
        self.held.length -= bytes;
        bytes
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
        let last_end = |before| memchr::memrchr(self.line_end, &chunk.text()[..before]);
        let before_tail = chunk.ending.is_none().then(|| last_end(chunk.length - TAIL)).flatten();
        let whole = before_tail.or_else(|| last_end(chunk.length)).map_or(0, |end| end + 1);
        match chunk.ending {
            // The line is too long, which its reader will say.
            None if whole == 0 => chunk.ending = Some(Ok(())),
            Some(Ok(())) => {}
            None | Some(Err(_)) => {
                self.held.set_text(&chunk.text()[whole..]);
                chunk.length = whole;
            }
        }
        let is_empty = chunk.text().split(|&byte| byte == self.line_end).all(is_filler);
        self.filler = if is_empty { self.filler + chunk.length } else { 0 };
        if let Err(error) = self.check_filler() {
            chunk.ending = Some(Err(error));
        }
        self.is_over = chunk.ending.is_some();
    }
}

/// Whether a line is blank or a comment in every format. `#7` may be a row's label.
fn is_filler(line: &[u8]) -> bool {
    match line.trim_ascii_start() {
        [b'#', next, ..] => !next.is_ascii_digit(),
        line => matches!(line, [] | [b'#' | b'%', ..] | [b'/', b'/', ..]),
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
