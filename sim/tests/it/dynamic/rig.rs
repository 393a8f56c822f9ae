//! Drives the `frl-dyn` block at its ports, and checks their rules in every clock.

use fastrand::Rng;
use hsc_host::{Event, Record, Window};
use hsc_regmap::Profile;
use hsc_sim::EventPins;
use hsc_sim::bench::{Bench, Pin};

use super::reference::Outcome;
use super::script::Step;

/// No wait is this long unless the block is stuck.
const PATIENCE: u32 = 10_000;

pub struct Rig {
    pub bench: Bench,
    pub outcome: Outcome,
    pub clocks: u64,
    /// The share of clocks in which no record is taken.
    pub stalls: f32,
    /// The chance of one more idle clock before an event.
    pub gaps: f32,
    random: Rng,
    profile: Profile,
    events: EventPins,
    outputs: [Pin; 6],
    rec_ready: Pin,
    /// A record that was shown and not taken.
    waiting: Option<u128>,
}

impl Rig {
    pub fn new(profile: Profile, seed: u64) -> Self {
        let bench = Bench::new(hsc_hdl::frl_dyn(profile), "clk");
        Self {
            outcome: Outcome::default(),
            clocks: 0,
            stalls: 0.0,
            gaps: 0.0,
            random: Rng::with_seed(seed),
            profile,
            events: EventPins::find(&bench),
            outputs: ["idle", "ev_ready", "rec_valid", "rec_data", "counted", "filtered"]
                .map(|name| bench.pin(name)),
            rec_ready: bench.pin("rec_ready"),
            waiting: None,
            bench,
        }
    }

    pub fn set(&mut self, port: &str, value: impl Into<u128>) {
        self.bench.set(self.bench.pin(port), value);
    }

    /// Runs one clock, and says whether the event moved.
    pub fn clock(&mut self, event: Option<Event>) -> bool {
        let taking = self.random.f32() >= self.stalls;
        self.events.drive(&mut self.bench, event);
        self.bench.set(self.rec_ready, taking);
        self.bench.settle();
        let [idle, ev_ready, rec_valid, rec_data, counted, filtered] =
            self.outputs.map(|pin| self.bench.get(pin));
        self.bench.rise();
        self.clocks += 1;

        let shown = (rec_valid == 1).then_some(rec_data);
        assert!(self.waiting.is_none() || self.waiting == shown, "a waiting record changed");
        assert!(idle == 0 || rec_valid + counted + filtered == 0, "idle with work pending");
        self.waiting = shown.filter(|_| !taking);
        if let Some(bits) = shown.filter(|_| taking) {
            let words: Vec<_> =
                (0..self.profile.record.words).map(|word| (bits >> (32 * word)) as u32).collect();
            self.outcome.records.push(Record::unpack(&words, &self.profile).unwrap());
        }
        self.outcome.totals.counted += counted as u64;
        self.outcome.totals.filtered += filtered as u64;
        self.outcome.totals.seen += (counted + filtered) as u64;
        event.is_some() && ev_ready == 1
    }

    pub fn pulse(&mut self, port: &str) {
        self.set(port, true);
        self.clock(None);
        self.set(port, false);
    }

    pub fn reset(&mut self) {
        self.pulse("rst");
        self.waiting = None;
    }

    pub fn is_idle(&self) -> bool {
        self.bench.is_high(self.outputs[0])
    }

    pub fn wait_until_idle(&mut self) {
        let idle = (0..PATIENCE).any(|_| self.is_idle() || self.clock(None));
        assert!(idle, "the block never became idle");
    }

    pub fn step(&mut self, step: Step) {
        match step {
            Step::Event(event) => {
                while self.random.f32() < self.gaps {
                    self.clock(None);
                }
                assert!((0..PATIENCE).any(|_| self.clock(Some(event))), "the event never moved");
            }
            Step::Init(settings) => {
                self.wait_until_idle();
                // The top twelve bits of an init word mean nothing.
                self.set("din", settings.init.pack() | 0xabc0_0000);
                self.set("aligned", settings.window == Window::Aligned);
                self.set("split", settings.split);
                self.pulse("init");
                for port in ["din", "aligned", "split"] {
                    self.set(port, false);
                }
            }
            Step::SwapAll => {
                self.wait_until_idle();
                self.pulse("swap_all");
            }
        }
    }

    /// Runs the steps, and waits for their last record.
    pub fn run(&mut self, script: &[Step]) {
        script.iter().for_each(|&step| self.step(step));
        self.wait_until_idle();
    }
}
