//! A monitor with several taps, each among its own agents, behind the bare register bus.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use hsc_hdl::{NamedTap, PciIds, READ_LATENCY};
use hsc_host::{Bus, BusError};
use hsc_regmap::{Build, ControlPort};
use hsc_sim::bench::{Bench, PCI_PERIOD, Pin, Pins};

use crate::bus_taps::lanes::agents::{Agents, Habits};

/// One bus's agents, and its pins by the names that they give them.
#[derive(Clone)]
pub struct Watched {
    pub agents: Rc<RefCell<Agents>>,
    pins: HashMap<String, Pin>,
    own_clock: bool,
}

impl Watched {
    fn clock(&self, mut set: impl FnMut(Pin, u64)) {
        for (name, level) in self.agents.borrow_mut().clock() {
            self.pins.get(&name).inspect(|&&pin| set(pin, level));
        }
    }
}

pub struct Soc {
    pub bench: Bench,
    pub buses: Vec<Watched>,
}

impl Soc {
    /// A clock of a tap's own is a little faster than the monitor's, or slower, by turns.
    pub fn new(mut build: Build, taps: &[NamedTap]) -> Self {
        build.port = ControlPort::Registers;
        let mut bench = Bench::new(hsc_hdl::system(build, taps, PciIds::default()).unwrap(), "clk");
        bench.record();
        let mut buses = Vec::new();
        for (seed, tap) in (0..).zip(taps) {
            (build.tap, build.bus) = (tap.tap, tap.bus);
            let pins = bench.ports().iter().filter_map(|port| {
                let rest = port.name.strip_prefix(&tap.name)?.strip_prefix('_')?;
                Some((format!("mon_{rest}"), bench.pin(&port.name)))
            });
            let agents = Rc::new(RefCell::new(Agents::new(build, seed)));
            let bus = Watched { agents, pins: pins.collect(), own_clock: tap.bus.own_clock };
            buses.push(bus.clone());
            if bus.own_clock {
                let period = [PCI_PERIOD - 7000, PCI_PERIOD + 11_000][seed as usize % 2];
                bench.add_clock(&format!("{}_clk", tap.name), period, move |pins: &mut Pins| {
                    bus.clock(|pin, level| pins.set(pin, level));
                });
            }
        }
        let mut soc = Self { bench, buses };
        for level in [true, false] {
            soc.set("rst", level.into());
            soc.idle(3);
        }
        soc
    }

    pub fn behave(&mut self, habits: impl IntoIterator<Item = Habits>) {
        self.buses.iter().zip(habits).for_each(|(bus, it)| bus.agents.borrow_mut().habits = it);
    }

    pub fn idle(&mut self, clocks: u32) {
        for _ in 0..clocks {
            for bus in self.buses.iter().filter(|bus| !bus.own_clock) {
                bus.clock(|pin, level| self.bench.set(pin, level));
            }
            self.bench.tick();
        }
    }

    fn set(&mut self, port: &str, value: u32) {
        self.bench.set(self.bench.pin(port), value);
    }

    fn request(&mut self, strobe: &str, offset: u32, word: u32) {
        let levels = [("address", offset / 4), ("write_data", word), ("byte_enable", 15)];
        for (port, level) in levels.into_iter().chain([(strobe, 1)]) {
            self.set(&format!("registers_request_{port}"), level);
        }
        self.idle(1);
        self.set(&format!("registers_request_{strobe}"), 0);
    }
}

impl Bus for Soc {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        for (offset, word) in (offset..).step_by(4).zip(words) {
            self.request("read", offset, 0);
            self.idle(READ_LATENCY as u32 - 1);
            *word = self.bench.get(self.bench.pin("registers_read_data")) as u32;
        }
        Ok(())
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        for (offset, &word) in (offset..).step_by(4).zip(words) {
            self.request("write", offset, word);
        }
        Ok(())
    }
}
