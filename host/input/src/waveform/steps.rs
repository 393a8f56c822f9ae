//! The samples of a waveform that has no clock, as a logic analyser writes it: one a time step,
//! of which only those that differ from the last need be in the file.

use std::collections::VecDeque;

use super::clocks::clock_option;
use super::error::WaveformFault;
use super::hierarchy::{Signal, limit};
use super::nets::{Change, Nets, Probe};
use super::protocol::Protocol;
use super::sample::Sample;

/// The instants from which the length of a step is told.
const SURVEYED: usize = 1 << 16;
const LONGEST_RUN: usize = 1 << 24;

/// A signal that has changed at every instant so far, as a clock would.
struct Suspect {
    path: String,
    probe: Probe,
}

#[derive(Default)]
pub struct Steps {
    /// Each stands until the next.
    samples: VecDeque<Sample>,
    pub step: Option<u64>,
    /// Unless the user or the file says that these are samples, their times have to show it.
    suspects: Option<Vec<Suspect>>,
    first: Option<u64>,
    /// The greatest common divisor of the times between the bus's changes, and the last of those.
    rhythm: (u64, Option<u64>),
}

impl Steps {
    pub fn new(suspects: Option<Vec<Signal>>, nets: &mut Nets) -> Self {
        let watch = |signal: Signal| Suspect { probe: nets.watch(&signal), path: signal.path };
        Self {
            suspects: suspects.map(|all| all.into_iter().map(watch).collect()),
            ..Self::default()
        }
    }

    pub fn push(&mut self, sample: Sample, change: Change, nets: &Nets) {
        if self.first.is_none() && change == Change::None {
            return;
        }
        if *self.first.get_or_insert(sample.time) != sample.time {
            if let Some(suspects) = &mut self.suspects {
                suspects.retain(|one| nets.before(&one.probe) != nets.after(&one.probe));
            }
            if change != Change::None {
                let since = sample.time - self.rhythm.1.unwrap_or(sample.time);
                self.rhythm = (divisor(self.rhythm.0, since), Some(sample.time));
            }
        }
        self.samples.push_back(sample);
    }

    /// The time of the first sample that has not been taken.
    pub fn front(&self) -> Option<u64> {
        self.samples.front().map(|sample| sample.time)
    }

    /// The samples that could be taken.
    pub fn held(&self) -> usize {
        self.step.map_or(0, |_| self.samples.len())
    }

    /// The next sample, once it is known how long it stands.
    pub fn pop(
        &mut self,
        has_ended: bool,
        protocol: &Protocol,
    ) -> Result<Option<Sample>, WaveformFault> {
        let step = match self.step {
            Some(step) => step,
            None if has_ended || self.samples.len() >= SURVEYED => {
                *self.step.insert(self.survey()?)
            }
            None => return Ok(None),
        };
        let Some(next) = self.samples.get(1).map(|next| next.time) else {
            return Ok(self.samples.pop_front_if(|_| has_ended));
        };
        let sample = self.samples[0];
        let span = next - sample.time;
        if !span.is_multiple_of(step) || self.suspects.is_some() && span != step {
            let evidence = format!("the time {next} breaks the rhythm of one sample in {step}");
            return Err(WaveformFault::unclear(evidence, &["--clock PATH"]));
        }
        let is_quiet = protocol.is_quiet(&sample);
        if span <= step || is_quiet {
            return Ok(self.samples.pop_front());
        }
        limit((span / step) as usize, LONGEST_RUN, "equal samples of a busy bus")?;
        self.samples[0].time += step;
        Ok(Some(sample))
    }

    fn survey(&self) -> Result<u64, WaveformFault> {
        let pairs = self.samples.iter().zip(self.samples.iter().skip(1));
        let mut spans = pairs.map(|(one, next)| next.time - one.time);
        let step = spans.clone().fold(0, divisor);
        match &self.suspects {
            Some(suspects)
                if !suspects.is_empty()
                    || step == 0
                    || step != self.rhythm.0
                    || spans.any(|span| span != step) =>
            {
                let options = suspects.iter().take(5).map(|one| clock_option(&one.path));
                Err(WaveformFault::UnknownClock(options.collect()))
            }
            _ => Ok(step.max(1)),
        }
    }
}

fn divisor(one: u64, other: u64) -> u64 {
    if other == 0 { one } else { divisor(other, one % other) }
}
