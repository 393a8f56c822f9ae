//! A whole monitor as a part of a user's design.

use hsc_regmap::{Build, BuildError, ControlPort, Tap};
use rust_hdl::prelude::*;

use crate::design::{Design, Leaves};
use crate::pci_target::PciIds;
use crate::register_bus::RegisterTarget;
use crate::system::monitor;
use crate::tap::EventPins;

/// The inner design's ports, with each field of the request as one.
const PORTS: usize = 15;

/// A whole monitor as a field of your own block: events in, the register bus out.
///
/// Its ports are the same for every profile and choice of counters. Drive every input. It is made
/// for `hsc_sim::Bench` and `hsc_flow::export`, and not for RustHDL's own checker and exporter.
pub struct MonitorBlock {
    /// Everything happens at its rising edge.
    pub clk: Signal<In, Clock>,
    /// Synchronous and active high. Like power-up, it leaves the monitor disabled and empty.
    pub rst: Signal<In, Bit>,
    /// The events, which never wait.
    ///
    /// | Signal | Meaning |
    /// |---|---|
    /// | `valid`, in | One event in each clock in which it is high |
    /// | `src`, `dst`, in | Its ids, of 8 bits. An event that does not fit the profile is `lost` |
    /// | `addr`, in | Its word address, of 62 bits |
    /// | `type_`, in | Its nine [`transaction`](hsc_regmap::transaction) bits |
    /// | `room`, out | While it is low the FIFO is full, and an event is `lost` |
    pub ev: EventPins,
    /// The [registers](hsc_regmap::reg), which take a request in every clock.
    ///
    /// | Signal | Meaning |
    /// |---|---|
    /// | `request`, in | `read` or `write`, never both; the word `address`, of 15 bits; for a write, `write_data` and a `byte_enable` bit for each byte |
    /// | `read_data`, out | The answer, three clocks after a read; otherwise zero |
    /// | `interrupt`, out | High while an enabled cause stands |
    pub registers: RegisterTarget,
    /// Boxed, so that its widths stay out of the user's types and it is compiled only here.
    design: Box<dyn Design>,
}

impl MonitorBlock {
    /// The monitor that `build` describes, but with these ports in place of its tap and its port.
    pub fn new(mut build: Build) -> Result<Self, BuildError> {
        (build.tap, build.port) = (Tap::Events, ControlPort::Registers);
        let (clk, rst, ev, registers) = Default::default();
        Ok(Self { clk, rst, ev, registers, design: monitor(build, PciIds::default())? })
    }
}

impl Logic for MonitorBlock {
    /// The values stand in the order of the inner design's ports.
    fn update(&mut self) {
        let mut values = [0; PORTS];
        let ports = &mut values.iter_mut();
        self.clk.val().store(ports);
        self.rst.val().store(ports);
        self.ev.valid.val().store(ports);
        self.ev.src.val().store(ports);
        self.ev.dst.val().store(ports);
        self.ev.addr.val().store(ports);
        self.ev.type_.val().store(ports);
        self.ev.room.val().store(ports);
        self.registers.request.val().store(ports);

        self.design.exchange(&mut values.iter_mut());
        self.design.update_all();
        self.design.exchange(&mut values.iter_mut());

        let [.., room, _, _, _, _, _, read_data, interrupt] = values;
        self.ev.room.next = room != 0;
        self.registers.read_data.next = (read_data as u64).into();
        self.registers.interrupt.next = interrupt != 0;
    }
}

impl Block for MonitorBlock {
    fn connect_all(&mut self) {}

    fn update_all(&mut self) {
        self.update();
        self.clk.update_all();
        self.rst.update_all();
        self.ev.update_all();
        self.registers.update_all();
    }

    fn has_changed(&self) -> bool {
        self.clk.changed
            || self.rst.changed
            || self.ev.has_changed()
            || self.registers.has_changed()
    }

    /// Exports and waveforms see the inner design, whose ports have the names of these fields.
    fn accept(&self, name: &str, probe: &mut dyn Probe) {
        self.design.accept(name, probe);
    }
}
