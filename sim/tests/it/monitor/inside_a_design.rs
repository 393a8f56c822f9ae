//! `MonitorBlock` as a field of another block.

use hsc_hdl::{MonitorBlock, ports};
use hsc_host::{Bus, BusError, Driver, Kind, Latency, MapSettings, Tally, Totals};
use hsc_regmap::{Build, Metrics, Monitors, Profile, transaction};
use hsc_sim::Bench;
use rust_hdl::prelude::*;

use super::tiny;
use crate::dynamic::script::pages;

/// Writes one word after another while `walk` is high.
#[derive(LogicBlock)]
struct Walker {
    clk: Signal<In, Clock>,
    walk: Signal<In, Bit>,
    read: Signal<In, Bit>,
    write: Signal<In, Bit>,
    address: Signal<In, Bits<15>>,
    write_data: Signal<In, Bits<32>>,
    read_data: Signal<Out, Bits<32>>,
    room: Signal<Out, Bit>,
    interrupt: Signal<Out, Bit>,
    steps: DFF<Bits<62>>,
    writes: Constant<Bits<9>>,
    monitor: MonitorBlock,
    /// Whether the monitor has FRL_map, with latency.
    _is_mapped: bool,
}
ports!(Walker { clk, walk, read, write, address, write_data, read_data, room, interrupt });

impl Logic for Walker {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, steps);
        if self.walk.val() {
            self.steps.d.next = self.steps.q.val() + 1;
        }
        self.monitor.clk.next = self.clk.val();
        self.monitor.rst.next = false;
        self.monitor.ev.valid.next = self.walk.val();
        self.monitor.ev.src.next = 3.into();
        self.monitor.ev.dst.next = 5.into();
        self.monitor.ev.addr.next = self.steps.q.val() + 1020;
        self.monitor.ev.type_.next = self.writes.val();
        self.monitor.registers.request.next.read = self.read.val();
        self.monitor.registers.request.next.write = self.write.val();
        self.monitor.registers.request.next.address = self.address.val();
        self.monitor.registers.request.next.write_data = self.write_data.val();
        self.monitor.registers.request.next.byte_enable = 15.into();
        for _i in 0..usize::from(self._is_mapped) {
            self.monitor.ev_bytes.next = 4.into();
            self.monitor.ev_timed.next = true;
            self.monitor.ev_latency.next = self.steps.q.val().get_bits::<16>(0) + 2;
            self.monitor.ev_waited.next = 1.into();
            self.monitor.map.start.next = self.steps.q.val() == 2;
            self.monitor.map.stop.next = false;
        }
        self.read_data.next = self.monitor.registers.read_data.val();
        self.room.next = self.monitor.ev.room.val();
        self.interrupt.next = self.monitor.registers.interrupt.val();
    }
}

struct Registers(Bench);

impl Registers {
    fn access(&mut self, strobe: &str, address: u32, data: u32) -> u32 {
        let bench = &mut self.0;
        bench.set(bench.pin("address"), address);
        bench.set(bench.pin("write_data"), data);
        for level in [true, false, false] {
            bench.set(bench.pin(strobe), level);
            bench.tick();
        }
        bench.get(bench.pin("read_data")) as u32
    }
}

impl Bus for Registers {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        for (word, address) in words.iter_mut().zip(offset / 4..) {
            *word = self.access("read", address, 0);
        }
        Ok(())
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        for (&word, address) in words.iter().zip(offset / 4..) {
            self.access("write", address, word);
        }
        Ok(())
    }
}

fn walker(build: Build) -> Driver<Registers> {
    let (clk, walk, read, write, address, write_data, read_data, room, interrupt, steps) =
        Default::default();
    let writes = Constant::new(u64::from(transaction::WRITE).into());
    let monitor = MonitorBlock::new(build).unwrap();
    let _is_mapped = build.monitors.has_map();
    #[rustfmt::skip]
    let walker = Walker {
        clk, walk, read, write, address, write_data, read_data, room, interrupt, steps, writes, monitor,
        _is_mapped,
    };
    let mut bench = Bench::new(Box::new(walker), "clk");
    bench.record();
    Driver::probe(Registers(bench)).unwrap()
}

fn walk(bench: &mut Bench, steps: u32) {
    for clock in 0..=steps {
        bench.set(bench.pin("walk"), clock < steps);
        bench.tick();
    }
}

#[test]
fn frl_map_inside_a_design_takes_its_costs_and_its_start_pin() {
    let mut build = tiny(Profile::SOC);
    (build.monitors, build.metrics, build.map_entries) = (Monitors::Map, Metrics::Latency, 16);
    let (mut driver, mut records) = (walker(build), (Vec::new(), Vec::new()));
    let mut map = MapSettings::new(20);
    map.scope.start = Some(hsc_host::Cue::Pin);
    driver.configure_map(pages(""), map, &mut records).unwrap();
    walk(&mut driver.bus_mut().0, 10);
    driver.flush(&mut records).unwrap();

    // The pin was high with step 2, and took two clocks to cross.
    let tallies: Vec<_> = records.1.iter().map(|record| record.tally).collect();
    assert_eq!(tallies, [Tally::new(6, Some(24), Some(Latency::new(6, 51, 11, 6)))]);
    assert_eq!(driver.totals().unwrap(), Totals { seen: 10, counted: 6, filtered: 4, lost: 0 });
    driver.bus_mut().0.check_export().unwrap();
}

#[test]
fn a_monitor_inside_a_design_is_driven_and_exported_with_it() {
    let (mut driver, mut records) = (walker(tiny(Profile::SOC)), Vec::new());
    driver.configure(pages("write"), &mut records).unwrap();
    driver.set_ring_interrupt(Some(0)).unwrap();

    let bench = &mut driver.bus_mut().0;
    walk(bench, 10);
    assert!(bench.is_high(bench.pin("room")) && !bench.is_high(bench.pin("interrupt")));
    driver.flush(&mut records).unwrap();

    let ranges = records.iter().filter_map(hsc_host::Record::as_dynamic);
    let ranges: Vec<_> =
        ranges.map(|it| (it.src, it.dst, it.kind, it.base.get(), it.count)).collect();
    assert_eq!(ranges, [(3, 5, Kind::Write, 0, 4), (3, 5, Kind::Write, 1024, 6)]);
    assert_eq!(driver.totals().unwrap(), Totals { seen: 10, counted: 10, filtered: 0, lost: 0 });
    driver.bus_mut().0.check_export().unwrap();
}
