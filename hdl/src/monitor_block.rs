//! A whole monitor as a part of a user's design.

use hsc_regmap::{Build, BuildError, ControlPort, Metrics, Tap};
use rust_hdl::prelude::*;

use crate::design::{Design, Leaves};
use crate::event::COST_BITS;
use crate::monitor::CuePins;
use crate::pci_target::PciIds;
use crate::register_bus::RegisterTarget;
use crate::system::monitor;
use crate::tap::EventPins;

/// The most ports that the inner design has, with each field of the request as one.
const PORTS: usize = 21;
/// Where `ev_room` stands among them.
const ROOM: usize = 7;

/// A whole monitor as a field of your own block: events in, the register bus out.
///
/// Its ports are the same for every profile. Drive every input that the build has, and no other.
/// It is made for `hsc_sim::Bench` and `hsc_flow::export`, and not for RustHDL's own checker and
/// exporter.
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
    /// | `room`, out | While it is low a FIFO is full and an event is `lost`, or FRL_map may coarsen it |
    pub ev: EventPins,
    /// Only with metrics beyond a count: the bytes that the event asked for.
    pub ev_bytes: Signal<In, Bits<COST_BITS>>,
    /// Only with latency: the event's end was seen, so the next two are known.
    pub ev_timed: Signal<In, Bit>,
    /// Only with latency: the clocks that it took.
    pub ev_latency: Signal<In, Bits<COST_BITS>>,
    /// Only with latency: the part of those before its request was taken.
    pub ev_waited: Signal<In, Bits<COST_BITS>>,
    /// The [registers](hsc_regmap::reg), which take a request in every clock.
    ///
    /// | Signal | Meaning |
    /// |---|---|
    /// | `request`, in | `read` or `write`, never both; the word `address`, of 15 bits; for a write, `write_data` and a `byte_enable` bit for each byte |
    /// | `read_data`, out | The answer, three clocks after a read; otherwise zero |
    /// | `interrupt`, out | High while an enabled cause stands |
    pub registers: RegisterTarget,
    /// Only with FRL_map: `start` and `stop`, in. They may be on any clock, and act if
    /// [`map_mode`](hsc_regmap::reg::map_mode) says so.
    pub map: CuePins,
    metrics: Metrics,
    /// Boxed, so that its widths stay out of the user's types and it is compiled only here.
    design: Box<dyn Design>,
}

impl MonitorBlock {
    /// The monitor that `build` describes, but with these ports in place of its tap and its port.
    pub fn new(mut build: Build) -> Result<Self, BuildError> {
        (build.tap, build.port) = (Tap::Events, ControlPort::Registers);
        let (clk, rst, ev, registers, map) = Default::default();
        let (ev_bytes, ev_timed, ev_latency, ev_waited) = Default::default();
        let (metrics, design) = (build.metrics, monitor(build, PciIds::default())?);
        Ok(Self {
            clk,
            rst,
            ev,
            ev_bytes,
            ev_timed,
            ev_latency,
            ev_waited,
            registers,
            map,
            metrics,
            design,
        })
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
        if self.metrics.has_bytes() {
            self.ev_bytes.val().store(ports);
        }
        if self.metrics.has_latency() {
            self.ev_timed.val().store(ports);
            self.ev_latency.val().store(ports);
            self.ev_waited.val().store(ports);
        }
        self.registers.request.val().store(ports);
        let answers = PORTS - ports.len();
        self.registers.read_data.val().store(ports);
        self.registers.interrupt.val().store(ports);
        self.map.start.val().store(ports);
        self.map.stop.val().store(ports);

        self.design.exchange(&mut values.iter_mut());
        self.design.update_all();
        self.design.exchange(&mut values.iter_mut());

        self.ev.room.next = values[ROOM] != 0;
        self.registers.read_data.next = (values[answers] as u64).into();
        self.registers.interrupt.next = values[answers + 1] != 0;
    }
}

impl Block for MonitorBlock {
    fn connect_all(&mut self) {}

    fn update_all(&mut self) {
        self.update();
        self.clk.update_all();
        self.rst.update_all();
        self.ev.update_all();
        self.ev_bytes.update_all();
        self.ev_timed.update_all();
        self.ev_latency.update_all();
        self.ev_waited.update_all();
        self.registers.update_all();
        self.map.update_all();
    }

    fn has_changed(&self) -> bool {
        self.clk.changed
            || self.rst.changed
            || self.ev.has_changed()
            || self.ev_bytes.changed
            || self.ev_timed.changed
            || self.ev_latency.changed
            || self.ev_waited.changed
            || self.registers.has_changed()
            || self.map.has_changed()
    }

    /// Exports and waveforms see the inner design, whose ports have the names of these fields.
    fn accept(&self, name: &str, probe: &mut dyn Probe) {
        self.design.accept(name, probe);
    }
}
