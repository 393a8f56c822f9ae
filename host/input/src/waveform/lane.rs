//! The bus as one clock samples it: the transfers that any reading would take, and the evidence.

use std::collections::VecDeque;

use hsc_host::Timing;

use super::bus::Bus;
use super::evidence::{Activity, Findings, Polarity, ResetEvidence, Start};
use super::nets::Probe;
use super::options::BusProtocol;
use super::protocol::{Follower, Gauges, Offer, Rules, Span};
use super::sample::{Requests, Sample};
use super::stopwatch::Stopwatch;

pub struct Lane {
    /// With its path. There is none where each time step is a sample.
    pub clock: Option<(Probe, String)>,
    /// The clock's first known level.
    pub starts_high: Option<bool>,
    pub samples: u64,
    pub offers: VecDeque<Offer>,
    /// For each protocol that the bus may still turn out to keep, if it can be timed.
    pub stopwatches: Vec<Stopwatch>,
    pub follower: Box<dyn Follower>,
    pub findings: Findings,
    pub activity: Activity,
    pub reset: ResetEvidence,
    /// For each of `Polarity::BOTH`.
    pub rules: [Box<dyn Rules>; 2],
    handshakes: Requests,
    /// The time and the line of the last sample.
    last: (u64, Option<u64>),
    is_paused: bool,
    /// Dumping was off between two samples.
    pub has_hole: bool,
    /// The bursts that a reset kept from their last beat.
    pub cut_by_reset: u64,
    has_reset: bool,
}

impl Lane {
    pub fn new(bus: &Bus, gauges: &Gauges, clock: Option<(Probe, String)>) -> Self {
        let is_rival = |protocol: &&BusProtocol| {
            protocol.row().family == bus.protocol.row().family && gauges.metrics().has_latency()
        };
        let rivals = BusProtocol::ALL.iter().filter(is_rival);
        Self {
            clock,
            starts_high: None,
            samples: 0,
            offers: VecDeque::new(),
            stopwatches: rivals.map(|&protocol| Stopwatch::new(protocol, gauges.timed)).collect(),
            follower: (bus.protocol.row().follower)(&|role| bus.width(role)),
            findings: Findings::default(),
            last: (0, None),
            activity: Activity::default(),
            reset: ResetEvidence::default(),
            rules: Polarity::BOTH.map(|_| (bus.protocol.row().rules)(bus.roles())),
            handshakes: Requests::default(),
            is_paused: false,
            has_hole: false,
            cut_by_reset: 0,
            has_reset: bus.reset().is_some(),
        }
    }

    pub fn clock_path(&self) -> Option<&str> {
        self.clock.as_ref().map(|(_, path)| path.as_str())
    }

    /// Takes the sample of the next clock.
    pub fn take(&mut self, sample: &Sample) {
        self.take_at(sample, self.samples);
    }

    /// Takes the sample of a later clock. The bus was quiet in between.
    pub fn take_at(&mut self, sample: &Sample, clock: u64) {
        self.samples += 1;
        self.has_hole |= self.is_paused;
        self.last = (sample.time, sample.line);
        if self.findings.begin(sample) {
            // A tap counts a burst at its last beat, which now never comes.
            self.cut_by_reset += u64::from(self.follower.restart().is_some());
        }
        let earlier = self.offers.len();
        let handshakes = self.follower.take(sample, &mut self.offers, &mut self.findings);
        for stopwatch in &mut self.stopwatches {
            let moves = self.follower.moves(sample, stopwatch.protocol);
            stopwatch.observe(sample, clock, &moves, self.offers.range(earlier..));
        }
        let before = std::mem::replace(&mut self.handshakes, handshakes);
        if handshakes.iter().any(Option::is_some) {
            self.activity.handshakes += 1;
            self.activity.new_handshakes += u64::from(handshakes != before);
        }
        let reset = sample.reset();
        self.reset.observe(reset, handshakes, before);
        for &polarity in &Polarity::BOTH[..1 + usize::from(self.has_reset)] {
            let rules = &mut self.rules[polarity as usize];
            if polarity.holds(reset) { rules.interrupt(true) } else { rules.observe(sample) }
        }
    }

    /// Counts what was seen of a burst that a pause or the end cuts short at this time.
    pub fn restart(&mut self, time: u64) {
        let Some(burst) = self.follower.restart() else { return };
        let offer =
            Offer { time: time.max(self.last.0), line: self.last.1, span: Span::None, ..burst };
        self.stopwatches.iter_mut().for_each(|stopwatch| stopwatch.start(&offer, 0));
        self.offers.push_back(offer);
    }

    /// The first offer and its timing, unless it is in flight and the caller `may_wait`.
    #[inline]
    pub fn pop(&mut self, may_wait: bool) -> Option<(Offer, Option<Timing>)> {
        let stopwatch = self.stopwatches.first_mut();
        if may_wait && stopwatch.as_ref().is_some_and(|it| it.is_running()) {
            return None;
        }
        Some((self.offers.pop_front()?, stopwatch.and_then(Stopwatch::pop)))
    }

    /// The bus has run before the next sample, unseen.
    pub fn join_late(&mut self) {
        self.findings.start = Start::Late;
        self.stopwatches.iter_mut().for_each(Stopwatch::interrupt);
    }

    /// Dumping starts again after a pause.
    pub fn interrupt(&mut self, time: u64) {
        self.restart(time);
        self.join_late();
        self.is_paused = self.activity.handshakes > 0;
        self.activity.interrupt();
        self.rules.iter_mut().for_each(|rules| rules.interrupt(false));
    }
}
