//! Cuts a VCD into chunks that start with a line.

use std::io::{self, ErrorKind, Read};
use std::ops::Range;

use super::lines::PADDING;
use super::scanner::{Scan, Scanner};
use crate::waveform::dump::Stream;

/// What an archive gives just before its damage shows is not to blame, so text is trusted only in
/// whole pieces of this size.
const TRUSTED_PIECE: usize = 64 << 10;

/// Some processors copy out of the page cache several times as fast to the start of a page.
const PAGE: usize = 4096;

/// It ends with a line, unless it is the last or the line is too long for it.
#[derive(Default)]
pub struct Chunk {
    buffer: Vec<u8>,
    /// At least [`PADDING`] bytes follow it.
    text: Range<usize>,
    pub scan: Scan,
    /// With the last chunk, whether the input ended as it should.
    pub ending: Option<io::Result<()>>,
}

impl Chunk {
    pub fn text(&self) -> &[u8] {
        &self.buffer[self.text.clone()]
    }

    pub fn scan_with(&mut self, scanner: &mut Scanner) {
        let length = whole_lines(self.text()).unwrap_or(0);
        scanner.scan(&self.buffer[self.text.start..], length, &mut self.scan);
    }
}

pub struct Input<'a> {
    stream: Stream<'a>,
    chunk_bytes: usize,
    /// The start of a line that the last chunk had no room for.
    held: Vec<u8>,
    pub is_over: bool,
}

impl<'a> Input<'a> {
    pub fn new(stream: Stream<'a>, chunk_bytes: usize) -> Self {
        Self { stream, chunk_bytes, held: Vec::new(), is_over: false }
    }

    /// Reads the same number of bytes each time, however small the crumbs that a pipe delivers.
    pub fn read(&mut self, mut chunk: Chunk) -> Chunk {
        if chunk.buffer.is_empty() {
            chunk.buffer = vec![0; 2 * self.chunk_bytes + PAGE + PADDING];
        }
        let start =
            self.held.len() + chunk.buffer[self.held.len()..].as_ptr().addr().wrapping_neg() % PAGE;
        let end = start + self.chunk_bytes;
        chunk.text = start - self.held.len()..start;
        chunk.buffer[chunk.text.clone()].copy_from_slice(&self.held);
        while chunk.text.end < end && chunk.ending.is_none() {
            match self.stream.read(&mut chunk.buffer[chunk.text.end..end]) {
                Ok(0) => chunk.ending = Some(Ok(())),
                Ok(bytes) => chunk.text.end += bytes,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => {
                    if error.kind() != ErrorKind::UnexpectedEof {
                        chunk.text.end -= (chunk.text.end - start) % TRUSTED_PIECE;
                    }
                    chunk.ending = Some(Err(error));
                }
            }
        }
        self.is_over = chunk.ending.is_some();
        self.held.clear();
        if !self.is_over
            && let Some(whole) = whole_lines(chunk.text())
        {
            self.held.extend_from_slice(&chunk.text()[whole..]);
            chunk.text.end = chunk.text.start + whole;
        }
        chunk
    }
}

/// Their bytes, if there is any.
fn whole_lines(text: &[u8]) -> Option<usize> {
    memchr::memrchr(b'\n', text).map(|end| end + 1)
}
