//! One of a waveform's buses.

use super::copies::Shadow;
use super::strobes::Strobes;
use crate::waveform::discover::Found;
use crate::waveform::error::{Placed, WaveformFault};
use crate::waveform::evidence::Timescale;
use crate::waveform::nets::Nets;
use crate::waveform::options::WaveformOptions;
use crate::waveform::protocol::Units;
use crate::waveform::sampler::Sampler;
use crate::waveform::sources::Sources;

pub enum Standing {
    /// None of its transfers has been passed on.
    New,
    /// With its first source.
    Counted(u16),
    Copy(Shadow),
}

pub struct Member {
    /// Or why it cannot be read.
    pub sampler: Result<Sampler, WaveformFault>,
    pub standing: Standing,
    pub name: String,
    pub place: String,
    /// The places of the same nets in other scopes.
    pub aliases: Vec<String>,
    /// The members that are taken for it.
    pub copies: Vec<usize>,
    /// How many it takes.
    pub sources: u32,
    /// It has ids, which make no difference to its one source.
    pub has_merged_ids: bool,
    pub strobes: Strobes,
    pub seen: u64,
    pub lost: u64,
    pub doubts: Vec<String>,
}

impl Member {
    pub fn new(
        Found { bus, aliases, timing }: Found,
        options: &WaveformOptions,
        timescale: Timescale,
        nets: &mut Nets,
    ) -> Self {
        let mut options = options.clone();
        options.source_limit = None;
        if Sources::new(&bus, &options).is_err() {
            options.source_bits = None;
        }
        let has_ids = Sources::new(&bus, &options).is_ok_and(|it| it.are_told_apart());
        options.merge_sources = options.source_bits.is_none();
        options.address_unit.take_if(|_| bus.protocol.row().units == Units::Bytes);
        Self {
            standing: Standing::New,
            name: String::new(),
            place: bus.place(),
            aliases,
            copies: Vec::new(),
            sources: options.source_bits.map_or(1, |bits| 2_u32.saturating_pow(bits.width())),
            has_merged_ids: has_ids && options.merge_sources,
            strobes: Strobes::new(&bus, nets),
            seen: 0,
            lost: 0,
            doubts: Vec::new(),
            sampler: timing.and_then(|timing| Sampler::new(bus, timing, &options, timescale, nets)),
        }
    }

    pub fn sampler(&self) -> Option<&Sampler> {
        self.sampler.as_ref().ok()
    }

    /// Whether it is read, and as a bus of its own.
    pub fn is_listed(&self) -> bool {
        self.sampler.is_ok() && !matches!(self.standing, Standing::Copy(_))
    }

    pub fn observe(&mut self, nets: &Nets, time: u64, line: Option<u64>) {
        self.strobes.observe(nets, time);
        if let Ok(sampler) = &mut self.sampler {
            sampler.observe(nets, time, line);
        }
    }

    /// A fault ends the reading of this bus alone.
    fn attempt(&mut self, step: impl FnOnce(&mut Sampler) -> Result<(), WaveformFault>) {
        if let Ok(sampler) = &mut self.sampler
            && let Err(fault) = step(sampler)
        {
            self.sampler = Err(fault);
        }
    }

    pub fn feed(&mut self) {
        self.attempt(|sampler| {
            while sampler.feed()? {}
            Ok(())
        });
    }

    /// Settles its reading, and tells whether it holds any transfer under that.
    pub fn choose(&mut self) -> Result<bool, Placed> {
        self.attempt(Sampler::choose);
        let Ok(sampler) = &mut self.sampler else { return Ok(false) };
        let has_transfers = sampler.preview().next().is_some();
        while !has_transfers && sampler.pop(false)?.is_some() {}
        Ok(has_transfers)
    }

    pub fn conclude(&mut self) {
        self.attempt(Sampler::choose);
        if let Ok(sampler) = &mut self.sampler
            && let Err(fault) = sampler.conclude()
        {
            self.doubts
                .push(format!("Its later traffic does not fit its reading: {}.", one_line(&fault)));
        }
    }
}

/// A fault without its list of options, for a note.
pub fn one_line(fault: &WaveformFault) -> String {
    fault.to_string().replacen(":\n  ", ": ", 1).replace("\n  ", ", or ")
}
