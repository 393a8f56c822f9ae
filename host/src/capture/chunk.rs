//! The framing: a preamble, then chunks that each check themselves.

use std::io::{self, BufReader, Read};

use super::{CaptureError, Damage, MAGIC};

pub(super) const MAJOR: u16 = 1;
/// Marks records that are not in their profile's own format. Releases that know no formats would
/// misread those, and this makes them ask for an update.
pub(super) const MAJOR_OF_OTHER_FORMATS: u16 = 2;
const MINOR: u16 = 5;
const PREAMBLE_BYTES: usize = MAGIC.len() + 4;
const HEAD_BYTES: usize = 12;
const CHECK_BYTES: usize = 4;
/// Bounds a reader's memory.
const LARGEST_PAYLOAD: usize = 4 << 20;
/// Far more than is written between two syncs, and a bound on the time for an endless input.
const MOST_ZEROS: usize = 256 << 20;

pub(super) type Kind = [u8; 4];
pub(super) const HEADER: Kind = *b"HEAD";
pub(super) const RECORDS: Kind = *b"RECS";
pub(super) const TOTALS: Kind = *b"TOTL";
pub(super) const EPOCH: Kind = *b"EPOC";
pub(super) const FACTS: Kind = *b"FACT";
pub(super) const METERED: Kind = *b"METR";
pub(super) const STATIC_LOST: Kind = *b"MISS";
pub(super) const CACHE_USE: Kind = *b"CACH";
pub(super) const HANDOVERS: Kind = *b"HAND";
pub(super) const END: Kind = *b"DONE";

pub(super) fn preamble(major: u16) -> Vec<u8> {
    [&MAGIC[..], &major.to_le_bytes(), &MINOR.to_le_bytes()].concat()
}

/// A damaged length must not pass for a cut, so the head has a check of its own. It covers the
/// offset too, which exposes a chunk that was dropped or repeated.
fn head_check(offset: u64, kind_and_length: &[u8]) -> [u8; CHECK_BYTES] {
    crc32fast::hash(&[&offset.to_le_bytes()[..], kind_and_length].concat()).to_le_bytes()
}

/// The bytes of a chunk that is to start at `offset`.
pub(super) fn frame(offset: u64, kind: Kind, payload: &[u8]) -> io::Result<Vec<u8>> {
    if payload.len() > LARGEST_PAYLOAD {
        let problem = format!("a capture's chunk holds at most {LARGEST_PAYLOAD} bytes");
        return Err(io::Error::new(io::ErrorKind::InvalidInput, problem));
    }
    let head = [kind, (payload.len() as u32).to_le_bytes()].concat();
    let check = crc32fast::hash(payload).to_le_bytes();
    Ok([&head[..], &head_check(offset, &head), payload, &check].concat())
}

/// Reads one chunk at a time.
#[derive(Debug)]
pub(super) struct Chunks<R> {
    input: BufReader<R>,
    pub major: u16,
    /// Where the chunk that was last asked for starts.
    pub offset: u64,
    next_offset: u64,
    pub payload: Vec<u8>,
}

impl<R: Read> Chunks<R> {
    pub fn open(input: R) -> Result<Self, CaptureError> {
        let offset = PREAMBLE_BYTES as u64;
        let mut chunks = Self {
            input: BufReader::new(input),
            major: 0,
            offset,
            next_offset: offset,
            payload: Vec::new(),
        };
        let whole = chunks.fill(PREAMBLE_BYTES)?;
        let found = &chunks.payload;
        if found.iter().zip(MAGIC).any(|(&found, wanted)| found != wanted) {
            return Err(CaptureError::NotACapture);
        }
        if !whole {
            return Err(CaptureError::NoHeader);
        }
        match u16::from_le_bytes([found[MAGIC.len()], found[MAGIC.len() + 1]]) {
            major @ (MAJOR | MAJOR_OF_OTHER_FORMATS) => Ok(Self { major, ..chunks }),
            other => Err(CaptureError::Version(other)),
        }
    }

    /// The next chunk's kind, or `None` if no whole chunk is left.
    pub fn next(&mut self) -> Result<Option<Kind>, CaptureError> {
        self.offset = self.next_offset;
        if !self.fill(HEAD_BYTES)? {
            return Ok(None);
        }
        let (fields, _) = self.payload.as_chunks::<4>();
        let (kind, length, check) = (fields[0], u32::from_le_bytes(fields[1]) as usize, fields[2]);
        if check != head_check(self.offset, &self.payload[..HEAD_BYTES - CHECK_BYTES]) {
            return match self.only_zeros_are_left()? {
                true => Ok(None),
                false => Err(self.damaged(Damage::Checksum)),
            };
        }
        if length > LARGEST_PAYLOAD {
            return Err(self.damaged(Damage::Field("length")));
        }
        if !self.fill(length + CHECK_BYTES)? {
            return Ok(None);
        }
        let check = self.payload.split_off(length);
        if check != crc32fast::hash(&self.payload).to_le_bytes() {
            return Err(self.damaged(Damage::Checksum));
        }
        self.next_offset += (HEAD_BYTES + length + CHECK_BYTES) as u64;
        Ok(Some(kind))
    }

    pub fn expect_end(&mut self) -> Result<(), CaptureError> {
        self.offset = self.next_offset;
        if self.fill(1)? { Err(self.damaged(Damage::AfterEnd)) } else { Ok(()) }
    }

    pub fn damaged(&self, damage: Damage) -> CaptureError {
        CaptureError::Damaged { offset: self.offset, damage }
    }

    /// After a power cut, a file system may give a file its new length but not its new bytes.
    fn only_zeros_are_left(&mut self) -> io::Result<bool> {
        let mut zeros = 0;
        while !self.payload.is_empty() {
            zeros += self.payload.len();
            if zeros > MOST_ZEROS || self.payload != vec![0; self.payload.len()] {
                return Ok(false);
            }
            self.fill(LARGEST_PAYLOAD)?;
        }
        Ok(true)
    }

    /// Whether there were so many bytes.
    fn fill(&mut self, bytes: usize) -> io::Result<bool> {
        self.payload.clear();
        Ok(self.input.by_ref().take(bytes as u64).read_to_end(&mut self.payload)? == bytes)
    }
}
