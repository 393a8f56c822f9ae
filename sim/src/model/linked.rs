//! A model behind a serial line, on a bus that does not wait for it.

use hsc_host::{Bus, BusError, Costs, Event, EventSink, Link};
use hsc_regmap::reg::ring_read;
use hsc_regmap::uart::FRAME_BITS;

use super::Model;
use crate::Device;

const NANOSECONDS: u128 = 1_000_000_000;
/// How long a reply takes to reach the host's program: an FTDI adapter's shortest latency timer.
const TURNAROUND_NS: u128 = 1_000_000;
/// A request's command, count and address, and its checksum.
const FRAME_BYTES: usize = 10;
const MOST_WORDS: usize = u8::MAX as usize;
/// A recording reads `command` and `snapshot` before it frees records, to notice a reset.
const GUARD_READS: usize = 2;

/// A [`Model`] that sees a trace as a board would.
///
/// Each access of the driver's takes as long as UARTBone's checked commands do, and events arrive
/// meanwhile at the link's rate, whether or not there is room. Time passes only while the driver
/// feeds it, so the trace pauses for a command.
#[derive(Clone, Debug)]
pub struct Linked {
    model: Model,
    link: Link,
    /// The time, in billionths of the distance between two events.
    now: u128,
    sent: u128,
    /// Whether the driver drains between two offers.
    is_draining: bool,
    /// The driver runs ahead of the trace. So its word for `ring_read` waits here, with the number
    /// of events that arrive before it.
    held: Option<(u32, u128)>,
}

impl Linked {
    /// Puts the model behind the link.
    pub fn new(model: Model, link: Link) -> Self {
        Self { model, link, now: 0, sent: 0, is_draining: false, held: None }
    }

    /// Lets the time of one request and its reply pass.
    fn exchange(&mut self, words: usize) {
        let bits = (FRAME_BYTES + 4 * words) as u128 * u128::from(FRAME_BITS);
        let nanoseconds = bits * NANOSECONDS / u128::from(self.link.baud()) + TURNAROUND_NS;
        self.now += nanoseconds * u128::from(self.link.rate());
    }

    fn release(&mut self) -> Result<(), BusError> {
        self.held.take().map_or(Ok(()), |(word, _)| self.model.write(ring_read::OFFSET, &[word]))
    }

    /// Shows the model events until `total` have been sent, and returns how many.
    fn send_until(&mut self, total: u128, events: &[Event], costs: Costs<'_>) -> usize {
        let due = (total - self.sent).min(events.len() as u128);
        self.sent += due;
        self.model.arrive(&events[..due as usize], costs, false)
    }
}

impl Bus for Linked {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        match self.is_draining {
            true => words.chunks(MOST_WORDS).for_each(|piece| self.exchange(piece.len())),
            false => self.release()?,
        }
        match (self.held, offset, words) {
            (Some((held, _)), ring_read::OFFSET, [word]) => *word = held,
            (.., words) => self.model.read(offset, words)?,
        }
        Ok(())
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        if let (true, ring_read::OFFSET, &[word]) = (self.is_draining, offset, words) {
            (0..GUARD_READS).for_each(|_| self.exchange(1));
            // The word, and the reply's checksum.
            self.exchange(2);
            self.held = Some((word, self.now / NANOSECONDS));
            return Ok(());
        }
        self.release()?;
        self.model.write(offset, words)
    }
}

impl EventSink for Linked {
    fn offer(&mut self, events: &[Event]) -> Result<usize, BusError> {
        self.offer_with(events, Costs::default())
    }

    fn offer_with(&mut self, events: &[Event], costs: Costs<'_>) -> Result<usize, BusError> {
        if self.is_draining && self.held.is_none() {
            // Polls of an empty ring change nothing, so a slow bus skips to its next event.
            self.now = self.now.max((self.sent + 1) * NANOSECONDS);
        }
        let mut taken = 0;
        if let Some((_, after)) = self.held {
            taken = self.send_until(after, events, costs);
            if self.sent == after {
                self.release()?;
            }
        }
        taken += self.send_until(self.now / NANOSECONDS, &events[taken..], costs.skip(taken));
        self.is_draining = taken < events.len();
        Ok(taken)
    }

    fn link(&self) -> Option<Link> {
        Some(self.link)
    }
}

impl Device for Linked {
    fn finish(&mut self) -> Result<(), BusError> {
        self.model.finish()
    }
}
