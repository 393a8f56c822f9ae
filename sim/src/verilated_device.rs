//! The exported monitor as a device, reached through its bare register bus.
//!
//! A word of the ring then takes one clock, where PCI takes five, and no PCI target is simulated.
//! Most take none of their own, since they are [read ahead](ReadAhead).

use hsc_hdl::{PciIds, READ_LATENCY};
use hsc_host::{Bus, BusError, Costs, Event, EventSink};
use hsc_regmap::{Build, ControlPort, Profile, reg};

use crate::bench::{Bench, Pin};
use crate::device::event_widths;
use crate::read_ahead::ReadAhead;
use crate::rtl::EventPins;
use crate::verilator::Verilator;
use crate::{Device, EngineError};

/// The clocks before each access. As on any real port, what came before it has then taken effect.
const PAUSE: usize = 8;

pub(crate) struct VerilatedDevice {
    bench: Bench,
    widths: Profile,
    events: EventPins,
    room: Pin,
    read: Pin,
    write: Pin,
    address: Pin,
    write_data: Pin,
    read_data: Pin,
    ahead: ReadAhead,
}

impl VerilatedDevice {
    /// The build's tap must be the event ports.
    pub fn new(mut build: Build, verilator: &Verilator) -> Result<Self, EngineError> {
        build.port = ControlPort::Registers;
        let design = hsc_hdl::monitor(build, PciIds::default())?;
        let mut bench = Bench::verilated(&*design, "clk", verilator)?;
        let request = |bench: &Bench, field| bench.pin(&format!("registers_request_{field}"));
        bench.set(request(&bench, "byte_enable"), u8::MAX);
        for level in [true, true, false] {
            bench.set(bench.pin("rst"), level);
            bench.tick();
        }
        Ok(Self {
            widths: event_widths(&build),
            events: EventPins::find(&bench),
            room: bench.pin("ev_room"),
            read: request(&bench, "read"),
            write: request(&bench, "write"),
            address: request(&bench, "address"),
            write_data: request(&bench, "write_data"),
            read_data: bench.pin("registers_read_data"),
            ahead: ReadAhead::new(&build),
            bench,
        })
    }

    /// Pauses, and gives the word address at which an access starts.
    fn begin(&mut self, offset: u32, words: usize) -> Result<u32, BusError> {
        if u64::from(offset) + 4 * words as u64 > u64::from(reg::SPAN) {
            return Err(BusError::new(OutOfMap(offset)));
        }
        (0..PAUSE).for_each(|_| self.bench.tick());
        Ok(offset / 4)
    }

    /// Shows events for as long as the monitor finds room, and leaves the last on the ports.
    fn show(&mut self, events: &[Event], costs: Costs<'_>) -> Result<usize, BusError> {
        let (mut taken, mut waited) = (0, 0);
        while let Some(&event) = events.get(taken)
            && waited < self.events.patience()
        {
            let cost = costs.get(taken);
            event.check(&self.widths).map_err(BusError::new)?;
            self.events.check(cost)?;
            let has_room = self.bench.is_high(self.room);
            self.events.drive_with(&mut self.bench, has_room.then_some(event), cost);
            self.bench.set(self.address, self.ahead.ask() / 4);
            self.bench.tick();
            self.ahead.hear(self.bench.get(self.read_data) as u32);
            (taken, waited) = if has_room { (taken + 1, 0) } else { (taken, waited + 1) };
        }
        Ok(taken)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the access at {0:#x} goes past the monitor's registers")]
struct OutOfMap(u32);

impl Bus for VerilatedDevice {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        let first = self.begin(offset, words.len())?;
        let known = self.ahead.words_at(offset);
        let (copied, words) = words.split_at_mut(known.len().min(words.len()));
        copied.copy_from_slice(&known[..copied.len()]);
        let first = first + copied.len() as u32;
        for clock in 0..words.len() + READ_LATENCY - 1 {
            self.bench.set(self.read, clock < words.len());
            self.bench.set(self.address, first + clock as u32);
            self.bench.tick();
            if let Some(answered) = (clock + 1).checked_sub(READ_LATENCY) {
                words[answered] = self.bench.get(self.read_data) as u32;
            }
        }
        Ok(())
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        let first = self.begin(offset, words.len())?;
        self.ahead.forget();
        self.bench.set(self.write, true);
        for (&word, address) in words.iter().zip(first..) {
            self.bench.set(self.address, address);
            self.bench.set(self.write_data, word);
            self.bench.tick();
        }
        self.bench.set(self.write, false);
        Ok(())
    }
}

impl EventSink for VerilatedDevice {
    fn offer(&mut self, events: &[Event]) -> Result<usize, BusError> {
        self.offer_with(events, Costs::default())
    }

    fn offer_with(&mut self, events: &[Event], costs: Costs<'_>) -> Result<usize, BusError> {
        self.bench.set(self.read, true);
        let taken = self.show(events, costs);
        self.bench.set(self.read, false);
        self.ahead.pause();
        self.events.drive(&mut self.bench, None);
        taken
    }
}

impl Device for VerilatedDevice {
    fn finish(&mut self) -> Result<(), BusError> {
        Ok(())
    }
}
