//! A fast twin of the whole monitor, register for register and record for record.

mod dynamic;
mod flow;
mod linked;
mod map;
mod playback;
mod registers;
mod ring;
mod stat;

use std::collections::VecDeque;

use hsc_host::{BusError, Cost, Costs, Event, EventSink, Totals};
use hsc_regmap::{Build, BuildError};

use dynamic::Dynamic;
pub use linked::Linked;
use map::Map;
pub use playback::{Playback, Position};
use registers::Registers;
use ring::{Ring, ring_profile};
use stat::Static;

use crate::device::{Device, event_widths};

/// The monitor in software. It has no clock: all that can happen has happened when a call returns.
///
/// A run that loses nothing gives the gateware's records. Under overload the two can lose
/// different events, since the gateware queues a few more records in front of its ring.
///
/// FRL_stat's timer counts the events that the enabled monitor takes, as if the bus carried one in
/// every clock. Its global event follows the last event of each period, and it never overruns.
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
    /// It holds the settings, and so is here even where it is not fitted.
    dynamic: Dynamic,
    stat: Option<Static>,
    map: Option<Map>,
    ring: Ring,
    totals: Totals,
}

/// A command that has not finished.
#[derive(Clone, Copy, Debug)]
struct Pending {
    /// Its word, until only its records are outstanding.
    word: Option<u32>,
    /// The events in the FIFO that arrived before it.
    events_ahead: usize,
}

impl Model {
    /// A monitor as it is after power-up: disabled and empty.
    pub fn new(build: Build) -> Result<Self, BuildError> {
        build.check()?;
        Ok(Self {
            build,
            registers: Registers::default(),
            command: 0,
            pending: None,
            fifo: VecDeque::with_capacity(build.fifo_depth as usize),
            dynamic: Dynamic::new(&build),
            stat: first_stat(&build),
            map: build.monitors.has_map().then(|| Map::new(&build)),
            ring: Ring::new(&build),
            totals: first_totals(&build),
        })
    }

    /// Shows the monitor an event as a bus does, without waiting.
    ///
    /// It is lost if it does not fit the profile, or if FRL_map is not the one that counts and the
    /// FIFO is full. A disabled monitor ignores it.
    pub fn observe(&mut self, event: Event) {
        self.observe_with(event, Cost::default());
    }

    /// Like [`observe`](Self::observe), with the event's bytes and latency.
    pub fn observe_with(&mut self, event: Event, cost: Cost) {
        self.arrive(&[event], Costs::new(&[cost.bytes], &[cost.timing]), false);
    }

    /// Sets the levels of the pins `map_start` and `map_stop`, which are low at first.
    pub fn set_map_pins(&mut self, start: bool, stop: bool) {
        if let Some(map) = &mut self.map {
            map.watch.set_pins((start, stop));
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
        self.dynamic = Dynamic::new(&self.build);
        if let Some(map) = &mut self.map {
            let pins = map.watch.pins();
            *map = Map::new(&self.build);
            map.watch.set_pins(pins);
        }
        self.stat = first_stat(&self.build);
        self.ring.reset();
        self.totals = first_totals(&self.build);
    }

    fn is_stat_blocked(&self) -> bool {
        self.stat.as_ref().is_some_and(Static::is_blocked)
    }

    /// Whether a record of FRL_dyn or FRL_stat waits for room in the ring.
    fn is_blocked(&self) -> bool {
        self.ring.is_blocked() || self.is_stat_blocked()
    }
}

impl EventSink for Model {
    fn offer(&mut self, events: &[Event]) -> Result<usize, BusError> {
        self.offer_with(events, Costs::default())
    }

    fn offer_with(&mut self, events: &[Event], costs: Costs<'_>) -> Result<usize, BusError> {
        Ok(self.arrive(events, costs, true))
    }
}

fn fits(event: &Event, build: &Build) -> bool {
    event.fits(&event_widths(build))
}

fn first_stat(build: &Build) -> Option<Static> {
    build.monitors.has_static().then(|| Static::new(ring_profile(build)))
}

fn first_totals(build: &Build) -> Totals {
    Totals { seen: build.totals_start, counted: build.totals_start, ..Totals::default() }
}

impl Device for Model {
    fn finish(&mut self) -> Result<(), BusError> {
        Ok(())
    }
}
