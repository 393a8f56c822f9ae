//! `MonitorBlock` as a field of another block.

use hsc_hdl::{MonitorBlock, ports};
use hsc_host::{Bus, BusError, Driver, Kind, Totals};
use hsc_regmap::{Profile, transaction};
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

#[test]
fn a_monitor_inside_a_design_is_driven_and_exported_with_it() {
    let (clk, walk, read, write, address, write_data, read_data, room, interrupt, steps) =
        Default::default();
    let writes = Constant::new(u64::from(transaction::WRITE).into());
    let monitor = MonitorBlock::new(tiny(Profile::SOC)).unwrap();
    #[rustfmt::skip]
    let walker = Walker {
        clk, walk, read, write, address, write_data, read_data, room, interrupt, steps, writes, monitor,
    };
    let mut bench = Bench::new(Box::new(walker), "clk");
    bench.record();
    let (mut driver, mut records) = (Driver::probe(Registers(bench)).unwrap(), Vec::new());
    driver.configure(pages("write"), &mut records).unwrap();
    driver.set_ring_interrupt(Some(0)).unwrap();

    let bench = &mut driver.bus_mut().0;
    for clock in 0..11 {
        bench.set(bench.pin("walk"), clock < 10);
        bench.tick();
    }
    assert!(bench.is_high(bench.pin("room")) && !bench.is_high(bench.pin("interrupt")));
    driver.flush(&mut records).unwrap();

    let ranges = records.iter().filter_map(hsc_host::Record::as_dynamic);
    let ranges: Vec<_> =
        ranges.map(|it| (it.src, it.dst, it.kind, it.base.get(), it.count)).collect();
    assert_eq!(ranges, [(3, 5, Kind::Write, 0, 4), (3, 5, Kind::Write, 1024, 6)]);
    assert_eq!(driver.totals().unwrap(), Totals { seen: 10, counted: 10, filtered: 0, lost: 0 });
    driver.bus_mut().0.check_export().unwrap();
}
