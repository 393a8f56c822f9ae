//! What each kind of device provides.

use std::ops::Range;
use std::path::Path;

use hsc_host::transport::Base;
use hsc_host::{Bus, BusError, SourceFacts};
use hsc_sim::Position;

use crate::Error;

#[derive(Debug)]
pub(super) struct DeviceKind {
    /// What stands before the colon, and how the help writes what follows it.
    pub scheme: &'static str,
    pub form: &'static str,
    /// Whether the place is a file.
    pub is_file: bool,
    /// Reads what follows the colon as a place and a number, or says how to write it.
    pub parse: fn(&str) -> Result<(&str, u64), String>,
    pub open: fn(&Path, u64, Base) -> Result<Connection, Error>,
}

/// Takes `PLACE[@NUMBER]` apart.
pub(super) fn split(text: &str) -> (&str, Option<&str>) {
    text.rsplit_once('@').map_or((text, None), |(place, number)| (place, Some(number)))
}

/// An open link to a monitor, of any kind.
pub struct Connection {
    pub(super) bus: Box<dyn Bus + Send>,
    pub(crate) name: String,
    pub(crate) position: Option<Position>,
    /// A serial line's rate.
    pub baud: Option<u32>,
    /// Where the registers are mapped. An access there raises `SIGBUS` once the device is gone.
    pub mapping: Option<Range<usize>>,
}

impl Connection {
    pub(super) fn new(bus: impl Bus + Send + 'static) -> Self {
        Self { bus: Box::new(bus), name: String::new(), position: None, baud: None, mapping: None }
    }

    /// What is known so far of the trace that a simulated device plays. Others have none.
    pub fn trace(&self) -> Option<SourceFacts> {
        self.position.as_ref().map(Position::facts)
    }
}

impl Bus for Connection {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        self.bus.read(offset, words)
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        self.bus.write(offset, words)
    }
}
