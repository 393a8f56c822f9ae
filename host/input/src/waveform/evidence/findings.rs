//! What single clocks show: breaches of the protocol, and traffic that is not counted.

use hsc_host::TimeUnit;

use super::reset::Polarity;
use crate::waveform::sample::Sample;

/// The clocks with a request after which an answer is no longer put down to an unseen one. Until
/// then no event has left the reader, so latencies can still be withdrawn.
const UNSURE_REQUESTS: u64 = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Finding {
    /// What broke the protocol, as a clause.
    Breach(&'static str),
    /// Something legal that makes the counts unsure or incomplete, as the subject of a count.
    Doubt(&'static str),
    /// The same, if it does them no harm.
    Remark(&'static str),
}

/// What is known of the bus before its present run of samples.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Start {
    /// It was reset, so nothing was in flight.
    Reset,
    /// The waveform starts at time 0, with a quiet bus.
    #[default]
    Quiet,
    /// It starts at time 0, but with a request or an answer, as a part of a longer one might.
    Unsure,
    /// The bus ran unseen.
    Late,
}

#[derive(Default)]
pub struct Findings {
    pub start: Start,
    /// For each of `Polarity::BOTH`: each kind, the time of its first and its count.
    tallies: [Vec<(Finding, u64, u64)>; 2],
    reset: Option<bool>,
    has_begun: bool,
    requests: u64,
}

impl Findings {
    /// Comes first for each sample. Tells whether the reset has changed, in either direction.
    #[inline]
    pub fn begin(&mut self, sample: &Sample) -> bool {
        if let Start::Quiet | Start::Unsure = self.start {
            let asks = sample.asks();
            self.requests += u64::from(asks);
            if !std::mem::replace(&mut self.has_begun, true) && asks {
                self.start = Start::Unsure;
            } else if self.requests >= UNSURE_REQUESTS {
                self.start = Start::Quiet;
            }
        }
        let before = std::mem::replace(&mut self.reset, sample.reset());
        let is_edge = before.zip(self.reset).is_some_and(|(before, now)| before != now);
        if is_edge {
            self.start = Start::Reset;
        }
        is_edge
    }

    /// Whether transfers may be under way that the waveform does not show.
    pub fn may_be_amid(&self) -> bool {
        matches!(self.start, Start::Unsure | Start::Late)
    }

    #[cold]
    pub fn add(&mut self, sample: &Sample, finding: Finding) {
        for polarity in Polarity::BOTH.into_iter().filter(|it| !it.holds(sample.reset())) {
            let tallies = &mut self.tallies[polarity as usize];
            match tallies.iter_mut().find(|(known, ..)| *known == finding) {
                Some((.., count)) => *count += 1,
                None => tallies.push((finding, sample.time, 1)),
            }
        }
    }

    /// An answer came with no request, which is a breach unless that may have been made unseen.
    pub fn add_unasked(&mut self, sample: &Sample, breach: &'static str) {
        let asks = sample.requests.iter().any(Option::is_some);
        if self.start == Start::Quiet && self.requests == u64::from(asks) {
            self.start = Start::Unsure;
        }
        if !self.may_be_amid() {
            self.add(sample, Finding::Breach(breach));
        }
    }

    pub fn describe(
        &self,
        polarity: Polarity,
        timescale: Timescale,
        notes: &mut Vec<String>,
        doubts: &mut Vec<String>,
    ) {
        let tallies = &self.tallies[polarity as usize];
        let is_breach = |tally: &&(Finding, u64, u64)| matches!(tally.0, Finding::Breach(_));
        let mut breaches = Some(tallies.iter().filter(is_breach).map(|tally| tally.2).sum::<u64>());
        for &(finding, time, count) in tallies {
            let time = timescale.tell(time);
            match finding {
                // Later ones may only follow from the first.
                Finding::Breach(what) => doubts.extend(breaches.take().map(|all| {
                    format!("The bus first breaks its protocol at {time}: {what}. Breaches in all: {all}.")
                })),
                Finding::Doubt(what) => doubts.push(format!("{what}: {count}, the first at {time}.")),
                Finding::Remark(what) => notes.push(format!("{what}: {count}.")),
            }
        }
    }
}

/// The unit of a waveform's times, if it gives one.
#[derive(Clone, Copy)]
pub struct Timescale(pub Option<TimeUnit>);

impl Timescale {
    /// A time as a viewer shows it, and as the file has it.
    pub fn tell(self, time: u64) -> String {
        let Some(TimeUnit::Femtoseconds(tick)) = self.0 else { return format!("time {time}") };
        let (mut length, mut unit) = (u128::from(time) * u128::from(tick), "fs");
        for larger in ["ps", "ns"] {
            if !length.is_multiple_of(1000) {
                break;
            }
            (length, unit) = (length / 1000, larger);
        }
        format!("{length} {unit} (#{time})")
    }
}
