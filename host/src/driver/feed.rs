//! Gives a simulated monitor its events.

use crate::{Bus, Costs, Driver, DriverError, Event, EventSink, RecordSink};

impl<B: Bus + EventSink> Driver<B> {
    /// Gives the monitor every event, and drains its ring to `sink` whenever it takes no more.
    pub fn feed(&mut self, events: &[Event], sink: &mut dyn RecordSink) -> Result<(), DriverError> {
        self.feed_with(events, Costs::default(), sink)
    }

    /// Like [`feed`](Self::feed), with each event's bytes and timing. The columns start at the
    /// first event, and may go on beyond the last.
    pub fn feed_with(
        &mut self,
        mut events: &[Event],
        mut costs: Costs<'_>,
        sink: &mut dyn RecordSink,
    ) -> Result<(), DriverError> {
        let mut patience = self.patience("take an event").with_table(&self.capabilities);
        while !events.is_empty() {
            match self.bus.offer_with(events, costs)? {
                0 => patience.spend()?,
                taken => {
                    (events, costs) = (&events[taken..], costs.skip(taken));
                    patience.renew();
                }
            }
            if !events.is_empty() {
                self.drain(sink)?;
            }
        }
        Ok(())
    }
}
