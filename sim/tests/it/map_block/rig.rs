//! Drives the `frl-map` block at its ports, and checks their rules in every clock.

use fastrand::Rng;
use hsc_host::{Cost, Event, MapRecord};
use hsc_regmap::{Build, Metrics, Monitors, Profile, Tap, transaction};
use hsc_sim::bench::{Bench, Pin};

/// No wait is this long unless the block is stuck.
const PATIENCE: u32 = 100_000;
pub const MAP_MODE: u32 = 0x1804;
const FIELDS: [&str; 9] = [
    "valid",
    "event_src",
    "event_dst",
    "event_addr",
    "event_type",
    "cost_bytes",
    "cost_timed",
    "cost_latency",
    "cost_waited",
];

pub type Transfer = (Event, Cost);

/// Two slots a way, and four sources, so that a sweep is short.
pub fn small(metrics: Metrics) -> Build {
    let mut build = Build::new(Profile::SOC);
    (build.monitors, build.tap, build.bus.id_bits) = (Monitors::Map, Tap::Axi, 2);
    (build.map_entries, build.metrics) = (16, metrics);
    build
}

pub struct Rig {
    pub bench: Bench,
    pub build: Build,
    pub records: Vec<MapRecord>,
    /// Every transfer that was offered.
    pub offered: Vec<Transfer>,
    pub counted: u64,
    pub filtered: u64,
    /// The share of clocks in which no word is taken.
    pub stalls: f32,
    pub random: Rng,
    lanes: [[Pin; 9]; 2],
    outputs: [Pin; 6],
    rec_ready: Pin,
    words: Vec<u32>,
    /// A word that was shown and not taken.
    waiting: Option<u128>,
}

impl Rig {
    pub fn new(build: Build, seed: u64) -> Self {
        let bench = Bench::new(hsc_hdl::frl_map(build).unwrap(), "clk");
        let lane = |lane| FIELDS.map(|field| bench.pin(&format!("{lane}_{field}")));
        let outputs = ["idle", "rec_valid", "rec_word", "rec_last", "counted", "filtered"];
        Self {
            build,
            records: Vec::new(),
            offered: Vec::new(),
            counted: 0,
            filtered: 0,
            stalls: 0.0,
            random: Rng::with_seed(seed),
            lanes: [lane("first"), lane("second")],
            outputs: outputs.map(|name| bench.pin(name)),
            rec_ready: bench.pin("rec_ready"),
            words: Vec::new(),
            waiting: None,
            bench,
        }
    }

    /// A rig that counts everything, split, in pages of 4 KiB.
    pub fn counting(build: Build, seed: u64) -> Self {
        let mut rig = Self::new(build, seed);
        rig.enable(12);
        rig
    }

    pub fn enable(&mut self, mode: u32) {
        self.write(MAP_MODE, mode);
        self.set("split", true);
        self.init(1);
    }

    pub fn init(&mut self, word: u32) {
        self.set("din", word);
        self.pulse("init");
    }

    pub fn set(&mut self, port: &str, value: impl Into<u128>) {
        self.bench.set(self.bench.pin(port), value);
    }

    pub fn is_high(&self, port: &str) -> bool {
        self.bench.is_high(self.bench.pin(port))
    }

    pub fn write(&mut self, offset: u32, word: u32) {
        self.set("registers_request_address", offset / 4);
        self.set("registers_request_write_data", word);
        self.set("registers_request_byte_enable", 0xf_u8);
        self.pulse("registers_request_write");
        self.pause(1);
    }

    pub fn read(&mut self, offset: u32) -> u32 {
        self.set("registers_request_address", offset / 4);
        self.pulse("registers_request_read");
        self.pause(2);
        self.bench.get(self.bench.pin("registers_read_data")) as u32
    }

    pub fn clock(&mut self, transfers: [Option<Transfer>; 2]) {
        for (pins, transfer) in self.lanes.iter().zip(transfers) {
            self.bench.set(pins[0], transfer.is_some());
            let Some((event, cost)) = transfer else { continue };
            let timing = cost.timing.unwrap_or_default();
            let values = [
                event.src.into(),
                event.dst.into(),
                event.address.get(),
                event.transaction.bits().into(),
                cost.bytes.into(),
                cost.timing.is_some().into(),
                timing.latency.into(),
                timing.waited.into(),
            ];
            pins[1..].iter().zip(values).for_each(|(&pin, value)| self.bench.set(pin, value));
            self.offered.push((event, cost));
        }
        let taking = self.random.f32() >= self.stalls;
        self.bench.set(self.rec_ready, taking);
        self.bench.settle();
        let [idle, valid, word, last, counted, filtered] =
            self.outputs.map(|pin| self.bench.get(pin));
        self.bench.rise();

        let shown = (valid == 1).then_some(word);
        assert!(self.waiting.is_none() || self.waiting == shown, "a waiting word changed");
        assert!(idle == 0 || valid + counted + filtered == 0, "idle with work pending");
        self.waiting = shown.filter(|_| !taking);
        self.counted += counted as u64;
        self.filtered += filtered as u64;
        if valid == 1 && taking {
            self.words.push(word as u32);
            if last == 1 {
                let profile = self.build.profile.with_format(self.build.record_format()).unwrap();
                self.records.push(MapRecord::unpack(&self.words, &profile).unwrap());
                self.words.clear();
            }
        }
    }

    /// One clock with a transfer on the lane of its kind.
    pub fn send(&mut self, transfer: Transfer) {
        let writes = transfer.0.transaction.bits() & transaction::WRITES != 0;
        self.clock([Some(transfer).filter(|_| !writes), Some(transfer).filter(|_| writes)]);
    }

    pub fn pause(&mut self, clocks: usize) {
        (0..clocks).for_each(|_| self.clock([None, None]));
    }

    pub fn pulse(&mut self, port: &str) {
        self.set(port, true);
        self.pause(1);
        self.set(port, false);
    }

    pub fn wait_for(&mut self, port: &str) {
        for _ in 0..PATIENCE {
            if self.is_high(port) {
                return;
            }
            self.pause(1);
        }
        panic!("`{port}` stays low");
    }

    pub fn reset(&mut self) {
        self.pulse("rst");
        (self.waiting, self.counted, self.filtered) = (None, 0, 0);
        self.words.clear();
        self.records.clear();
        self.offered.clear();
        self.wait_for("idle");
    }

    /// Sweeps with no traffic, and with a ring that has room.
    pub fn flush(&mut self) {
        self.stalls = self.stalls.min(0.3);
        self.pulse("sweep");
        self.wait_for("idle");
    }
}
