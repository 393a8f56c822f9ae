//! Why a capture cannot be read.

use std::io;

use super::chunk::MAJOR;
use crate::{RecordError, SinkError};

/// Why a capture cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CaptureError {
    /// The file cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is something else.
    #[error("not a capture: make one from a trace with `hsc run TRACE -o CAPTURE`")]
    NotACapture,
    /// Another release wrote it, in a way that this one cannot read.
    #[error("a capture of format version {0}, but this hsc reads version {MAJOR}: update hsc")]
    Version(u16),
    /// Its records have a format that came after this reader.
    #[error("a capture with records of format {0}, which this hsc cannot read: update hsc")]
    RecordFormat(u32),
    /// Not even the first chunk is whole.
    #[error("cut off inside its header, so it holds no counts: copy or record it again")]
    NoHeader,
    /// A chunk is not as it was written.
    #[error(
        "damaged in the chunk at byte {offset}: {damage}; copy it again, or keep its first \
         {offset} bytes to read what comes before"
    )]
    Damaged {
        /// Where the chunk starts.
        offset: u64,
        /// What is wrong.
        damage: Damage,
    },
    /// The caller's sink refused something.
    #[error(transparent)]
    Sink(#[from] SinkError),
}

/// What is wrong with a chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Damage {
    /// Its bytes or its place have changed.
    #[error("the checksum does not match")]
    Checksum,
    /// A field is missing or impossible.
    #[error("its {0} is not valid")]
    Field(&'static str),
    /// It holds something that is no record.
    #[error(transparent)]
    Record(RecordError),
    /// The final totals count other events than the records do.
    #[error("the totals have {counted} counted events, but the records {recorded}")]
    Audit {
        /// What the totals say.
        counted: u64,
        /// The sum of the records of FRL_dyn or FRL_map.
        recorded: u64,
    },
    /// Something follows the last chunk.
    #[error("it follows the end of the capture")]
    AfterEnd,
}
