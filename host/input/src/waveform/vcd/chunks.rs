//! A VCD's chunks in order, each scanned ahead of its turn.

use super::crew::Crew;
use super::input::{Chunk, Input};
use super::scanner::Scanner;
use crate::waveform::dump::Stream;

pub struct Chunks<'a> {
    input: Input<'a>,
    crew: Option<Crew>,
    spare: Vec<Chunk>,
}

impl<'a> Chunks<'a> {
    pub fn new(stream: Stream<'a>, chunk_bytes: usize) -> Self {
        Self { input: Input::new(stream, chunk_bytes), crew: None, spare: Vec::new() }
    }

    /// For all chunks from now on.
    pub fn scan_with(&mut self, scanner: Scanner, helpers: usize) {
        self.crew = (!self.input.is_over).then(|| Crew::new(scanner, helpers));
    }

    /// There is none after the one with the ending.
    pub fn take(&mut self) -> Option<Chunk> {
        let mut read =
            || (!self.input.is_over).then(|| self.input.read(self.spare.pop().unwrap_or_default()));
        let Some(crew) = &mut self.crew else { return read() };
        while crew.has_room()
            && let Some(chunk) = read()
        {
            crew.hand_in(chunk);
        }
        crew.take()
    }

    /// Keeps a chunk's memory for a later one.
    pub fn give_back(&mut self, chunk: Chunk) {
        self.spare.push(chunk);
    }
}
