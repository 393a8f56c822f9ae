//! The transfers of a bus, read from a VCD or FST waveform.
//!
//! Both readers are our own: `wellen` needs a file that it can seek in, and ours take a pipe or an
//! archive. They keep only the present value of the bus's few nets. `fst` has the measurements.

mod address;
mod bus;
mod clocks;
mod costs;
mod discover;
mod dump;
mod error;
mod evidence;
mod fst;
mod hierarchy;
mod lane;
mod naming;
mod nets;
mod options;
mod paths;
mod probes;
mod protocol;
mod reading;
mod role;
mod sample;
mod sampler;
mod sources;
mod steps;
mod stopwatch;
mod vcd;
mod views;

use std::io::{self, Cursor, Read};

use hsc_host::{Batch, EventSource, SourceFacts, TimeUnit};

use dump::{Dump, DumpFormat, Placed};
pub use error::{WaveformError, WaveformFault};
use evidence::Timescale;
use hierarchy::Hierarchy;
use nets::Nets;
pub use options::{AddressUnit, BusProtocol, WaveformOptions};
pub use role::SignalRole;
use sampler::Sampler;

use crate::contents::contents;

/// How much of a file tells its format, and the most of an archive that is read to get that.
const HEAD_BYTES: u64 = 4096;
const PACKED_HEAD_BYTES: u64 = 16 << 20;

/// GHDL's own format is known only to be refused with advice.
const GHW: DumpFormat = DumpFormat {
    recognises: |head| head.starts_with(b"GHDLwave\n"),
    open: |_, _| Err((None, WaveformFault::Ghw)),
};

/// The first that recognises a file reads it.
const FORMATS: [DumpFormat; 3] = [GHW, fst::FST, vcd::VCD];

/// A bus in a waveform, as a source of events.
pub struct Waveform<'a> {
    name: String,
    dump: Box<dyn Dump + 'a>,
    nets: Nets,
    sampler: Sampler,
    /// A note on the buses that are not read.
    others: Option<String>,
}

impl<'a> Waveform<'a> {
    /// Tells whether a stream is a waveform, compressed or not, and gives the whole stream back.
    pub fn recognise(mut input: impl Read + Send + 'a) -> (bool, impl Read + Send + 'a) {
        let (mut taken, mut head) = (Vec::new(), Vec::new());
        let recorder = Tee { input: input.by_ref().take(PACKED_HEAD_BYTES), taken: &mut taken };
        // Whoever reads the stream next meets the same fault, and can say more about it.
        let _ = contents(recorder).and_then(|text| text.take(HEAD_BYTES).read_to_end(&mut head));
        let is_waveform = FORMATS.iter().any(|format| (format.recognises)(&head));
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
        let format = FORMATS.iter().find(|format| (format.recognises)(&head));
        let format = format.ok_or_else(|| error(None, WaveformFault::NotAWaveform))?;
        let mut hierarchy = Hierarchy::default();
        let dump = (format.open)(Box::new(Cursor::new(head).chain(input)), &mut hierarchy);
        let dump = dump.map_err(|(line, fault)| error(line, fault))?;
        hierarchy.finish();

        let found = discover::choose(&hierarchy, options);
        let (bus, timing, others) =
            found.map_err(|fault| error(None, explain(fault, hierarchy.omission)))?;
        let mut nets = Nets::default();
        let mut facts = SourceFacts::default();
        dump.describe(&mut facts);
        let sampler = Sampler::new(bus, timing, options, Timescale(facts.time_unit), &mut nets);
        let sampler = sampler.map_err(|fault| error(None, fault))?;
        Ok(Self { name: name.to_owned(), dump, nets, sampler, others })
    }

    fn read(&mut self, batch: &mut Batch) -> Result<(), Placed> {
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
        facts.notes.extend(self.others.clone());
        self.dump.describe(&mut facts);
        facts
    }
}

/// Keeps a copy of what is read.
struct Tee<'a, R> {
    input: R,
    taken: &'a mut Vec<u8>,
}

impl<R: Read> Read for Tee<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        self.taken.extend_from_slice(&buffer[..count]);
        Ok(count)
    }
}
