//! Where a replay's events come from.

use std::convert::Infallible;
use std::error::Error;

use super::Batch;
use crate::{Event, SourceFacts};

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
