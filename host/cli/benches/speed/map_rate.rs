//! The transfers that the exported AXI monitor with FRL_map counts in a clock, with no host.

use std::path::Path;

use anyhow::{Result, ensure};
use hsc_hdl::{PciIds, READ_LATENCY};
use hsc_host::{Bus, BusError, Claim, Driver, InitWord, MapSettings, Settings, TypeMask, Window};
use hsc_regmap::{Build, ControlPort, Monitors, Profile, Tap};
use hsc_sim::bench::Bench;
use hsc_sim::verilator::Verilator;

use crate::table::{Target, row};

const CLOCKS: u64 = 1_000_000;

/// The bare register bus.
struct Registers(Bench);

impl Registers {
    fn set(&mut self, port: &str, value: impl Into<u128>) {
        self.0.set(self.0.pin(port), value);
    }

    fn request(&mut self, strobe: &str, word_address: u32) {
        self.set("registers_request_address", word_address);
        self.set(strobe, true);
        self.0.tick();
        self.set(strobe, false);
        (1..READ_LATENCY).for_each(|_| self.0.tick());
    }
}

impl Bus for Registers {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        for (word, address) in words.iter_mut().zip(offset / 4..) {
            self.request("registers_request_read", address);
            *word = self.0.get(self.0.pin("registers_read_data")) as u32;
        }
        Ok(())
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        self.set("registers_request_byte_enable", 0xf_u8);
        for (&word, address) in words.iter().zip(offset / 4..) {
            self.set("registers_request_write_data", word);
            self.request("registers_request_write", address);
        }
        Ok(())
    }
}

pub fn run(directory: &Path) -> Result<()> {
    let mut build = Build::new(Profile::SOC);
    (build.monitors, build.tap, build.port) = (Monitors::Map, Tap::Axi, ControlPort::Registers);
    let design = hsc_hdl::monitor(build, PciIds::default())?;
    let bench = Bench::verilated(&*design, "clk", &Verilator::default().with_cache(directory))?;
    let (mut driver, mut records) = (Driver::probe(Registers(bench))?, (Vec::new(), Vec::new()));
    let settings = Settings::new(InitWord::new(true, 0, TypeMask::ALL)?, Window::Aligned, true);
    driver.start_with(Claim::Fresh, settings, Some(MapSettings::new(12)), None, &mut records)?;

    let bench = &mut driver.bus_mut().0;
    let pins = |signals: [&str; 4]| signals.map(|signal| bench.pin(&format!("mon_axi_{signal}")));
    let handshakes = pins(["arvalid", "arready", "awvalid", "awready"]);
    let payloads = pins(["araddr", "arid", "awaddr", "awid"]);
    let mut random = fastrand::Rng::with_seed(1);
    for clock in 0..=CLOCKS {
        handshakes.iter().for_each(|&pin| bench.set(pin, clock < CLOCKS));
        for (&pin, most) in payloads.iter().zip([u32::MAX, 15].repeat(2)) {
            bench.set(pin, random.u32(..=most));
        }
        bench.tick();
    }
    driver.finish(&mut records)?;
    let totals = driver.audit(Some(2 * CLOCKS))?;
    ensure!(totals.lost == 0, "FRL_map lost transfers: {totals}");
    let what = "AXI monitor with FRL_map, AR and AW to random addresses, the ring full";
    let rate = totals.counted as f64 / CLOCKS as f64;
    row(what, rate, "transfers a clock", Target::AtLeast(2.0), totals);
    Ok(())
}
