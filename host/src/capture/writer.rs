//! Appends to a capture.

use std::fs::File;
use std::io::{self, Write};

use hsc_regmap::Profile;

use super::front::{encode_handovers, encode_uses};
use super::map::encode_sums;
use super::payload::{encode_epoch, encode_facts, encode_totals};
use super::{Header, chunk};
use crate::record::with_constant;
use crate::{MapRecord, Mark, Record, RecordSink, SinkError, Totals};

/// Records are gathered up to this size, which bounds what a cut takes with it.
const GATHERED_BYTES: usize = 64 << 10;
/// The rows of a list in one chunk.
const ROWS_A_CHUNK: usize = 4096;

/// Writes a capture as records come. Without [`finish`](Self::finish) it is incomplete.
///
/// As a [`RecordSink`] it gathers records in memory. A live recorder calls [`sync`](Self::sync)
/// before it lets the driver free them. After one failed write it refuses all others, so the
/// file is then cut off and not damaged.
#[derive(Debug)]
pub struct CaptureWriter<W> {
    out: W,
    profile: Profile,
    takes_map: bool,
    offset: u64,
    gathered: Vec<u8>,
    failed: bool,
}

impl<W: Write> CaptureWriter<W> {
    /// Starts a capture.
    pub fn new(mut out: W, header: &Header) -> io::Result<Self> {
        let profile = header.packing().map_err(|_| {
            let problem = format!("the record format is too narrow for profile {}", header.profile);
            io::Error::new(io::ErrorKind::InvalidInput, problem)
        })?;
        let preamble = chunk::preamble(header.major_version());
        out.write_all(&preamble)?;
        let offset = preamble.len() as u64;
        let takes_map = header.map.is_some();
        let mut writer =
            Self { out, profile, takes_map, offset, gathered: Vec::new(), failed: false };
        writer.write(chunk::HEADER, &header.encode())?;
        Ok(writer)
    }

    /// Hands all that it has taken to the output, as whole chunks.
    pub fn flush(&mut self) -> io::Result<()> {
        self.write_gathered()?;
        self.guarded(W::flush)
    }

    /// Ends the capture of a flushed monitor, and gives the output back.
    pub fn finish(mut self, totals: Totals) -> io::Result<W> {
        self.write_gathered()?;
        self.write(chunk::END, &encode_totals(&totals))?;
        self.flush()?;
        Ok(self.out)
    }

    #[inline(always)]
    fn gather(&mut self, records: &[Record], profile: &Profile) -> Result<(), SinkError> {
        for record in records {
            let append = |word: u32| self.gathered.extend_from_slice(&word.to_le_bytes());
            record.give_words(profile, append).map_err(SinkError::new)?;
            self.write_if_full()?;
        }
        Ok(())
    }

    #[inline(always)]
    fn write_if_full(&mut self) -> Result<(), SinkError> {
        if self.gathered.len() >= GATHERED_BYTES {
            self.write_gathered().map_err(cannot_write)?;
        }
        Ok(())
    }

    fn write_mark(&mut self, kind: chunk::Kind, payload: &[u8]) -> Result<(), SinkError> {
        self.write_gathered().and_then(|()| self.write(kind, payload)).map_err(cannot_write)
    }

    fn write_gathered(&mut self) -> io::Result<()> {
        match std::mem::take(&mut self.gathered) {
            records if records.is_empty() => Ok(()),
            records => self.write(chunk::RECORDS, &records),
        }
    }

    fn write(&mut self, kind: chunk::Kind, payload: &[u8]) -> io::Result<()> {
        let bytes = chunk::frame(self.offset, kind, payload)?;
        self.offset += bytes.len() as u64;
        self.guarded(|out| out.write_all(&bytes))
    }

    /// Writes at least one chunk, since an empty list says something too.
    fn write_rows<T>(
        &mut self,
        kind: chunk::Kind,
        rows: &[T],
        encode: fn(&[T]) -> Vec<u8>,
    ) -> Result<(), SinkError> {
        let mut parts = rows.chunks(ROWS_A_CHUNK).chain(rows.is_empty().then_some(rows));
        parts.try_for_each(|part| self.write_mark(kind, &encode(part)))
    }

    fn guarded(&mut self, action: impl FnOnce(&mut W) -> io::Result<()>) -> io::Result<()> {
        if self.failed {
            return Err(io::Error::other("an earlier write to the capture failed"));
        }
        action(&mut self.out).inspect_err(|_| self.failed = true)
    }
}

/// An output that can make sure of what was written to it.
pub trait Durable: Write {
    /// Returns once all that was written would outlast a power cut.
    fn sync(&mut self) -> io::Result<()>;
}

impl Durable for File {
    fn sync(&mut self) -> io::Result<()> {
        match self.sync_data() {
            // A pipe has no disk behind it.
            Err(error) if error.kind() == io::ErrorKind::InvalidInput => Ok(()),
            synced => synced,
        }
    }
}

/// For a capture that need not outlast its process.
impl Durable for &mut Vec<u8> {
    fn sync(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<W: Durable> CaptureWriter<W> {
    /// Returns once all that it has taken is on the disk.
    pub fn sync(&mut self) -> io::Result<()> {
        self.flush()?;
        self.guarded(W::sync)
    }
}

impl<W: Write> RecordSink for CaptureWriter<W> {
    fn accept(&mut self, records: &[Record]) -> Result<(), SinkError> {
        self.guarded(|_| Ok(())).map_err(cannot_write)?;
        let profile = self.profile;
        with_constant(
            &profile,
            #[inline(always)]
            |profile| self.gather(records, profile),
        )
    }

    fn accept_map(&mut self, records: &[MapRecord]) -> Result<(), SinkError> {
        self.guarded(|_| Ok(())).map_err(cannot_write)?;
        if !self.takes_map {
            return Err(cannot_write(io::Error::other("its header has no settings of FRL_map")));
        }
        for record in records {
            let words = record.pack(&self.profile).map_err(SinkError::new)?;
            self.gathered.extend(words.into_iter().flat_map(u32::to_le_bytes));
            self.write_if_full()?;
        }
        Ok(())
    }

    fn mark(&mut self, mark: Mark<'_>) -> Result<(), SinkError> {
        let (kind, payload) = match mark {
            Mark::Totals(totals) => (chunk::TOTALS, encode_totals(&totals)),
            Mark::Epoch(epoch) => (chunk::EPOCH, encode_epoch(&epoch)),
            Mark::Facts(facts) => (chunk::FACTS, encode_facts(facts)),
            Mark::StaticLost(events) => (chunk::STATIC_LOST, events.to_le_bytes().to_vec()),
            Mark::Metered(sums) => return self.write_rows(chunk::METERED, sums, encode_sums),
            Mark::CacheUse(rows) => return self.write_rows(chunk::CACHE_USE, rows, encode_uses),
            Mark::Handovers(rows) => {
                return self.write_rows(chunk::HANDOVERS, rows, encode_handovers);
            }
        };
        self.write_mark(kind, &payload)
    }
}

pub(super) fn cannot_write(cause: io::Error) -> SinkError {
    SinkError::new(io::Error::new(cause.kind(), format!("cannot write the capture: {cause}")))
}
