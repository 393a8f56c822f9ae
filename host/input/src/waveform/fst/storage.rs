//! An FST file where it can be read in any order.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use flate2::read::GzDecoder;

use super::bytes::{Bytes, Packing};
use crate::waveform::error::WaveformFault;
use crate::waveform::hierarchy::limit;

/// The kind of the block that holds a whole file in gzip, and the length of its header.
pub const WRAPPER: u8 = 254;
pub const WRAPPER_BYTES: usize = 17;

/// The most that is held of a file at once, and the most that is copied.
const LARGEST_PART: usize = 256 << 20;
const LARGEST_FILE_GIB: usize = 256;

pub struct Storage {
    file: File,
    pub length: u64,
    /// A part was refused for its size, not for damage.
    oversize: Cell<bool>,
}

impl Storage {
    /// Takes the `original` of the stream if that is the FST itself, and else a temporary copy.
    pub fn open(mut input: impl Read, original: Option<File>) -> Result<Self, WaveformFault> {
        let mut head = [0; WRAPPER_BYTES];
        input.read_exact(&mut head).map_err(fault_of)?;
        let original = original.filter(|file| head[0] != WRAPPER && starts_with(file, &head));
        let is_copy = original.is_none();
        let file = original.map_or_else(tempfile::tempfile, Ok).map_err(WaveformFault::Copy)?;
        let walked = match head[0] {
            WRAPPER => copy_blocks(GzDecoder::new(input), &file),
            _ if is_copy => copy_blocks(head.chain(input), &file),
            _ => skip_blocks(&file),
        };
        let (length, claimed) = walked.map_err(fault_of)?;
        limit(claimed.div_ceil(1 << 30) as usize, LARGEST_FILE_GIB, "GiB in an FST file")?;
        Ok(Self { file, length, oversize: Cell::new(false) })
    }

    /// Gives back a number of bytes, if so many may be held.
    pub fn admit(&self, bytes: u64) -> Option<u64> {
        self.oversize.set(bytes > LARGEST_PART as u64);
        (!self.oversize.get()).then_some(bytes)
    }

    /// Why the last read of this part failed.
    pub fn fault(&self, part: &'static str) -> WaveformFault {
        if self.oversize.get() {
            return WaveformFault::Limit { what: "bytes in an FST block", limit: LARGEST_PART };
        }
        WaveformFault::Damaged(part)
    }

    pub fn unpack(&self, packing: Packing, packed: &[u8], length: u64) -> Option<Vec<u8>> {
        packing.unpack(packed, self.admit(length)?)
    }

    pub fn read(&self, range: Range<u64>) -> Option<Vec<u8>> {
        let count = range.end.checked_sub(range.start).filter(|_| range.end <= self.length)?;
        let mut bytes = vec![0; self.admit(count)? as usize];
        let mut file = &self.file;
        file.seek(SeekFrom::Start(range.start)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
        Some(bytes)
    }

    /// The kind and the contents of the block that starts here, if all of it is there.
    pub fn block(&self, start: u64) -> Option<(u8, Range<u64>)> {
        let head = self.read(start..start + 9)?;
        let length = Bytes(&head[1..]).fixed().filter(|&length| length >= 8)?;
        let end = length.checked_add(start + 1).filter(|&end| end <= self.length)?;
        Some((head[0], start + 9..end))
    }
}

/// An archive does not. The file stays where it was, since the stream may share that place.
fn starts_with(mut file: &File, head: &[u8; WRAPPER_BYTES]) -> bool {
    let mut start = [0; WRAPPER_BYTES];
    let read = file.stream_position().and_then(|place| {
        let read = file.rewind().and_then(|()| file.read_exact(&mut start));
        file.seek(SeekFrom::Start(place)).and(read)
    });
    read.is_ok() && start == *head
}

fn fault_of(error: io::Error) -> WaveformFault {
    match error.kind() {
        ErrorKind::UnexpectedEof => WaveformFault::CutHeader,
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => WaveformFault::Copy(error),
        _ => error.into(),
    }
}

fn copy_blocks(input: impl Read, file: &File) -> io::Result<(u64, u64)> {
    walk_blocks(input, file, |input, file, body| io::copy(&mut input.take(body), file))
}

/// So that a file ends, and is refused, just where its copy would.
fn skip_blocks(mut file: &File) -> io::Result<(u64, u64)> {
    let length = file.seek(SeekFrom::End(0))?;
    file.rewind()?;
    walk_blocks(file, io::sink(), |file, _, body| {
        let body = body.min(length.saturating_sub(file.stream_position()?));
        file.seek_relative(body as i64).map(|()| body)
    })
}

/// Goes up to the first head that starts no block or too long a one, so that an archive of nonsense
/// does not fill the disk. It copies the heads, and has `pass` move over each body and tell how much
/// of it was there. Gives the bytes passed, and those that the heads claim.
fn walk_blocks<R: Read, W: Write>(
    mut input: R,
    mut copy: W,
    pass: impl Fn(&mut R, &mut W, u64) -> io::Result<u64>,
) -> io::Result<(u64, u64)> {
    let mut passed = 0;
    loop {
        let mut head = Vec::new();
        passed += input.by_ref().take(9).read_to_end(&mut head)? as u64;
        copy.write_all(&head)?;
        let body = head.get(1..).and_then(|length| Bytes(length).fixed()?.checked_sub(8));
        let claimed = passed.saturating_add(body.unwrap_or(0));
        match body {
            Some(body @ 1..) if claimed <= (LARGEST_FILE_GIB as u64) << 30 => {
                passed += pass(&mut input, &mut copy, body)?;
            }
            _ => return Ok((passed, claimed)),
        }
    }
}
