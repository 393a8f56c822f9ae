//! UTF-16, read as UTF-8.

use std::io::{self, Cursor, Read};

/// Makes a code unit of two bytes.
pub(super) type Unit = fn([u8; 2]) -> u16;

const CHUNK: u64 = 16 << 10;

/// What cannot be decoded becomes U+FFFD, which no parser takes for part of a number.
pub(super) struct Utf16<R> {
    input: R,
    unit: Unit,
    undecoded: Vec<u8>,
    decoded: Cursor<String>,
}

impl<R: Read> Utf16<R> {
    pub fn new(input: R, unit: Unit) -> Self {
        Self { input, unit, undecoded: Vec::new(), decoded: Cursor::default() }
    }

    fn decode_more(&mut self) -> io::Result<()> {
        let ended =
            self.input.by_ref().take(CHUNK).read_to_end(&mut self.undecoded)? < CHUNK as usize;
        let (pairs, odd) = self.undecoded.as_chunks();
        let mut units = pairs.iter().copied().map(self.unit);
        // The first half of a surrogate pair waits for its second.
        let waits = !ended && matches!(units.clone().next_back(), Some(0xd800..0xdc00));
        if waits {
            units.next_back();
        }
        let text = char::decode_utf16(units)
            .map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER))
            .chain(odd.iter().map(|_| char::REPLACEMENT_CHARACTER));
        self.decoded = Cursor::new(text.collect());
        self.undecoded.drain(..self.undecoded.len() - 2 * usize::from(waits));
        Ok(())
    }
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.decoded.position() == self.decoded.get_ref().len() as u64 {
            self.decode_more()?;
        }
        self.decoded.read(buffer)
    }
}
