//! What a waveform's file format has to do.

use std::fs::File;
use std::io::Read;

use fearless_simd::Level;
use hsc_host::SourceFacts;

use super::error::Placed;
use super::hierarchy::Hierarchy;
use super::run::{Run, Slots};

pub const PAUSED_NOTE: &str = "Dumping was switched off for a time, whose transfers are unknown.";

/// The value changes of one file format.
pub trait Dump: Send {
    /// Comes once, before the first run.
    fn watch(&mut self, slots: Slots);

    /// Overwrites `run` with the next changes. It is not called again after a run with an ending.
    fn fill(&mut self, run: &mut Run);

    /// Adds the time unit, and what was odd about the file.
    fn describe(&self, facts: &mut SourceFacts);
}

/// How the work is shared out. No result depends on it.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// The threads that may decode ahead.
    pub helpers: usize,
    /// How much of a VCD is read at a time.
    pub chunk_bytes: usize,
    /// How many of an FST's times are decoded at once.
    pub run_instants: usize,
    /// The instructions with which a VCD's lines are scanned. With none, every word is parsed.
    pub scan: Option<Level>,
}

impl Pace {
    /// A chunk or a run stays in a core's own cache.
    pub fn with(helpers: usize) -> Self {
        Self { helpers, chunk_bytes: 256 << 10, run_instants: 2048, scan: Some(Level::new()) }
    }
}

/// A waveform's bytes.
pub struct Source<'a> {
    pub stream: Stream<'a>,
    /// The regular file that they come from, perhaps out of an archive.
    pub file: Option<File>,
    pub pace: Pace,
}

pub type Stream<'a> = Box<dyn Read + Send + 'a>;
type Opened<'a> = Result<Box<dyn Dump + 'a>, Placed>;

/// A row of the table of file formats.
pub struct DumpFormat {
    /// Whether a file that starts so is of this format.
    pub recognises: fn(&[u8]) -> bool,
    /// Reads the declarations.
    pub open: for<'a> fn(Source<'a>, &mut Hierarchy) -> Opened<'a>,
}
