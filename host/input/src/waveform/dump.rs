//! What a waveform's file format has to do.

use std::io::Read;

use hsc_host::SourceFacts;

use super::error::WaveformFault;
use super::hierarchy::Hierarchy;
use super::nets::Nets;

pub const PAUSED_NOTE: &str = "Dumping was switched off for a time, whose transfers are unknown.";

/// The value changes of one file format.
pub trait Dump: Send {
    /// Applies all the changes of the next instant and gives its time, or `None` at the end.
    fn advance(&mut self, nets: &mut Nets) -> Result<Option<u64>, WaveformFault>;

    /// The line that was reached, if the format has lines.
    fn line(&self) -> Option<u64>;

    /// Adds the time unit, and what was odd about the file.
    fn describe(&self, facts: &mut SourceFacts);
}

/// A fault and its line.
pub type Placed = (Option<u64>, WaveformFault);

type Stream<'a> = Box<dyn Read + Send + 'a>;
type Opened<'a> = Result<Box<dyn Dump + 'a>, Placed>;

/// A row of the table of file formats.
pub struct DumpFormat {
    /// Whether a file that starts so is of this format.
    pub recognises: fn(&[u8]) -> bool,
    /// Reads the declarations.
    pub open: for<'a> fn(Stream<'a>, &mut Hierarchy) -> Opened<'a>,
}
