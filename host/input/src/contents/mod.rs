//! A file's bytes as its writer meant them: out of their archive, and in UTF-8.

mod archive;

use std::io::{self, Chain, Cursor, Read};

use archive::Unpacked;
use hsc_host::text::{self, Decoded};

/// Enough for every magic number.
const PEEKED: u64 = 16;

/// What [`contents`] gives.
pub type Contents<R> = Decoded<Unpacked<Chain<Cursor<Vec<u8>>, R>>>;

/// Unpacks gzip, zstd and xz, and decodes text that has a byte-order mark. Anything else passes
/// unchanged. It never seeks, so a pipe will do.
///
/// An archive that is cut off gives what it can, and then [`io::ErrorKind::UnexpectedEof`]; a
/// damaged one gives [`io::ErrorKind::InvalidData`]. Both errors are fit to print.
pub fn contents<R: Read>(mut input: R) -> io::Result<Contents<R>> {
    let mut start = Vec::new();
    input.by_ref().take(PEEKED).read_to_end(&mut start)?;
    Ok(text::decoded(Unpacked::new(&start, Cursor::new(start.clone()).chain(input))))
}
