//! A fast twin of the whole monitor, register for register and record for record.

mod dynamic;
mod map;
mod playback;
mod registers;
mod ring;
mod stat;

use std::collections::VecDeque;

use hsc_host::{BusError, Event, EventSink, Reason, Settings, StatIndex, Totals, Trigger};
use hsc_regmap::code::opcode;
use hsc_regmap::reg::command;
use hsc_regmap::{Build, BuildError};

use dynamic::Dynamic;
pub use playback::{Playback, Position};
use registers::Registers;
use ring::Ring;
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
            dynamic: Dynamic::new(build.profile),
            stat: first_stat(&build),
            ring: Ring::new(&build),
            totals: first_totals(&build),
        })
    }

    /// Shows the monitor an event as a bus does, without waiting.
    ///
    /// It is lost if the FIFO is full or it does not fit the profile. A disabled monitor ignores it.
    pub fn observe(&mut self, event: Event) {
        if fits(&event, &self.build) && self.fifo_room() > 0 {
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
        self.stat = first_stat(&self.build);
        self.ring.reset();
        self.totals = first_totals(&self.build);
    }

    /// Works through events and commands in order of arrival, until done or the ring is in the way.
    fn advance(&mut self) {
        loop {
            if let Some(stat) = &mut self.stat {
                stat.emit(&mut self.ring);
            }
            match self.pending {
                _ if self.is_blocked() => return,
                Some(Pending { word: None, .. }) => self.pending = None,
                Some(Pending { word: Some(word), events_ahead: 0 }) => self.execute(word),
                Some(Pending { word, events_ahead }) => {
                    let events_ahead = events_ahead - self.run_queued(events_ahead);
                    self.pending = Some(Pending { word, events_ahead });
                }
                None if self.fifo.is_empty() => return,
                None => _ = self.run_queued(self.fifo.len()),
            }
        }
    }

    fn run_queued(&mut self, most: usize) -> usize {
        let mut fifo = std::mem::take(&mut self.fifo);
        let (front, _) = fifo.as_slices();
        let taken = self.run(&front[..most.min(front.len())]);
        fifo.drain(..taken);
        self.fifo = fifo;
        taken
    }

    /// Whether a record of either monitor waits for room in the ring.
    fn is_blocked(&self) -> bool {
        self.ring.is_blocked() || self.stat.as_ref().is_some_and(Static::is_blocked)
    }

    /// Takes events until a record has to wait for the ring, and returns how many.
    fn run(&mut self, events: &[Event]) -> usize {
        if self.is_blocked() {
            return 0;
        }
        let enabled = self.dynamic.settings().init.enable();
        let Some(stat) = self.stat.as_mut().filter(|_| enabled) else {
            return self.dynamic.run(events, &mut self.ring, &mut self.totals);
        };
        for (event, taken) in events.iter().zip(1..) {
            let matched = fits(event, &self.build).then(|| stat.take(event));
            if self.build.monitors.has_dynamic() {
                self.dynamic.run(std::slice::from_ref(event), &mut self.ring, &mut self.totals);
            } else {
                self.totals.seen += 1;
                match matched {
                    Some(true) => self.totals.counted += 1,
                    Some(false) => self.totals.filtered += 1,
                    None => self.totals.lost += 1,
                }
            }
            stat.emit(&mut self.ring);
            if self.ring.is_blocked() || stat.is_blocked() {
                return taken;
            }
        }
        events.len()
    }

    fn execute(&mut self, word: u32) {
        let argument = StatIndex::in_field(command::ARGUMENT, word.into());
        match (command::OPCODE.get(word), &mut self.stat) {
            (opcode::INIT, _) => {
                self.dynamic.configure(Settings::unpack(self.registers.init, self.registers.mode));
            }
            (opcode::SWAP_ALL, stat) => {
                self.dynamic.flush(&mut self.ring);
                if self.ring.is_blocked() {
                    return;
                }
                if let Some(stat) = stat {
                    StatIndex::all().for_each(|counter| stat.swap(counter, Reason::Flushed));
                }
            }
            (opcode::GLOBAL, Some(stat)) if self.dynamic.settings().init.enable() => {
                stat.fire(Trigger::Global(argument));
            }
            (opcode::SWAP_COUNTER, Some(stat)) => stat.swap(argument, Reason::Flushed),
            _ => {}
        }
        self.pending = Some(Pending { word: None, events_ahead: 0 });
    }
}

impl EventSink for Model {
    fn offer(&mut self, events: &[Event]) -> Result<usize, BusError> {
        // Anything queued means a blocked ring, so these events cannot overtake it.
        let direct = self.run(events);
        let queued = self.fifo_room().min(events.len() - direct);
        self.fifo.extend(&events[direct..direct + queued]);
        Ok(direct + queued)
    }
}

fn fits(event: &Event, build: &Build) -> bool {
    event.fits(&event_widths(build))
}

fn first_stat(build: &Build) -> Option<Static> {
    build.monitors.has_static().then(|| Static::new(build.profile))
}

fn first_totals(build: &Build) -> Totals {
    Totals { seen: build.totals_start, counted: build.totals_start, ..Totals::default() }
}

impl Device for Model {
    fn finish(&mut self) -> Result<(), BusError> {
        Ok(())
    }
}
