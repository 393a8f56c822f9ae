//! A board with two FPGAs: PCI_Target and its loader in one, and a monitor loaded into the other.

// Test equipment: its fields are named after the wires, and its errors describe themselves.
#![allow(missing_docs)]

mod fpga;
mod port;
mod ram;

use hsc_hdl::{ImageRam, PciIds};
use hsc_host::loader::Mode;
use hsc_host::{Bus, BusError, Event, EventSink};
use hsc_regmap::{Build, BuildError};

use self::fpga::{BusPins, Fpga};
pub use self::port::{Breach, ConfigurationPort, Defect, Drive};
use self::ram::Ram;
use crate::bench::{Bench, Pin};
use crate::pci::{Harness, Master};

/// Where enumeration puts the BAR.
const BASE: u32 = 0xd000_0000;

/// The board in a PCI slot. A breach of the configuration port's rules fails the access under way.
pub struct Board {
    card: Card,
    master: Master,
}

struct Card {
    bench: Bench,
    ram: Ram,
    port: ConfigurationPort,
    /// The monitor that each of the port's images stands for.
    builds: Vec<Build>,
    fpga: Option<Fpga>,
    event: Option<Event>,
    breach: Option<Breach>,
    bus: BusPins,
    outputs: [Pin; 5],
    init: Pin,
    done: Pin,
}

impl Harness for Card {
    fn bench(&mut self) -> &mut Bench {
        &mut self.bench
    }

    fn before_settle(&mut self) {
        self.ram.drive(&mut self.bench);
        self.bench.set(self.init, self.port.init());
        self.bench.set(self.done, self.port.done());
        // A blank FPGA leaves its pins to their pull-ups.
        let answer = self.fpga.as_ref().map_or([u128::MAX; 2], Fpga::answer);
        for (pin, value) in self.bus.answer.into_iter().zip(answer) {
            self.bench.set(pin, value);
        }
    }

    fn after_settle(&mut self) {
        self.ram.sample(&self.bench);
        let [program_n, select_n, clock, data, reset] = self.outputs.map(|pin| self.bench.get(pin));
        let drive = Drive {
            program: program_n == 0,
            select: select_n == 0,
            clock: clock == 1,
            data: data as u8,
            released: reset == 0,
        };
        self.breach = self.breach.or(self.port.step(self.bench.time(), drive).err());
        let event = self.event.take();
        let Some(image) = self.port.configured() else {
            self.fpga = None;
            return;
        };
        let start = || Fpga::new(self.builds[image]).expect("`accept` has checked the build");
        let request = self.bus.request.map(|pin| self.bench.get(pin));
        self.fpga.get_or_insert_with(start).tick(!drive.released, request, event);
    }
}

impl Board {
    /// An enumerated board with a blank second FPGA, wired for `mode`.
    pub fn new(mode: Mode, ram: ImageRam) -> Result<Self, BusError> {
        Self::on(Self::bare_bench(ram), mode, ram)
    }

    /// Like [`new`](Self::new), but its bench records every step.
    pub fn recorded(mode: Mode, ram: ImageRam) -> Result<Self, BusError> {
        let mut bench = Self::bare_bench(ram);
        bench.record();
        Self::on(bench, mode, ram)
    }

    fn bare_bench(ram: ImageRam) -> Bench {
        Bench::new(hsc_hdl::pci_target_with_loader(PciIds::default(), ram), "clk")
    }

    fn on(bench: Bench, mode: Mode, ram: ImageRam) -> Result<Self, BusError> {
        let outputs = ["cfg_program_n", "cfg_select_n", "cfg_clock", "cfg_data", "monitor_rst"];
        let master = Master::new(&bench);
        let card = Card {
            ram: Ram::new(&bench, ram.bytes()),
            port: ConfigurationPort::new(mode),
            builds: Vec::new(),
            fpga: None,
            event: None,
            breach: None,
            bus: BusPins::find(&bench),
            outputs: outputs.map(|name| bench.pin(name)),
            init: bench.pin("cfg_init_n"),
            done: bench.pin("cfg_done"),
            bench,
        };
        let mut board = Self { card, master };
        board.reset()?;
        Ok(board)
    }

    /// Pulses RST#, and enumerates the board again.
    pub fn reset(&mut self) -> Result<(), BusError> {
        self.master.reset(&mut self.card).map_err(BusError::new)?;
        self.master.enumerate(&mut self.card, BASE).map_err(BusError::new)?;
        self.verdict()
    }

    /// Lets `image` stand for the monitor `build`.
    pub fn accept(&mut self, image: &[u8], build: Build) -> Result<(), BuildError> {
        build.check()?;
        self.card.port.accept(image);
        self.card.builds.push(build);
        Ok(())
    }

    pub fn port(&mut self) -> &mut ConfigurationPort {
        &mut self.card.port
    }

    pub fn ram(&mut self) -> &mut [u32] {
        &mut self.card.ram.words
    }

    /// The bench that holds PCI_Target.
    pub fn bench(&mut self) -> &mut Bench {
        &mut self.card.bench
    }

    /// Whether INTA# is low.
    pub fn interrupt(&self) -> bool {
        self.master.interrupt()
    }

    /// Lets clocks pass with the PCI bus idle.
    pub fn idle(&mut self, clocks: u64) -> Result<(), BusError> {
        self.master.idle(&mut self.card, clocks).map_err(BusError::new)?;
        self.verdict()
    }

    fn verdict(&mut self) -> Result<(), BusError> {
        self.card.breach.take().map_or(Ok(()), |breach| Err(BusError::new(breach)))
    }
}

impl Bus for Board {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        self.master
            .read(&mut self.card, BASE.wrapping_add(offset), words)
            .map_err(BusError::new)?;
        self.verdict()
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        self.master
            .write(&mut self.card, BASE.wrapping_add(offset), words)
            .map_err(BusError::new)?;
        self.verdict()
    }
}

impl EventSink for Board {
    fn offer(&mut self, events: &[Event]) -> Result<usize, BusError> {
        for (taken, event) in events.iter().enumerate() {
            if !self.card.fpga.as_ref().is_some_and(Fpga::has_room) {
                return Ok(taken);
            }
            self.card.event = Some(*event);
            self.idle(1)?;
        }
        Ok(events.len())
    }
}
