//! A model that feeds itself, so that the host sees it as it sees a board.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hsc_host::{
    Batch, Bus, BusError, Event, EventSink, EventSource, ReplayError, SourceFacts, Trigger,
};
use hsc_regmap::code::opcode;
use hsc_regmap::reg::{command, ring_write, status};
use hsc_regmap::{Build, BuildError};

use super::Model;

const EVENTS_PER_POLL: usize = 1024;

type Reopen<S> = Box<dyn FnMut() -> Result<S, BusError> + Send>;

/// A monitor whose bus carries a trace.
///
/// The trace advances when the host polls `status` or `ring_write` of an enabled monitor, and waits
/// while the ring is full, so nothing is lost. A fault in the trace fails the poll that meets it.
pub struct Playback<S> {
    model: Model,
    source: S,
    reopen: Option<Reopen<S>>,
    batch: Batch,
    /// The events and the global events of the batch that the model has taken.
    sent: usize,
    raised: usize,
    started: bool,
    position: Position,
    numbering: Option<Numbering>,
}

/// Gives each thread its own number as its source id.
struct Numbering {
    /// The id on the bus, for each id of the trace.
    ids: Vec<u16>,
    /// The batch's events with those ids.
    events: Vec<Event>,
    substituted: Box<dyn FnMut(u64, u16) + Send>,
}

impl Numbering {
    fn apply(&mut self, events: &[Event], threads: &[u64], id_bits: u32) {
        let ids = 0..=((1u32 << id_bits) - 1) as u16;
        for &thread in threads.iter().skip(self.ids.len()) {
            let is_free = |id: &u16| ids.contains(id) && !self.ids.contains(id);
            let own = u16::try_from(thread).ok().filter(is_free);
            // With none free, the batch's check refuses that thread's first event.
            let id = own.or_else(|| ids.clone().find(is_free)).unwrap_or(0);
            if own.is_none() {
                (self.substituted)(thread, id);
            }
            self.ids.push(id);
        }
        self.events.clear();
        self.events.extend_from_slice(events);
        for event in &mut self.events {
            event.src = self.ids.get(usize::from(event.src)).copied().unwrap_or(event.src);
        }
    }
}

/// How far a [`Playback`] has got, for those who hold it only as a [`Bus`].
#[derive(Clone, Debug, Default)]
pub struct Position(Arc<Mutex<Known>>);

#[derive(Debug, Default)]
struct Known {
    ended: bool,
    facts: SourceFacts,
}

impl Position {
    /// Whether the monitor has taken the whole trace.
    pub fn has_ended(&self) -> bool {
        self.lock().ended
    }

    /// What the trace has said about itself so far.
    pub fn facts(&self) -> SourceFacts {
        self.lock().facts.clone()
    }

    fn lock(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<S: EventSource<Error: Send + Sync + 'static>> Playback<S> {
    /// A disabled monitor at the start of the trace.
    pub fn new(build: Build, source: S) -> Result<Self, BuildError> {
        Ok(Self {
            model: Model::new(build)?,
            source,
            reopen: None,
            batch: Batch::default(),
            sent: 0,
            raised: 0,
            started: false,
            position: Position::default(),
            numbering: None,
        })
    }

    /// Makes a reset of the monitor start the trace again.
    #[must_use]
    pub fn with_rewind(self, reopen: impl FnMut() -> Result<S, BusError> + Send + 'static) -> Self {
        Self { reopen: Some(Box::new(reopen)), ..self }
    }

    /// Puts each thread's number on the bus as its source id, for a client that has no
    /// [`Position`] to ask. If that is too wide or taken, `substituted` gets the thread and its id.
    #[must_use]
    pub fn with_thread_numbers(self, substituted: impl FnMut(u64, u16) + Send + 'static) -> Self {
        let (ids, events, substituted) = (Vec::new(), Vec::new(), Box::new(substituted));
        Self { numbering: Some(Numbering { ids, events, substituted }), ..self }
    }

    /// A view that stays up to date.
    pub fn position(&self) -> Position {
        self.position.clone()
    }

    fn advance(&mut self) -> Result<(), BusError> {
        let model = &mut self.model;
        if !model.dynamic.settings().init.enable() || model.pending.is_some() {
            return Ok(());
        }
        let events = self.numbering.as_ref().map_or(self.batch.events(), |it| &it.events);
        let (globals, costs) = (self.batch.globals(), self.batch.costs());
        let last = events.len().min(self.sent + EVENTS_PER_POLL);
        while let Some(&(place, global)) = globals.get(self.raised).filter(|(at, _)| *at <= last) {
            self.sent += model.offer_with(&events[self.sent..place], costs.skip(self.sent))?;
            // It must not overtake the events that wait behind a full ring.
            if self.sent < place || model.is_blocked() {
                return Ok(());
            }
            if let Some(stat) = &mut model.stat {
                stat.fire(Trigger::Global(global));
            }
            model.advance();
            self.raised += 1;
        }
        self.sent += model.offer_with(&events[self.sent..last], costs.skip(self.sent))?;
        if self.sent == events.len() && !self.position.has_ended() { self.refill() } else { Ok(()) }
    }

    fn refill(&mut self) -> Result<(), BusError> {
        self.start_batch();
        self.started = true;
        let filled = self.source.fill(&mut self.batch).map_err(ReplayError::Source);
        let checked = self.batch.check(&self.model.build.profile, self.source.name()).and(filled);
        checked.inspect_err(|_| self.start_batch()).map_err(BusError::new)?;
        self.model.totals.seen += self.batch.lost();
        self.model.totals.lost += self.batch.lost();
        let mut facts = self.source.facts();
        if let Some(map) = &mut self.model.map {
            map.known = map.known.min(facts.metrics);
        }
        if let Some(numbering) = &mut self.numbering {
            let threads = std::mem::take(&mut facts.threads);
            numbering.apply(self.batch.events(), &threads, self.model.build.profile.id_bits);
        }
        *self.position.lock() = Known { ended: self.batch.is_empty(), facts };
        Ok(())
    }

    fn start_batch(&mut self) {
        self.batch.clear();
        self.numbering.iter_mut().for_each(|numbering| numbering.events.clear());
        (self.sent, self.raised) = (0, 0);
    }

    fn rewind(&mut self) -> Result<(), BusError> {
        let Some(reopen) = self.reopen.as_mut().filter(|_| self.started) else { return Ok(()) };
        self.source = reopen()?;
        self.start_batch();
        self.started = false;
        *self.position.lock() = Known::default();
        Ok(())
    }
}

impl<S: EventSource<Error: Send + Sync + 'static>> Bus for Playback<S> {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        let covers = |register: u32| {
            register.checked_sub(offset).is_some_and(|bytes| (bytes as usize / 4) < words.len())
        };
        if covers(status::OFFSET) || covers(ring_write::OFFSET) {
            self.advance()?;
        }
        self.model.read(offset, words)
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        let before = self.model.command;
        self.model.write(offset, words)?;
        let taken = self.model.command;
        if taken != before && command::OPCODE.get(taken) == opcode::RESET {
            self.rewind()?;
        }
        Ok(())
    }
}
