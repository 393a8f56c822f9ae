//! A file's bytes as its writer meant them: out of their archive, and in UTF-8.

mod archive;
mod utf16;

use std::io::{self, Chain, Cursor, Read};

use archive::Unpacked;
use utf16::Utf16;

/// Enough for every magic number, and for a few characters of UTF-16.
const PEEKED: u64 = 16;

/// A reader whose start has been looked at, and is still to be read.
type Peeked<R> = Chain<Cursor<Vec<u8>>, R>;

/// Unpacks gzip, zstd and xz, turns UTF-16 into UTF-8 and drops a byte-order mark. Anything else
/// passes unchanged. It never seeks, so a pipe will do.
///
/// An archive that is cut off gives what it can, and then [`io::ErrorKind::UnexpectedEof`]; a
/// damaged one gives [`io::ErrorKind::InvalidData`]. Both errors are fit to print.
#[doc(hidden)]
pub struct Contents<R: Read>(Text<Peeked<Unpacked<Peeked<R>>>>);

enum Text<R> {
    Bytes(R),
    Utf16(Utf16<R>),
}

impl<R: Read> Contents<R> {
    pub fn new(input: R) -> io::Result<Self> {
        let packed = peek(input)?;
        let start = packed.get_ref().0.get_ref().clone();
        let mut text = peek(Unpacked::new(&start, packed))?;
        let start = text.get_mut().0;
        let (mark, unit): (u64, Option<utf16::Unit>) = match start.get_ref()[..] {
            [0xef, 0xbb, 0xbf, ..] => (3, None),
            [0xff, 0xfe, ..] => (2, Some(u16::from_le_bytes)),
            [0xfe, 0xff, ..] => (2, Some(u16::from_be_bytes)),
            [1..0x80, 0, 1..0x80, 0, ..] => (0, Some(u16::from_le_bytes)),
            [0, 1..0x80, 0, 1..0x80, ..] => (0, Some(u16::from_be_bytes)),
            _ => (0, None),
        };
        start.set_position(mark);
        Ok(Self(match unit {
            Some(unit) => Text::Utf16(Utf16::new(text, unit)),
            None => Text::Bytes(text),
        }))
    }
}

impl<R: Read> Read for Contents<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.0 {
            Text::Bytes(text) => text.read(buffer),
            Text::Utf16(text) => text.read(buffer),
        }
    }
}

fn peek<R: Read>(mut input: R) -> io::Result<Peeked<R>> {
    let mut start = Vec::new();
    input.by_ref().take(PEEKED).read_to_end(&mut start)?;
    Ok(Cursor::new(start).chain(input))
}
