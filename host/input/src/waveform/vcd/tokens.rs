//! Splits a stream into the words between white space.

use std::io::{ErrorKind, Read};
use std::ops::Range;

use crate::waveform::error::WaveformFault;
use crate::waveform::hierarchy::limit;

const LONGEST_WORD: usize = 16 << 20;
const CHUNK: usize = 64 << 10;

pub struct Tokens<R> {
    input: R,
    buffer: Vec<u8>,
    word: Range<usize>,
    ended: bool,
    newlines: u64,
    /// The line of the last word.
    pub line: u64,
    /// The stream is an archive that was cut off.
    pub broke_off: bool,
}

impl<R: Read> Tokens<R> {
    pub fn new(input: R) -> Self {
        let buffer = Vec::new();
        Self { input, buffer, word: 0..0, ended: false, newlines: 0, line: 1, broke_off: false }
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
        loop {
            while let Some(&byte) = self.buffer.get(self.word.end).filter(|&&byte| byte <= b' ') {
                self.newlines += u64::from(byte == b'\n');
                self.word.end += 1;
            }
            self.word.start = self.word.end;
            if !self.is_open_ended() {
                break;
            }
            if !self.refill()? {
                return Ok(false);
            }
        }
        self.line = self.newlines + 1;
        loop {
            let rest = &self.buffer[self.word.end..];
            self.word.end += rest.iter().position(|&byte| byte <= b' ').unwrap_or(rest.len());
            if !self.is_open_ended() || !self.refill()? {
                return Ok(true);
            }
        }
    }

    /// Drops what is before the word, and reads more after it.
    #[cold]
    fn refill(&mut self) -> Result<bool, WaveformFault> {
        if self.ended {
            return Ok(false);
        }
        limit(self.word.len(), LONGEST_WORD, "bytes in a word")?;
        self.buffer.drain(..self.word.start);
        self.word = 0..self.word.len();
        match self.input.by_ref().take(CHUNK as u64).read_to_end(&mut self.buffer) {
            Ok(count) => self.ended = count < CHUNK,
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                (self.ended, self.broke_off) = (true, true);
            }
            Err(error) => return Err(error.into()),
        }
        Ok(!self.is_open_ended())
    }
}
