//! The transfers of an AXI or Wishbone bus, read from a VCD or FST waveform.
//!
//! Both readers are our own. The libraries for these formats either hold whole signals in memory,
//! or trust the lengths in a damaged file and so panic or abort. Ours keep only the present value
//! of the bus's few nets, and for FST one block of their changes.

mod address;
mod bus;
mod clocks;
mod discover;
mod error;
mod evidence;
mod fst;
mod hierarchy;
mod lane;
mod naming;
mod nets;
mod options;
mod paths;
mod reading;
mod sample;
mod sampler;
mod steps;
mod vcd;

use std::io::{self, Cursor, Read};

use hsc_host::{Batch, EventSource, SourceFacts, TimeUnit};

pub use error::{WaveformError, WaveformFault};
use hierarchy::Hierarchy;
use nets::Nets;
pub use options::{AddressUnit, BusProtocol, SignalRole, WaveformOptions};
use sampler::Sampler;

use crate::contents::contents;

/// How much of a file tells its format, and the most of an archive that is read to get that.
const HEAD_BYTES: u64 = 4096;
const PACKED_HEAD_BYTES: u64 = 16 << 20;

/// How a file in GHDL's own format starts.
const GHW: &[u8] = b"GHDLwave\n";

const PAUSED_NOTE: &str = "Dumping was switched off for a time, whose transfers are unknown.";

/// The value changes of one file format.
trait Dump {
    /// Applies all the changes of the next instant and gives its time, or `None` at the end.
    fn advance(&mut self, nets: &mut Nets) -> Result<Option<u64>, WaveformFault>;

    /// The line that was reached, if the format has lines.
    fn line(&self) -> Option<u64>;

    /// Adds the time unit, and what was odd about the file.
    fn describe(&self, facts: &mut SourceFacts);
}

/// A bus in a waveform, as a source of events.
pub struct Waveform<'a> {
    name: String,
    dump: Box<dyn Dump + Send + 'a>,
    nets: Nets,
    sampler: Sampler,
}

impl<'a> Waveform<'a> {
    /// Tells whether a stream is a waveform, compressed or not, and gives the whole stream back.
    pub fn recognise(mut input: impl Read + Send + 'a) -> (bool, impl Read + Send + 'a) {
        let (mut taken, mut head) = (Vec::new(), Vec::new());
        let recorder =
            Recorder { input: input.by_ref().take(PACKED_HEAD_BYTES), taken: &mut taken };
        // Whoever reads the stream next meets the same fault, and can say more about it.
        let _ = contents(recorder).and_then(|text| text.take(HEAD_BYTES).read_to_end(&mut head));
        let is_waveform = fst::recognises(&head) || vcd::recognises(&head) || head.starts_with(GHW);
        (is_waveform, Cursor::new(taken).chain(input))
    }

    /// Reads the declarations and finds the bus. `name` is what messages call the file.
    ///
    /// FST keeps its declarations at its end, so it is first copied to a temporary file.
    pub fn open(
        name: &str,
        input: impl Read + Send + 'a,
        options: &WaveformOptions,
    ) -> Result<Self, WaveformError> {
        let error = |line, fault| WaveformError { name: name.to_owned(), line, fault };
        let mut head = Vec::new();
        let mut input = contents(input).map_err(|cause| error(None, cause.into()))?;
        let read = input.by_ref().take(HEAD_BYTES).read_to_end(&mut head);
        read.map_err(|cause| error(None, cause.into()))?;
        if head.starts_with(GHW) {
            return Err(error(None, WaveformFault::Ghw));
        }
        let (is_fst, is_vcd) = (fst::recognises(&head), vcd::recognises(&head));
        let input = Cursor::new(head).chain(input);

        let mut hierarchy = Hierarchy::default();
        let dump: Box<dyn Dump + Send> = if is_fst {
            Box::new(fst::Fst::open(input, &mut hierarchy).map_err(|fault| error(None, fault))?)
        } else if is_vcd {
            let mut vcd = vcd::Vcd::new(input);
            vcd.read_header(&mut hierarchy).map_err(|fault| error(vcd.line(), fault))?;
            Box::new(vcd)
        } else {
            return Err(error(None, WaveformFault::NotAWaveform));
        };
        hierarchy.finish();

        let found = discover::choose(&hierarchy, options);
        let (bus, timing) =
            found.map_err(|fault| error(None, explain(fault, hierarchy.omission)))?;
        let mut nets = Nets::default();
        let sampler = Sampler::new(bus, timing, options, &mut nets);
        let sampler = sampler.map_err(|fault| error(None, fault))?;
        Ok(Self { name: name.to_owned(), dump, nets, sampler })
    }

    fn read(&mut self, batch: &mut Batch) -> Result<(), (Option<u64>, WaveformFault)> {
        while !batch.is_full() {
            if self.sampler.work(batch)? {
                continue;
            }
            if self.sampler.has_ended() {
                break;
            }
            self.nets.settle();
            match self.dump.advance(&mut self.nets).map_err(|fault| (self.dump.line(), fault))? {
                Some(time) => self.sampler.observe(&self.nets, time, self.dump.line()),
                None => self.sampler.end(&self.nets),
            }
        }
        Ok(())
    }
}

/// Prefers the reason why signals are missing to the bare fact that they are.
fn explain(fault: WaveformFault, omission: Option<WaveformFault>) -> WaveformFault {
    match (fault, omission) {
        (WaveformFault::NoBus, Some(omission)) => omission,
        (
            WaveformFault::UnknownPrefix { .. } | WaveformFault::UnknownSignal { .. },
            Some(omission @ WaveformFault::ExtendedVcd),
        ) => omission,
        (fault, _) => fault,
    }
}

impl EventSource for Waveform<'_> {
    type Error = WaveformError;

    fn name(&self) -> &str {
        &self.name
    }

    fn fill(&mut self, batch: &mut Batch) -> Result<(), WaveformError> {
        self.read(batch).map_err(|(line, fault)| WaveformError {
            name: self.name.clone(),
            line,
            fault,
        })
    }

    fn facts(&self) -> SourceFacts {
        let mut facts = SourceFacts::default();
        facts.time_unit = Some(TimeUnit::Ticks);
        self.sampler.describe(&mut facts);
        self.dump.describe(&mut facts);
        facts
    }
}

/// Keeps a copy of what is read.
struct Recorder<'a, R> {
    input: R,
    taken: &'a mut Vec<u8>,
}

impl<R: Read> Read for Recorder<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        self.taken.extend_from_slice(&buffer[..count]);
        Ok(count)
    }
}
