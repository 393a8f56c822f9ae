//! Events at a design's `ev_*` ports.

use hsc_host::{BusError, Cost, Event};
use hsc_regmap::map::COST_BITS;

use crate::bench::{Bench, Pin};

/// A FIFO that stays full for longer than an event takes is waiting for the ring.
const PATIENCE: u32 = 8;
/// FRL_map also has no room while a few of its records go to the ring, word by word.
const MAP_PATIENCE: u32 = 96;

#[derive(Debug, thiserror::Error)]
#[error(
    "an access of {0} bytes is more than the gateware's {COST_BITS} bits can measure: \
     use the model"
)]
struct TooManyBytes(u32);

/// The ports by which a design takes events.
#[derive(Clone, Copy, Debug)]
pub struct EventPins {
    valid: Pin,
    src: Pin,
    dst: Pin,
    address: Pin,
    transaction: Pin,
    bytes: Option<Pin>,
    /// `ev_timed`, `ev_latency` and `ev_waited`.
    timing: Option<[Pin; 3]>,
    patience: u32,
}

impl EventPins {
    /// Finds the ports on the bench.
    pub fn find(bench: &Bench) -> Self {
        let has = |name: &str| bench.ports().iter().any(|port| port.name == name);
        let timing = ["ev_timed", "ev_latency", "ev_waited"];
        Self {
            valid: bench.pin("ev_valid"),
            src: bench.pin("ev_src"),
            dst: bench.pin("ev_dst"),
            address: bench.pin("ev_addr"),
            transaction: bench.pin("ev_type"),
            bytes: has("ev_bytes").then(|| bench.pin("ev_bytes")),
            timing: has("ev_timed").then(|| timing.map(|name| bench.pin(name))),
            patience: if has("map_start") { MAP_PATIENCE } else { PATIENCE },
        }
    }

    /// Shows an event, or none, from the next step on.
    #[inline]
    pub fn drive(&self, bench: &mut Bench, event: Option<Event>) {
        self.drive_with(bench, event, Cost::default());
    }

    /// Like [`drive`](Self::drive), with as much of the event's cost as the design has ports for.
    ///
    /// As in a tap, a transfer that outlasts the timer is not timed.
    #[inline]
    pub fn drive_with(&self, bench: &mut Bench, event: Option<Event>, cost: Cost) {
        bench.set(self.valid, event.is_some());
        if let Some(event) = event {
            bench.set(self.src, event.src);
            bench.set(self.dst, event.dst);
            bench.set(self.address, event.address.get());
            bench.set(self.transaction, event.transaction.bits());
        }
        if let Some(bytes) = self.bytes {
            bench.set(bytes, cost.bytes);
        }
        if let Some([timed, latency, waited]) = self.timing {
            let timing = cost.timing.filter(|timing| timing.latency >> COST_BITS == 0);
            bench.set(timed, timing.is_some());
            bench.set(latency, timing.unwrap_or_default().latency);
            bench.set(waited, timing.unwrap_or_default().waited);
        }
    }

    /// Refuses bytes that the port would cut off.
    pub(crate) fn check(&self, cost: Cost) -> Result<(), BusError> {
        if self.bytes.is_some() && cost.bytes >> COST_BITS != 0 {
            return Err(BusError::new(TooManyBytes(cost.bytes)));
        }
        Ok(())
    }

    /// The clocks without room after which only a drain of the ring will make any.
    pub(crate) fn patience(&self) -> u32 {
        self.patience
    }
}
