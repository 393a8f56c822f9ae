//! The B-Link tap, and its clock crossing.

mod fifo;
pub mod monitor;
mod packets;
pub mod properties;

use hsc_sim::bench::{Bench, PCI_PERIOD};
use hsc_sim::blink::Wire;

/// Source, destination, word address and type.
type Seen = [u128; 4];

/// The tap alone, and all that has come out of it.
struct Rig {
    bench: Bench,
    wire: Wire,
    period: u64,
    events: Vec<Seen>,
    dropped: u128,
}

impl Rig {
    /// A tap on node 1's link, whose clock has this period in picoseconds.
    fn new(period: u64) -> Self {
        let mut bench = Bench::new(hsc_hdl::blink_tap(), "clk");
        bench.record();
        bench.set(bench.pin("local_node"), 1_u8);
        let wire = Wire::attach(&mut bench, period);
        let mut rig = Self { bench, wire, period, events: Vec::new(), dropped: 0 };
        rig.pulse_reset();
        rig.wait_until_ready();
        rig
    }

    fn pulse_reset(&mut self) {
        for level in [true, false] {
            self.bench.set(self.bench.pin("rst"), level);
            self.tick();
        }
    }

    fn wait_until_ready(&mut self) {
        let ready = (0..40 + 300 * self.period / PCI_PERIOD).any(|_| {
            self.tick();
            self.get("ready") == 1
        });
        assert!(ready);
    }

    fn get(&self, name: &str) -> u128 {
        self.bench.get(self.bench.pin(name))
    }

    fn tick(&mut self) {
        self.bench.tick();
        self.dropped += self.get("dropped");
        if self.get("ev_valid") == 1 {
            self.events.push(["ev_src", "ev_dst", "ev_addr", "ev_type"].map(|name| self.get(name)));
        }
    }

    /// Sends packets back to back, and takes the events and the losses that result.
    fn run(&mut self, packets: &[&[u64]]) -> (Vec<Seen>, u128) {
        packets.iter().for_each(|words| self.wire.send(words));
        while !self.wire.is_idle() {
            self.tick();
        }
        (0..48 + 8 * self.period / PCI_PERIOD).for_each(|_| self.tick());
        (std::mem::take(&mut self.events), std::mem::take(&mut self.dropped))
    }
}
