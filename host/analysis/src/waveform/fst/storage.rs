//! An FST file where it can be read in any order.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::ops::Range;

use flate2::read::GzDecoder;

use super::bytes::{Bytes, LARGEST_PART};
use crate::waveform::WaveformFault;

/// The kind of the block that holds a whole file in gzip, and the length of its header.
pub const WRAPPER: u8 = 254;
pub const WRAPPER_BYTES: usize = 17;

pub struct Storage {
    file: File,
    pub length: u64,
}

impl Storage {
    pub fn copy_of(mut input: impl Read) -> Result<Self, WaveformFault> {
        let mut file = tempfile::tempfile().map_err(WaveformFault::Copy)?;
        let mut head = [0; WRAPPER_BYTES];
        let copied = input.read_exact(&mut head).and_then(|()| match head[0] {
            WRAPPER => io::copy(&mut GzDecoder::new(input), &mut file),
            _ => io::copy(&mut head.chain(input), &mut file),
        });
        let length = copied.map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => WaveformFault::CutHeader,
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => WaveformFault::Copy(error),
            _ => error.into(),
        })?;
        Ok(Self { file, length })
    }

    pub fn read(&self, range: Range<u64>) -> Option<Vec<u8>> {
        let count = range.end.checked_sub(range.start)?;
        if range.end > self.length || count > LARGEST_PART {
            return None;
        }
        let mut bytes = vec![0; count as usize];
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
