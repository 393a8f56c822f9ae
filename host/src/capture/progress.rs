//! What a recording tells of itself.

use std::time::Duration;

use crate::Totals;

/// A ring that is full for less than this has met a burst.
const LONG_FULL: Duration = Duration::from_secs(1);

/// How a recording has gone so far.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// The time since the monitor was enabled, until it was disabled.
    pub elapsed: Duration,
    /// The records that are saved.
    pub records: u64,
    /// The totals at the last look.
    pub totals: Totals,
    /// The events in the saved records that FRL_map counted in wider ranges than were asked for.
    pub coarse: u64,
    /// The events that a configured FRL_stat missed beside another counter.
    pub static_lost: u64,
    /// Whether the named taps contradicted the final totals. The capture says how, and is not exact.
    pub taps_disagree: bool,
    /// The longest time for which the ring filled as fast as it was drained, if it ever did.
    pub longest_full: Option<Duration>,
}

impl Progress {
    /// The records saved in a second, on average.
    pub fn record_rate(&self) -> f64 {
        self.records as f64 / self.elapsed.as_secs_f64().max(f64::MIN_POSITIVE)
    }

    /// Whether the ring has stayed full, or has been full and events were lost.
    pub fn link_is_too_slow(&self) -> bool {
        self.longest_full.is_some_and(|time| time >= LONG_FULL || !self.totals.is_exact())
    }
}
