//! Splits a stream into the words between white space.

use std::io::{self, ErrorKind};
use std::ops::Range;

use super::chunks::Chunks;
use super::input::Chunk;
use super::lines::is_space;
use crate::waveform::error::WaveformFault;
use crate::waveform::hierarchy::limit;

/// Without the letter that says what kind of value it is.
const LONGEST_WORD: usize = 16 << 20;

pub struct Tokens<'a> {
    pub chunks: Chunks<'a>,
    buffer: Vec<u8>,
    word: Range<usize>,
    /// What stops the stream after the buffer.
    failure: Option<io::Error>,
    /// The lines that have ended so far.
    pub newlines: u64,
    /// The line of the last word.
    pub line: u64,
    /// The stream is an archive that was cut off.
    pub broke_off: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(chunks: Chunks<'a>) -> Self {
        let (buffer, failure) = (Vec::new(), None);
        Self { chunks, buffer, word: 0..0, failure, newlines: 0, line: 1, broke_off: false }
    }

    pub fn word(&self) -> &[u8] {
        &self.buffer[self.word.clone()]
    }

    /// Whether the stream ends with no white space after the word, which may thus be incomplete.
    pub fn is_open_ended(&self) -> bool {
        self.word.end == self.buffer.len()
    }

    /// Moves to the next word, if there is one.
    #[inline(always)]
    pub fn advance(&mut self) -> Result<bool, WaveformFault> {
        while self.is_between_chunks() {
            if !self.refill()? {
                return Ok(false);
            }
        }
        self.line = self.newlines + 1;
        loop {
            let rest = &self.buffer[self.word.end..];
            self.word.end += rest.iter().position(|&byte| is_space(byte)).unwrap_or(rest.len());
            if self.word.len() > LONGEST_WORD {
                limit(self.word.len() - 1, LONGEST_WORD, "bytes in a word")?;
            }
            if !self.is_open_ended() || !self.refill()? {
                return Ok(true);
            }
        }
    }

    /// Leaves the word, and tells whether only white space was left of the chunks so far.
    #[inline(always)]
    pub fn is_between_chunks(&mut self) -> bool {
        while let Some(&byte) = self.buffer.get(self.word.end).filter(|&&byte| is_space(byte)) {
            self.newlines += u64::from(byte == b'\n');
            self.word.end += 1;
        }
        self.word.start = self.word.end;
        self.is_open_ended()
    }

    /// The next chunk, if no word comes before it. The caller has to [`append`](Self::append) it.
    pub fn chunk_to_come(&mut self) -> Option<Chunk> {
        self.is_between_chunks().then(|| self.chunks.take())?
    }

    /// Counts whole lines that somebody else has read.
    pub fn pass_over(&mut self, text: &[u8], newlines: u64) {
        self.newlines += newlines;
        if let Some(last) = text.iter().rposition(|&byte| !is_space(byte)) {
            self.line =
                self.newlines + 1 - memchr::memchr_iter(b'\n', &text[last..]).count() as u64;
        }
    }

    /// Drops what is before the word, and adds a chunk's text from `start` on.
    pub fn append(&mut self, mut chunk: Chunk, start: usize) {
        self.buffer.drain(..self.word.start);
        self.word = 0..self.word.len();
        self.buffer.extend_from_slice(&chunk.text()[start..]);
        match chunk.ending.take() {
            Some(Err(error)) if error.kind() == ErrorKind::UnexpectedEof => self.broke_off = true,
            ending => self.failure = ending.and_then(Result::err),
        }
        self.chunks.give_back(chunk);
    }

    /// Adds the next chunk, which may be empty, and tells whether there was one.
    #[cold]
    fn refill(&mut self) -> Result<bool, WaveformFault> {
        match self.chunks.take() {
            Some(chunk) => self.append(chunk, 0),
            None => return self.failure.take().map_or(Ok(false), |error| Err(error.into())),
        }
        Ok(true)
    }
}
