//! Where a replay's events come from.

use std::convert::Infallible;
use std::error::Error;

use super::Batch;
use crate::Event;

/// A trace, read a batch at a time.
pub trait EventSource {
    /// Why reading fails.
    type Error: Error;

    /// What messages call the trace, such as its path.
    fn name(&self) -> &str;

    /// Adds the next events to an empty batch. Adding none ends the trace.
    fn fill(&mut self, batch: &mut Batch) -> Result<(), Self::Error>;

    /// What a report should say about the trace. Complete once the trace has ended.
    fn facts(&self) -> SourceFacts {
        SourceFacts::default()
    }
}

/// What a source's times count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TimeUnit {
    /// Ticks of this many femtoseconds.
    Femtoseconds(u64),
    /// Cycles, or whatever else the trace counts without saying how long it is.
    Ticks,
}

/// What a source knows beside its events.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceFacts {
    /// The unit of [`Batch::set_time`], if the trace has times. Known once the trace is open.
    pub time_unit: Option<TimeUnit>,
    /// The thread behind each source id, if the trace names threads. Reports show these numbers.
    pub threads: Vec<u64>,
    /// The nodes at which it saw requests come in. Another monitor may have seen those go out.
    pub receivers: Vec<u16>,
    /// Choices that were made in reading it and parts that were left out, one sentence each.
    pub notes: Vec<String>,
    /// The events may not be all that happened: the file is cut off, say, or contradicts the way
    /// that it was read. A note says why, and no report of them is exact.
    pub cut_short: bool,
    /// Whether events of different sources have different ids. With `None`, a report takes them
    /// to if it has threads or an id other than 0.
    pub tells_sources_apart: Option<bool>,
}

/// A trace that is already in memory. An event's line is its position, from 1.
#[derive(Clone, Debug)]
pub struct EventList<'a> {
    events: &'a [Event],
    sent: usize,
}

impl<'a> EventList<'a> {
    /// A trace of these events.
    pub const fn new(events: &'a [Event]) -> Self {
        Self { events, sent: 0 }
    }
}

impl EventSource for EventList<'_> {
    type Error = Infallible;

    fn name(&self) -> &str {
        "event list"
    }

    fn fill(&mut self, batch: &mut Batch) -> Result<(), Infallible> {
        for &event in self.events[self.sent..].iter().take(Batch::EVENTS) {
            self.sent += 1;
            batch.push(event, self.sent as u64);
        }
        Ok(())
    }
}
