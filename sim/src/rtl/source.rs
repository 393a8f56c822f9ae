//! Events at a design's `ev_*` ports.

use hsc_host::Event;

use crate::bench::{Bench, Pin};

/// The ports by which a design takes events.
#[derive(Clone, Copy, Debug)]
pub struct EventPins {
    valid: Pin,
    src: Pin,
    dst: Pin,
    address: Pin,
    transaction: Pin,
}

impl EventPins {
    /// Finds the ports on the bench.
    pub fn find(bench: &Bench) -> Self {
        Self {
            valid: bench.pin("ev_valid"),
            src: bench.pin("ev_src"),
            dst: bench.pin("ev_dst"),
            address: bench.pin("ev_addr"),
            transaction: bench.pin("ev_type"),
        }
    }

    /// Shows an event, or none, from the next step on.
    #[inline]
    pub fn drive(&self, bench: &mut Bench, event: Option<Event>) {
        bench.set(self.valid, event.is_some());
        if let Some(event) = event {
            bench.set(self.src, event.src);
            bench.set(self.dst, event.dst);
            bench.set(self.address, event.address.get());
            bench.set(self.transaction, event.transaction.bits());
        }
    }
}
