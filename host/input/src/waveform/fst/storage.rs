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
    pub fn copy_of(mut input: impl Read) -> Result<Self, WaveformFault> {
        let mut file = tempfile::tempfile().map_err(WaveformFault::Copy)?;
        let mut head = [0; WRAPPER_BYTES];
        let copied = input.read_exact(&mut head).and_then(|()| match head[0] {
            WRAPPER => copy_blocks(GzDecoder::new(input), &mut file),
            _ => copy_blocks(head.chain(input), &mut file),
        });
        let (length, claimed) = copied.map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => WaveformFault::CutHeader,
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => WaveformFault::Copy(error),
            _ => error.into(),
        })?;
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

/// Copies up to the first head that starts no block or too long a one, so that an archive of
/// nonsense does not fill the disk. Gives the bytes copied, and those that the heads claim.
fn copy_blocks(mut input: impl Read, file: &mut File) -> io::Result<(u64, u64)> {
    let mut copied = 0;
    loop {
        let mut head = Vec::new();
        copied += input.by_ref().take(9).read_to_end(&mut head)? as u64;
        file.write_all(&head)?;
        let body = head.get(1..).and_then(|length| Bytes(length).fixed()?.checked_sub(8));
        let claimed = copied.saturating_add(body.unwrap_or(0));
        match body {
            Some(body @ 1..) if claimed <= (LARGEST_FILE_GIB as u64) << 30 => {
                copied += io::copy(&mut input.by_ref().take(body), file)?;
            }
            _ => return Ok((copied, claimed)),
        }
    }
}
