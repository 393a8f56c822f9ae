//! A tap's lanes alone, between a bus and a stand-in for the monitor.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use hsc_regmap::{Build, transaction};
use hsc_sim::bench::{Bench, PCI_PERIOD, Pin, Pins};

use super::agents::{Agents, Habits, Transfer};

pub struct Rig {
    pub bench: Bench,
    pub agents: Rc<RefCell<Agents>>,
    /// What the lanes gave while the monitor was enabled.
    pub given: Vec<Transfer>,
    pub dropped: u64,
    pins: HashMap<String, Pin>,
    own_clock: bool,
    enabled: bool,
}

impl Rig {
    /// `bus_period` matters only if the bus has its own clock. With none, that clock stands still.
    pub fn new(build: Build, bus_period: Option<u64>, seed: u64) -> Self {
        let mut bench = Bench::new(hsc_hdl::bus_lanes(&build), "clk");
        bench.record();
        let names = bench.ports().iter().map(|port| port.name.clone());
        let pins: HashMap<_, _> = names.map(|name| (name.clone(), bench.pin(&name))).collect();
        let agents = Rc::new(RefCell::new(Agents::new(build, seed)));
        if let Some(period) = bus_period.filter(|_| build.bus.own_clock) {
            let (agents, names) = (Rc::clone(&agents), pins.clone());
            bench.add_clock("mon_clk", period, move |pins: &mut Pins| {
                for (name, level) in agents.borrow_mut().clock() {
                    names.get(&name).inspect(|&&pin| pins.set(pin, level));
                }
            });
        }
        let own_clock = build.bus.own_clock;
        Self { bench, agents, given: Vec::new(), dropped: 0, pins, own_clock, enabled: false }
    }

    /// With a bus clock, if it has one, a little slower than the monitor's. Enabled.
    pub fn enabled(build: Build, seed: u64) -> Self {
        let mut rig = Self::new(build, Some(PCI_PERIOD + 4000), seed);
        rig.command(true);
        rig
    }

    pub fn run(&mut self, habits: Habits, clocks: u32) {
        self.agents.borrow_mut().habits = habits;
        (0..clocks).for_each(|_| _ = self.clock());
    }

    /// Lets what is in flight end, and disables the monitor.
    pub fn finish(&mut self) {
        let clocks = 60 + 8 * self.agents.borrow().deepest as u32;
        self.run(Habits { take: 1.0, answer: 1.0, ..Habits::default() }, clocks);
        self.command(false);
    }

    /// Gives the bus clock in which it became pending.
    pub fn command(&mut self, enable: bool) -> u64 {
        let place = self.agents.borrow().now;
        self.set("lanes_order_pending", true);
        self.set("lanes_order_counts_behind", enable);
        assert!((0..100).any(|_| self.clock()), "the command did not pass");
        self.enabled = enable;
        self.set("lanes_order_counts_ahead", enable);
        self.clock();
        self.set("lanes_order_pending", false);
        assert!(!self.clock(), "`passed` outlasts `pending`");
        place
    }

    /// The RESET command, which the tap sees only in its order.
    pub fn reset_monitor(&mut self) {
        self.set("lanes_order_counts_ahead", false);
        self.set("lanes_order_counts_behind", false);
        self.enabled = false;
        self.run(Habits::default(), 4);
        self.given.clear();
    }

    /// One edge of a bus clock that otherwise stands still.
    pub fn pulse_bus(&mut self) {
        self.drive();
        for level in [false, true] {
            self.set("mon_clk", level);
            self.clock();
        }
    }

    /// The transfers that the bus has carried, in the order of their addresses.
    pub fn carried(&self) -> Vec<Transfer> {
        sorted(self.agents.borrow().taken.iter().map(|&(_, transfer)| transfer))
    }

    /// Those of `given`, likewise.
    pub fn counted(&self) -> Vec<Transfer> {
        sorted(self.given.iter().copied())
    }

    fn set(&mut self, name: &str, level: bool) {
        self.bench.set(self.pins[name], level);
    }

    fn get(&self, name: &str) -> u64 {
        self.bench.get(self.pins[name]) as u64
    }

    fn drive(&mut self) {
        for (name, level) in self.agents.borrow_mut().clock() {
            self.pins.get(&name).inspect(|&&pin| self.bench.set(pin, level));
        }
    }

    /// Gives `passed`.
    fn clock(&mut self) -> bool {
        if !self.own_clock {
            self.drive();
        }
        self.step()
    }

    /// Takes the agents' levels off the bus.
    pub fn quieten(&mut self) {
        let bus = self.pins.iter().filter(|(name, _)| name.starts_with("mon_"));
        bus.for_each(|(_, &pin)| self.bench.set(pin, false));
    }

    /// A clock without the agents. Gives `passed`.
    pub fn step(&mut self) -> bool {
        self.bench.settle();
        for (lane, write) in [("first", false), ("second", true)] {
            let get = |name| self.get(&format!("lanes_{lane}_{name}"));
            if self.enabled && get("valid") == 1 {
                let (timing, timed) =
                    ((get("cost_latency"), get("cost_waited")), get("cost_timed"));
                assert!(timed == 1 || timing == (0, 0), "an untimed sample has {timing:?}");
                let (word, source, bytes) =
                    (get("event_addr"), get("event_src"), get("cost_bytes"));
                let timing = (timed == 1).then_some(timing);
                let lock = get("event_type") & u64::from(transaction::LOCK) != 0;
                let write = write && !lock;
                self.given.push(Transfer { word, source, write, lock, bytes, timing });
            }
        }
        self.dropped += self.get("lanes_dropped");
        let passed = self.get("lanes_passed") == 1;
        self.bench.rise();
        passed
    }
}

pub fn sorted(transfers: impl Iterator<Item = Transfer>) -> Vec<Transfer> {
    let mut transfers: Vec<_> = transfers.collect();
    transfers.sort_unstable();
    transfers
}
