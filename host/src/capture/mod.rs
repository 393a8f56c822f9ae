//! Capture files: a monitor's records, with all that is needed to understand them.
//!
//! A capture is a sequence of checksummed chunks, and is only ever appended to.
//!
//! ```
//! use hsc_host::capture::{CaptureReader, CaptureWriter, Header};
//! use hsc_host::{Record, RecordSink, Settings, Totals};
//! use hsc_regmap::{Monitors, Profile};
//!
//! let header = Header::new(Profile::CLASSIC, Monitors::Dynamic, Settings::default());
//! let record = Record::unpack(&[0x0207_0002, 0x400], &Profile::CLASSIC)?;
//! let mut writer = CaptureWriter::new(Vec::new(), &header)?;
//! writer.accept(&[record])?;
//! let file = writer.finish(Totals { seen: 2, counted: 2, filtered: 0, lost: 0 })?;
//!
//! let mut records = Vec::new();
//! let summary = CaptureReader::open(&file[..])?.read_into(&mut records)?;
//! assert_eq!((records, summary.cut_at), (vec![record], None));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chunk;
mod error;
mod flushes;
mod front;
mod header;
mod map;
mod payload;
mod progress;
mod reader;
mod recorder;
mod saved;
mod taps;
mod writer;

pub use error::{CaptureError, Damage};
pub use header::{CaptureId, CounterName, Header};
pub use progress::Progress;
pub use reader::{CaptureReader, Summary};
pub use recorder::{Recorder, RecorderError};
pub use writer::{CaptureWriter, Durable};

/// The first bytes of every capture. A transfer as text changes them.
pub const MAGIC: [u8; 8] = *b"\x89HSC\r\n\x1a\n";
