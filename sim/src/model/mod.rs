//! A fast twin of the whole monitor, register for register and record for record.

mod dynamic;
mod registers;
mod ring;
mod table;

use std::collections::VecDeque;

use hsc_host::{BusError, Event, EventSink, Settings, Totals};
use hsc_regmap::code::opcode;
use hsc_regmap::{Build, DepthError};

use dynamic::Dynamic;
use registers::Registers;
use ring::Ring;

/// The monitor in software. It has no clock: all that can happen has happened when a call returns.
///
/// A run that loses nothing gives the gateware's records. Under overload the two can lose
/// different events, since the gateware queues a few more records in front of its ring.
///
/// ```
/// use hsc_host::{ByteAddress, Driver, Event, InitWord, Settings, TransactionType, TypeMask, Window};
/// use hsc_regmap::{Build, Profile};
///
/// let mut driver = Driver::probe(hsc_sim::Model::new(Build::new(Profile::SOC))?)?;
/// let mut records = Vec::new();
/// let pages = InitWord::new(true, 1023, TypeMask::ALL)?;
/// driver.configure(Settings::new(pages, Window::Aligned, true), &mut records)?;
///
/// let read = Event::new(0, 1, ByteAddress::new(0x1234).to_word(), TransactionType::READ);
/// driver.feed(&[read; 3], &mut records)?;
/// driver.flush(&mut records)?;
///
/// assert_eq!(records.len(), 1);
/// assert_eq!(driver.totals()?.counted, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Model {
    build: Build,
    registers: Registers,
    /// The last command taken. A reset leaves it.
    command: u32,
    pending: Option<Pending>,
    fifo: VecDeque<Event>,
    dynamic: Dynamic,
    ring: Ring,
    totals: Totals,
}

/// A command that has not finished.
#[derive(Clone, Copy, Debug)]
struct Pending {
    opcode: u32,
    /// The events in the FIFO that arrived before it.
    events_ahead: usize,
}

impl Model {
    /// A monitor as it is after power-up: disabled and empty.
    pub fn new(build: Build) -> Result<Self, DepthError> {
        build.check()?;
        Ok(Self {
            build,
            registers: Registers::default(),
            command: 0,
            pending: None,
            fifo: VecDeque::with_capacity(build.fifo_depth as usize),
            dynamic: Dynamic::new(build.profile),
            ring: Ring::new(&build),
            totals: first_totals(&build),
        })
    }

    /// Shows the monitor an event as a bus does, without waiting.
    ///
    /// It is lost if the FIFO is full or it does not fit the profile. A disabled monitor ignores it.
    pub fn observe(&mut self, event: Event) {
        if event.fits(&self.build.profile) && self.fifo_room() > 0 {
            self.fifo.push_back(event);
            self.advance();
        } else if self.dynamic.settings().init.enable() {
            self.totals.seen += 1;
            self.totals.lost += 1;
        }
    }

    /// The level of the interrupt line.
    pub fn interrupt(&self) -> bool {
        self.interrupt_status() & self.registers.interrupt_enable != 0
    }

    fn fifo_room(&self) -> usize {
        self.build.fifo_depth as usize - self.fifo.len()
    }

    fn reset(&mut self) {
        self.registers = Registers::default();
        self.pending = None;
        self.fifo.clear();
        self.dynamic = Dynamic::new(self.build.profile);
        self.ring.reset();
        self.totals = first_totals(&self.build);
    }

    /// Works through events and commands in order of arrival, until done or the ring is in the way.
    fn advance(&mut self) {
        while !self.ring.is_blocked() {
            match self.pending {
                Some(Pending { opcode, events_ahead: 0 }) => self.execute(opcode),
                Some(Pending { opcode, events_ahead }) => {
                    let events_ahead = events_ahead - self.run_queued(events_ahead);
                    self.pending = Some(Pending { opcode, events_ahead });
                }
                None if self.fifo.is_empty() => return,
                None => _ = self.run_queued(self.fifo.len()),
            }
        }
    }

    fn run_queued(&mut self, most: usize) -> usize {
        let (front, _) = self.fifo.as_slices();
        let events = &front[..most.min(front.len())];
        let taken = self.dynamic.run(events, &mut self.ring, &mut self.totals);
        self.fifo.drain(..taken);
        taken
    }

    fn execute(&mut self, opcode: u32) {
        match opcode {
            opcode::INIT => {
                self.dynamic.configure(Settings::unpack(self.registers.init, self.registers.mode));
            }
            opcode::SWAP_ALL => self.dynamic.flush(&mut self.ring),
            _ => {}
        }
        if !self.ring.is_blocked() {
            self.pending = None;
        }
    }
}

impl EventSink for Model {
    fn offer(&mut self, events: &[Event]) -> Result<usize, BusError> {
        // Anything queued means a blocked ring, so these events cannot overtake it.
        let direct = self.dynamic.run(events, &mut self.ring, &mut self.totals);
        let queued = self.fifo_room().min(events.len() - direct);
        self.fifo.extend(&events[direct..direct + queued]);
        Ok(direct + queued)
    }
}

fn first_totals(build: &Build) -> Totals {
    Totals { seen: build.totals_start, counted: build.totals_start, ..Totals::default() }
}
