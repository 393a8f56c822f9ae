//! The bus as one clock samples it: the transfers that any reading would take, and the evidence.

use std::collections::VecDeque;

use super::bus::Bus;
use super::evidence::{Activity, Polarity, ResetEvidence};
use super::nets::Probe;
use super::protocol::{Offer, Rules};
use super::sample::{Requests, Sample};

pub struct Lane {
    /// With its path. There is none where each time step is a sample.
    pub clock: Option<(Probe, String)>,
    /// The clock's first known level.
    pub starts_high: Option<bool>,
    pub samples: u64,
    pub offers: VecDeque<Offer>,
    pub activity: Activity,
    pub reset: ResetEvidence,
    /// For each of `Polarity::BOTH`.
    pub rules: [Box<dyn Rules>; 2],
    handshakes: Requests,
    is_paused: bool,
    /// Dumping was off between two samples.
    pub has_hole: bool,
    has_reset: bool,
}

impl Lane {
    pub fn new(bus: &Bus, clock: Option<(Probe, String)>) -> Self {
        Self {
            clock,
            starts_high: None,
            samples: 0,
            offers: VecDeque::new(),
            activity: Activity::default(),
            reset: ResetEvidence::default(),
            rules: Polarity::BOTH.map(|_| (bus.protocol.row().rules)(bus.roles())),
            handshakes: Requests::default(),
            is_paused: false,
            has_hole: false,
            has_reset: bus.reset().is_some(),
        }
    }

    pub fn clock_path(&self) -> Option<&str> {
        self.clock.as_ref().map(|(_, path)| path.as_str())
    }

    pub fn take(&mut self, sample: &Sample) {
        self.samples += 1;
        self.has_hole |= self.is_paused;
        let handshakes = self.rules[0].take(sample, &mut self.offers);
        let before = std::mem::replace(&mut self.handshakes, handshakes);
        if handshakes != Requests::default() {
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

    /// Dumping starts again after a pause.
    pub fn interrupt(&mut self) {
        self.is_paused = self.activity.handshakes > 0;
        self.activity.interrupt();
        self.rules.iter_mut().for_each(|rules| rules.interrupt(false));
    }
}
