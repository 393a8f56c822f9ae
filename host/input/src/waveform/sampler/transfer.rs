//! A transfer on its way from a bus to a batch.

use hsc_host::{Batch, Event, Timing, TransactionType};
use hsc_regmap::Metrics;

use crate::waveform::protocol::Offer;

/// A transfer as its signals show it, before any choice of units or sources.
#[derive(Clone, Copy)]
pub struct Sighting {
    pub time: u64,
    pub transaction: Option<TransactionType>,
    pub address: Option<u64>,
    pub id: Option<u64>,
    pub bytes: Option<u32>,
}

impl Sighting {
    #[inline]
    pub fn of(&Offer { time, transaction, address, id, bytes, .. }: &Offer) -> Self {
        Self { time, transaction, address, id, bytes }
    }
}

pub struct Transfer {
    pub sighting: Sighting,
    pub line: u64,
    /// There is none if it is lost.
    pub event: Option<Event>,
    pub bytes: Option<u32>,
    pub timing: Option<Timing>,
}

impl Transfer {
    /// Adds it with these of its costs, and its source counted from `first_source`.
    #[inline(always)]
    pub fn push(&self, first_source: u16, metrics: Metrics, batch: &mut Batch) {
        batch.set_time(self.sighting.time);
        let Some(mut event) = self.event else { return batch.push_lost() };
        event.src += first_source;
        batch.push(event, self.line);
        if let Some(bytes) = self.bytes.filter(|_| metrics.has_bytes()) {
            batch.push_bytes(bytes);
            if metrics.has_latency() {
                batch.push_timing(self.timing);
            }
        }
    }
}
