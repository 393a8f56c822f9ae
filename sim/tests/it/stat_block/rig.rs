//! Drives the `frl-stat` block at its ports. Its words are written out here, apart from the table.

use fastrand::Rng;
use hsc_host::Reason;
use hsc_regmap::Profile;
use hsc_sim::EventPins;
use hsc_sim::bench::{Bench, Pin};

use super::reference::{Clock, Outcome, Source, Tables};

const VALID: u32 = 1 << 31;

pub struct Rig {
    pub bench: Bench,
    pub outcome: Outcome,
    /// The share of clocks in which no record is taken.
    pub stalls: f32,
    /// The clocks in which something was offered and did not move.
    pub waits: u64,
    random: Rng,
    counter_at: u32,
    events: EventPins,
    inputs: [Pin; 4],
    outputs: [Pin; 6],
}

impl Rig {
    pub fn new(profile: Profile, seed: u64) -> Self {
        let bench = Bench::new(hsc_hdl::frl_stat(profile), "clk");
        Self {
            outcome: Outcome::default(),
            stalls: 0.0,
            waits: 0,
            random: Rng::with_seed(seed),
            counter_at: if profile == Profile::WIDE { 32 } else { 20 },
            events: EventPins::find(&bench),
            inputs: ["global_valid", "global_number", "swap", "rec_ready"]
                .map(|name| bench.pin(name)),
            outputs: ["idle", "ev_ready", "rec_valid", "rec_data", "counted", "filtered"]
                .map(|name| bench.pin(name)),
            bench,
        }
    }

    pub fn set(&mut self, port: &str, value: impl Into<u128>) {
        self.bench.set(self.bench.pin(port), value);
    }

    pub fn get(&self, port: &str) -> u128 {
        self.bench.get(self.bench.pin(port))
    }

    pub fn is_ready(&self) -> bool {
        self.bench.is_high(self.outputs[1])
    }

    pub fn tick(&mut self, clock: Clock) {
        let taking = self.random.f32() >= self.stalls;
        self.events.drive(&mut self.bench, clock.event);
        let inputs = [
            clock.global.is_some().into(),
            clock.global.unwrap_or(0) as u128,
            clock.swap.into(),
            taking.into(),
        ];
        self.inputs.iter().zip(inputs).for_each(|(&pin, value)| self.bench.set(pin, value));
        self.bench.settle();
        let [_, _, rec_valid, record, counted, filtered] =
            self.outputs.map(|pin| self.bench.get(pin));
        self.bench.rise();
        self.outcome.counted += counted as u64;
        self.outcome.filtered += filtered as u64;
        if rec_valid == 1 && taking {
            let counter = record >> self.counter_at & 0xf;
            let reason = match record & !(0xf << self.counter_at | 0xffff) {
                0x4002_0000 => Reason::Overflow,
                0x4003_0000 => Reason::Flushed,
                _ => panic!("{record:#x} is no record of FRL_stat"),
            };
            self.outcome.records.push((counter as usize, record as u16, reason));
        }
    }

    pub fn pause(&mut self, clocks: u64) {
        (0..clocks).for_each(|_| self.tick(Clock::default()));
    }

    /// Shows each clock's events until they move.
    pub fn offer(&mut self, script: &[Clock]) {
        for &clock in script {
            let limit = self.waits + 10_000;
            while !self.is_ready() {
                self.tick(Clock { swap: 0, ..clock });
                self.waits += 1;
                assert!(self.waits < limit, "the block never became ready");
            }
            self.tick(clock);
        }
    }

    /// Offers the script, and waits for its last record.
    pub fn run(&mut self, script: &[Clock]) {
        self.offer(script);
        for _ in 0..10_000 {
            if self.bench.is_high(self.outputs[0]) {
                return;
            }
            self.pause(1);
        }
        panic!("the block never became idle");
    }

    fn request(&mut self, strobe: &str, offset: u32) {
        self.set("registers_request_address", offset / 4);
        self.set(strobe, true);
        self.pause(1);
        self.set(strobe, false);
    }

    pub fn write(&mut self, offset: u32, word: u32) {
        self.set("registers_request_write_data", word);
        self.set("registers_request_byte_enable", 0xf_u8);
        self.request("registers_request_write", offset);
    }

    pub fn read(&mut self, offset: u32) -> u32 {
        self.request("registers_request_read", offset);
        self.pause(2);
        self.get("registers_read_data") as u32
    }

    /// Writes the tables in a random order, reads them back, and enables the block.
    pub fn load(&mut self, tables: &Tables) {
        let control = |source: Option<Source>| match source {
            Some(Source::Entry(index)) => VALID | index as u32,
            Some(Source::Global(number)) => VALID | 0x10 | number as u32,
            None => 0,
        };
        let mut words = Vec::new();
        for index in 0..16 {
            let page = tables.pages[index];
            let event = tables.events[index].as_ref().map_or(0, |entry| {
                let (lower, upper) = (*entry.offsets.start() as u32, *entry.offsets.end() as u32);
                VALID
                    | u32::from(entry.types) << 24
                    | (entry.page as u32) << 20
                    | upper << 10
                    | lower
            });
            let controls = tables.counters[index];
            let row = [
                (
                    0x800,
                    page.map_or(0, |(node, page)| {
                        VALID | u32::from(node) << 20 | page as u32 & 0xf_ffff
                    }),
                ),
                (0x840, page.map_or(0, |(_, page)| (page >> 20) as u32)),
                (0x880, event),
                (0x900, control(controls.enable)),
                (0x940, control(controls.disable)),
                (0x980, control(controls.count)),
            ];
            words.extend(row.map(|(table, word)| (table + 4 * index as u32, word)));
        }
        words.retain(|&(_, word)| word != 0);
        self.random.shuffle(&mut words);
        words.iter().for_each(|&(offset, word)| self.write(offset, word));
        for (offset, word) in words {
            assert_eq!(self.read(offset), word, "at {offset:#x}");
        }
        self.set("enable", true);
    }
}
