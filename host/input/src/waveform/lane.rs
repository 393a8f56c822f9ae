//! The bus as one clock samples it: the transfers that any reading would take, and the evidence.

use std::collections::VecDeque;

use hsc_host::Timing;

use super::bus::Bus;
use super::clocks::own_name;
use super::evidence::{Activity, Edge, Findings, Polarity, ResetEvidence, Start};
use super::nets::Probe;
use super::options::BusProtocol;
use super::protocol::{Follower, Gauges, Offer, Protocol, Rules, Span};
use super::sample::{Requests, Sample};
use super::stopwatch::{Stopwatch, rewind};

/// The clock that LiteScope adds to a capture. It is 1 and then 0 for each sample, so no rising
/// edge follows the last.
const LITESCOPE_CLOCK: &str = "scope_clk";

pub struct Lane {
    /// With its path. There is none where each time step is a sample.
    pub clock: Option<(Probe, String)>,
    pub is_litescope: bool,
    /// The clock's first known level.
    pub starts_high: Option<bool>,
    /// What the clock does in the present instant.
    pub edge: Edge,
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
    /// Each of them has been told of the present reset.
    is_held: [bool; 2],
    protocol: &'static Protocol,
    /// The reset in the last sample, if a quiet clock with the same would change nothing.
    rest: Option<Option<bool>>,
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
            is_litescope: clock.as_ref().is_some_and(|(_, path)| own_name(path) == LITESCOPE_CLOCK),
            clock,
            starts_high: None,
            edge: Edge::None,
            samples: 0,
            offers: VecDeque::new(),
            stopwatches: rivals.map(|&protocol| Stopwatch::new(protocol, gauges.timed)).collect(),
            follower: (bus.protocol.row().follower)(&|role| bus.width(role)),
            findings: Findings::default(),
            last: (0, None),
            activity: Activity::default(),
            reset: ResetEvidence::default(),
            rules: Polarity::BOTH.map(|_| (bus.protocol.row().rules)(bus.roles())),
            is_held: [false; 2],
            protocol: bus.protocol.row(),
            rest: None,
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
    #[inline(always)]
    pub fn take(&mut self, sample: &Sample) {
        if self.rest != Some(sample.reset()) || !self.protocol.is_quiet(sample) {
            return self.take_at(sample, self.samples);
        }
        if let [stopwatch] = &mut self.stopwatches[..] {
            stopwatch.clock = self.samples;
        }
        self.samples += 1;
        (self.last, self.handshakes) = ((sample.time, sample.line), Requests::default());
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
        let (mut is_any, mut is_new, mut waits) = (false, false, false);
        for ((before, &now), request) in
            self.handshakes.iter_mut().zip(&handshakes).zip(&sample.requests)
        {
            is_any |= now.is_some();
            is_new |= *before != now;
            waits |= request.is_some() && now.is_none();
            *before = now;
        }
        self.activity.handshakes += u64::from(is_any);
        self.activity.new_handshakes += u64::from(is_any && is_new);
        let reset = sample.reset();
        self.reset.observe(reset, is_any, is_new);
        for &polarity in &Polarity::BOTH[..1 + usize::from(self.has_reset)] {
            let (rules, holds) = (&mut self.rules[polarity as usize], polarity.holds(reset));
            match (std::mem::replace(&mut self.is_held[polarity as usize], holds), holds) {
                (_, false) => rules.observe(sample),
                (false, true) => rules.interrupt(true),
                (true, true) => {}
            }
        }
        self.rest =
            (self.protocol.ignores_quiet && self.stopwatches.len() <= 1 && !waits).then_some(reset);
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
    #[inline(always)]
    pub fn pop(&mut self, may_wait: bool) -> Option<(Offer, Option<Timing>)> {
        if may_wait && !self.has_finished_offer() {
            return None;
        }
        let stopwatch = self.stopwatches.first_mut();
        let first = (self.offers.pop_front()?, stopwatch.and_then(Stopwatch::pop));
        rewind(&mut self.offers);
        Some(first)
    }

    /// Whether the first offer, if there is one, is no longer in flight.
    #[inline(always)]
    pub fn has_finished_offer(&self) -> bool {
        !self.offers.is_empty() && !self.stopwatches.first().is_some_and(Stopwatch::is_running)
    }

    /// The bus has run before the next sample, unseen.
    pub fn join_late(&mut self) {
        (self.findings.start, self.rest) = (Start::Late, None);
        self.stopwatches.iter_mut().for_each(Stopwatch::interrupt);
    }

    /// Dumping starts again after a pause.
    pub fn interrupt(&mut self, time: u64) {
        self.restart(time);
        self.join_late();
        self.is_paused = self.activity.handshakes > 0;
        self.activity.interrupt();
        self.rules.iter_mut().for_each(|rules| rules.interrupt(false));
        self.is_held = [false; 2];
    }
}
