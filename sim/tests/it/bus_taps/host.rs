//! Masters for the AXI4-Lite and Wishbone control ports, with the watched bus running beside them.

use std::cell::RefCell;
use std::rc::Rc;

use fastrand::Rng;
use hsc_hdl::PciIds;
use hsc_host::{Bus, BusError};
use hsc_regmap::{Build, ControlPort};
use hsc_sim::bench::{Bench, Pins};

use super::traffic::Traffic;

/// A little faster than the monitor's 30 ns.
const BUS_PERIOD: u64 = 23_000;

pub struct Host {
    pub bench: Bench,
    pub traffic: Rc<RefCell<Traffic>>,
    build: Build,
    random: Rng,
}

impl Host {
    pub fn new(build: Build, seed: u64) -> Self {
        let mut bench = Bench::new(hsc_hdl::monitor(build, PciIds::default()).unwrap(), "clk");
        bench.record();
        let traffic = Rc::new(RefCell::new(Traffic::new(build, seed)));
        if build.bus.own_clock {
            let levels = traffic.borrow_mut().clock();
            let ports: Vec<_> = levels.iter().map(|(name, _)| bench.pin(name)).collect();
            let traffic = Rc::clone(&traffic);
            bench.add_clock("mon_clk", BUS_PERIOD, move |pins: &mut Pins| {
                for (&port, (_, level)) in ports.iter().zip(traffic.borrow_mut().clock()) {
                    pins.set(port, level);
                }
            });
        }
        let mut host = Self { bench, traffic, build, random: Rng::with_seed(seed) };
        for level in [true, false] {
            host.set("rst", level);
            host.idle(3);
        }
        host
    }

    pub fn idle(&mut self, clocks: u32) {
        (0..clocks).for_each(|_| _ = self.clock([]));
    }

    fn set(&mut self, port: &str, value: impl Into<u128>) {
        self.bench.set(self.bench.pin(port), value);
    }

    /// Runs a clock, and gives the ports as its edge saw them.
    fn clock<const N: usize>(&mut self, ports: [&str; N]) -> [u32; N] {
        if !self.build.bus.own_clock {
            let levels = self.traffic.borrow_mut().clock();
            levels.into_iter().for_each(|(port, level)| self.set(&port, level));
        }
        self.bench.settle();
        let values = ports.map(|port| self.bench.get(self.bench.pin(port)) as u32);
        self.bench.rise();
        values
    }

    /// Each channel starts when it likes, and the response is taken late.
    fn axi_lite(&mut self, offset: u32, write: Option<u32>) -> u32 {
        let (mut waiting, response) =
            if write.is_some() { (vec!["aw", "w"], "b") } else { (vec!["ar"], "r") };
        self.set(&format!("s_axil_{}addr", waiting[0]), offset);
        self.set("s_axil_wdata", write.unwrap_or(0));
        self.set("s_axil_wstrb", 0xf_u8);
        for _ in 0..100 {
            let channel = self.random.choice(&waiting).copied();
            channel.inspect(|channel| self.set(&format!("s_axil_{channel}valid"), true));
            let taking = self.random.u8(..4) != 0;
            self.set(&format!("s_axil_{response}ready"), taking);
            let names = [
                "awvalid", "awready", "wvalid", "wready", "arvalid", "arready", "bvalid", "rvalid",
                "rdata",
            ];
            let names = names.map(|name| format!("s_axil_{name}"));
            let [handshakes @ .., bvalid, rvalid, data] =
                self.clock(names.each_ref().map(String::as_str));
            assert!(waiting.is_empty() || bvalid + rvalid == 0, "a response before its request");
            if taking && (if write.is_some() { bvalid } else { rvalid }) == 1 {
                return data;
            }
            for (channel, pair) in ["aw", "w", "ar"].into_iter().zip(handshakes.chunks(2)) {
                if pair == [1, 1] {
                    waiting.retain(|other| *other != channel);
                    self.set(&format!("s_axil_{channel}valid"), false);
                }
            }
        }
        panic!("no response to the access at {offset:#x}");
    }

    /// A classic master holds STB until ACK, and a pipelined one until STALL is low.
    fn wishbone(&mut self, offset: u32, write: Option<u32>) -> u32 {
        let pipelined = self.random.bool();
        let levels =
            [("adr", offset / 4), ("we", write.is_some().into()), ("dat_w", write.unwrap_or(0))];
        for (port, level) in levels.into_iter().chain([("sel", 0xf), ("cyc", 1), ("stb", 1)]) {
            self.set(&format!("s_wb_{port}"), level);
        }
        for _ in 0..100 {
            let [stall, ack, data] = self.clock(["s_wb_stall", "s_wb_ack", "s_wb_dat_r"]);
            if ack == 1 || (pipelined && stall == 0) {
                self.set("s_wb_stb", false);
            }
            if ack == 1 {
                self.set("s_wb_cyc", false);
                return data;
            }
        }
        panic!("no ACK for the access at {offset:#x}");
    }

    fn access(&mut self, offset: u32, write: Option<u32>) -> u32 {
        match self.build.port {
            ControlPort::AxiLite => self.axi_lite(offset, write),
            _ => self.wishbone(offset, write),
        }
    }
}

impl Bus for Host {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        (offset..)
            .step_by(4)
            .zip(words)
            .for_each(|(offset, word)| *word = self.access(offset, None));
        Ok(())
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        (offset..)
            .step_by(4)
            .zip(words)
            .for_each(|(offset, &word)| _ = self.access(offset, Some(word)));
        Ok(())
    }
}
