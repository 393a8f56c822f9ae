//! The second FPGA, once it is configured.

use hsc_hdl::PciIds;
use hsc_host::Event;
use hsc_regmap::{Build, BuildError, ControlPort, Tap};

use crate::EventPins;
use crate::bench::{Bench, Pin};

/// The register bus, which has the same names at both its ends.
#[derive(Clone, Copy)]
pub(super) struct BusPins {
    pub(super) request: [Pin; 5],
    pub(super) answer: [Pin; 2],
}

impl BusPins {
    pub(super) fn find(bench: &Bench) -> Self {
        Self {
            request: ["read", "write", "address", "write_data", "byte_enable"]
                .map(|field| bench.pin(&format!("registers_request_{field}"))),
            answer: ["registers_read_data", "registers_interrupt"].map(|name| bench.pin(name)),
        }
    }
}

/// A monitor in RustHDL, with event ports and the bare register bus.
pub(super) struct Fpga {
    bench: Bench,
    bus: BusPins,
    events: EventPins,
    reset: Pin,
    room: Pin,
}

impl Fpga {
    pub(super) fn new(mut build: Build) -> Result<Self, BuildError> {
        (build.port, build.tap) = (ControlPort::Registers, Tap::Events);
        let bench = Bench::new(hsc_hdl::monitor(build, PciIds::default())?, "clk");
        let (reset, room) = (bench.pin("rst"), bench.pin("ev_room"));
        Ok(Self { bus: BusPins::find(&bench), events: EventPins::find(&bench), reset, room, bench })
    }

    pub(super) fn answer(&self) -> [u128; 2] {
        self.bus.answer.map(|pin| self.bench.get(pin))
    }

    pub(super) fn has_room(&self) -> bool {
        self.bench.is_high(self.room)
    }

    pub(super) fn tick(&mut self, reset: bool, request: [u128; 5], event: Option<Event>) {
        self.bench.set(self.reset, reset);
        for (pin, value) in self.bus.request.into_iter().zip(request) {
            self.bench.set(pin, value);
        }
        self.events.drive(&mut self.bench, event);
        self.bench.tick();
    }
}
