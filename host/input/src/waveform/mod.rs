//! The transfers of a bus, read from a VCD or FST waveform.
//!
//! Both readers are our own: `wellen` needs a file that it can seek in, and ours take a pipe or an
//! archive. They decode only the bus's few nets, a [`run`] at a time. `fst` has more reasons.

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
mod instants;
mod lane;
mod monitors;
mod naming;
mod nets;
mod options;
mod paths;
mod probes;
mod protocol;
mod reading;
mod role;
mod run;
mod sample;
mod sampler;
mod sources;
mod steps;
mod stopwatch;
mod system;
#[cfg(test)]
mod tests;
mod value;
mod vcd;
mod views;
mod wires;

use std::io::{self, Cursor, Read};

use hsc_host::{Batch, EventSource, SourceFacts, TimeUnit};

use discover::Search;
use dump::DumpFormat;
pub(crate) use dump::{Pace, Source};
use error::Placed;
pub use error::{WaveformError, WaveformFault};
use evidence::Timescale;
use hierarchy::Hierarchy;
use instants::Instants;
use nets::Nets;
pub use options::{AddressUnit, BusProtocol, WaveformOptions};
pub use role::SignalRole;
use sampler::Sampler;
use system::System;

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

/// A bus in a waveform, or all of them, as a source of events.
pub struct Waveform<'a> {
    name: String,
    instants: Instants<'a>,
    nets: Nets,
    buses: Buses,
}

enum Buses {
    /// With a note on those that are not read.
    One(Box<Sampler>, Option<String>),
    All(Box<System>),
}

impl Buses {
    fn find(
        hierarchy: &Hierarchy,
        options: &WaveformOptions,
        timescale: Timescale,
        nets: &mut Nets,
    ) -> Result<Self, WaveformFault> {
        if options.merge_sources && options.source_bits.is_some() {
            return Err(WaveformFault::Clash("--source-bits", "--merge-sources"));
        }
        let search = Search::new(hierarchy, options)?;
        if options.all_buses {
            return Ok(Self::All(Box::new(System::new(search.all()?, options, timescale, nets)?)));
        }
        let (bus, timing, others) = search.one()?;
        Ok(Self::One(Box::new(Sampler::new(bus, timing, options, timescale, nets)?), others))
    }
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
    /// [`Input::open`](crate::Input::open) reads it in place, and can use more threads.
    pub fn open(
        name: &str,
        input: impl Read + Send + 'a,
        options: &WaveformOptions,
    ) -> Result<Self, WaveformError> {
        let source = Source { stream: Box::new(input), file: None, pace: Pace::with(0) };
        Self::from_source(name, source, options)
    }

    pub(crate) fn from_source(
        name: &str,
        source: Source<'a>,
        options: &WaveformOptions,
    ) -> Result<Self, WaveformError> {
        let error = |line, fault| WaveformError { name: name.to_owned(), line, fault };
        let mut head = Vec::new();
        let mut input = contents(source.stream).map_err(|cause| error(None, cause.into()))?;
        let read = input.by_ref().take(HEAD_BYTES).read_to_end(&mut head);
        read.map_err(|cause| error(None, cause.into()))?;
        let format = FORMATS.iter().find(|format| (format.recognises)(&head));
        let format = format.ok_or_else(|| error(None, WaveformFault::NotAWaveform))?;
        let mut hierarchy = Hierarchy::default();
        let stream = Box::new(Cursor::new(head).chain(input));
        let dump = (format.open)(Source { stream, ..source }, &mut hierarchy);
        let mut dump = dump.map_err(|(line, fault)| error(line, fault))?;
        hierarchy.finish();

        let mut nets = Nets::new(options.all_buses);
        let mut facts = SourceFacts::default();
        dump.describe(&mut facts);
        let buses = Buses::find(&hierarchy, options, Timescale(facts.time_unit), &mut nets);
        let buses = buses.map_err(|fault| error(None, explain(fault, hierarchy.omission)))?;
        dump.watch(nets.take_slots());
        Ok(Self { name: name.to_owned(), instants: Instants::new(dump), nets, buses })
    }

    fn read(&mut self, batch: &mut Batch) -> Result<(), Placed> {
        let Self { instants, nets, buses, .. } = self;
        match buses {
            Buses::One(sampler, _) => {
                while !batch.is_full() {
                    if sampler.work(batch)? {
                        continue;
                    }
                    if sampler.has_ended() {
                        break;
                    }
                    let clock = sampler.lone_clock();
                    if !instants
                        .play(nets, clock, |nets, time, line| sampler.observe(nets, time, line))?
                    {
                        sampler.end(nets, instants.time);
                    }
                }
            }
            Buses::All(system) => {
                while !batch.is_full() {
                    if system.work(batch)? {
                        continue;
                    }
                    if system.has_ended {
                        break;
                    }
                    if !instants
                        .play(nets, None, |nets, time, line| system.observe(nets, time, line))?
                    {
                        system.end(nets, instants.time);
                    }
                }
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
        match &self.buses {
            Buses::One(sampler, others) => {
                facts.notes.push(format!("The bus is {}.", sampler.headline()));
                facts.notes.extend(others.clone());
                sampler.describe(&mut facts);
            }
            Buses::All(system) => system.describe(&mut facts),
        }
        self.instants.describe(&mut facts);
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
