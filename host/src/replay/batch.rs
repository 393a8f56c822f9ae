//! Events on their way from a reader to a monitor.

use hsc_regmap::Profile;

use crate::{Costs, Event, ReplayError, StatIndex, Timing, TransactionType, WordAddress};

/// A run of events, each with the line that it came from, and the global events among them.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub(super) events: Vec<Event>,
    /// Each less `line_offset`, so that a batch can be renumbered without a pass over it.
    lines: Vec<u64>,
    line_offset: u64,
    /// Each with the number of events before it.
    pub(super) globals: Vec<(usize, StatIndex)>,
    /// Each with the number of events before it.
    times: Vec<(usize, u64)>,
    pub(super) lost: u64,
    bytes: Vec<u32>,
    timings: Vec<Option<Timing>>,
}

impl Batch {
    /// Small enough to stay in the processor's cache between the reader and the monitor.
    pub(super) const EVENTS: usize = 4096;

    /// Adds an event, even to a full batch.
    #[inline]
    pub fn push(&mut self, event: Event, line: u64) {
        self.events.push(event);
        self.lines.push(line.wrapping_sub(self.line_offset));
    }

    /// Gives the bytes of the event that was added last.
    #[inline]
    pub fn push_bytes(&mut self, bytes: u32) {
        self.bytes.push(bytes);
    }

    /// Gives its timing, or says that its end was not seen.
    #[inline]
    pub fn push_timing(&mut self, timing: Option<Timing>) {
        self.timings.push(timing);
    }

    /// The bytes and the timings, each if it was given for every event.
    pub fn costs(&self) -> Costs<'_> {
        let whole = |items: usize| if items == self.events.len() { items } else { 0 };
        Costs::new(
            &self.bytes[..whole(self.bytes.len())],
            &self.timings[..whole(self.timings.len())],
        )
    }

    /// Adds a global event, after the events so far.
    pub fn push_global(&mut self, global: StatIndex) {
        self.globals.push((self.events.len(), global));
    }

    /// Notes a transfer that happened, but whose address or type is not known.
    pub fn push_lost(&mut self) {
        self.lost += 1;
    }

    /// Gives the time of the events that are added next, in the source's
    /// [`time_unit`](crate::SourceFacts::time_unit). It holds until the next call, across batches.
    #[inline]
    pub fn set_time(&mut self, time: u64) {
        match self.times.last_mut() {
            Some((_, last)) if *last == time => {}
            Some((position, last)) if *position == self.events.len() => *last = time,
            _ => self.times.push((self.events.len(), time)),
        }
    }

    /// Moves all of `later` to the end of this batch, and adds `lines_before` to its lines.
    pub fn append(&mut self, later: &mut Self, lines_before: u64) {
        later.line_offset = later.line_offset.wrapping_add(lines_before);
        if self.is_empty() && self.times.is_empty() {
            std::mem::swap(self, later);
        } else {
            let before = self.events.len();
            let shift = later.line_offset.wrapping_sub(self.line_offset);
            self.globals.extend(later.globals.iter().map(|&(at, global)| (before + at, global)));
            self.times.pop_if(|last| last.0 == before && matches!(later.times[..], [(0, _), ..]));
            self.times.extend(later.times.iter().map(|&(at, time)| (before + at, time)));
            self.lines.extend(later.lines.iter().map(|line| line.wrapping_add(shift)));
            self.events.extend(&later.events);
            self.bytes.extend(&later.bytes);
            self.timings.extend(&later.timings);
            self.lost += later.lost;
        }
        later.clear();
    }

    /// Each time that was set, with the number of events before it.
    pub fn times(&self) -> &[(usize, u64)] {
        &self.times
    }

    /// The transfers that could not be read.
    pub fn lost(&self) -> u64 {
        self.lost
    }

    /// Whether it holds nothing to replay or to count as lost.
    pub fn is_empty(&self) -> bool {
        self.events.is_empty() && self.globals.is_empty() && self.lost == 0
    }

    /// Whether a source should stop adding.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.events.len() + self.globals.len() >= Self::EVENTS
    }

    /// The events, in order.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The line that the event at this index came from.
    #[doc(hidden)]
    #[inline]
    pub fn line(&self, index: usize) -> u64 {
        self.lines[index].wrapping_add(self.line_offset)
    }

    /// The global events, each with the number of events before it.
    pub fn globals(&self) -> &[(usize, StatIndex)] {
        &self.globals
    }

    /// Names the first event that does not fit the profile, by its line of `trace`.
    pub fn check<E>(&self, profile: &Profile, trace: &str) -> Result<(), ReplayError<E>> {
        // All fit if an event with the bits of all does.
        let (ids, words) = (self.events.iter()).fold((0, 0), |(ids, words), event| {
            (ids | event.src | event.dst, words | event.address.get())
        });
        if Event::new(ids, 0, WordAddress::new(words), TransactionType::UNKNOWN).fits(profile) {
            return Ok(());
        }
        self.events.iter().enumerate().try_for_each(|(index, event)| {
            let line = self.line(index);
            let at_line = |misfit| ReplayError::Misfit { trace: trace.to_owned(), line, misfit };
            event.check(profile).map_err(at_line)
        })
    }

    /// Empties the batch and keeps its memory.
    pub fn clear(&mut self) {
        self.events.clear();
        self.lines.clear();
        self.line_offset = 0;
        self.globals.clear();
        self.times.clear();
        self.bytes.clear();
        self.timings.clear();
        self.lost = 0;
    }
}
