//! The figures of one period.

use std::time::Duration;

use hsc_host::{ByteAddress, Capabilities, Settings, SourceFacts, Totals};

/// How often something happened. The hotter of two is the greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Activity {
    /// In this period.
    pub count: u64,
    /// Since the watch began or the monitor was reset, with what the monitor held then.
    pub total: u64,
}

impl Activity {
    pub(super) fn add(&mut self, events: u64) {
        self.count += events;
        self.total += events;
    }
}

/// What one source did to one range of one destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WatchedRange {
    /// Who made the accesses.
    pub src: u16,
    /// Whose memory they went to.
    pub dst: u16,
    /// The first byte.
    pub address: ByteAddress,
    /// All accesses.
    pub activity: Activity,
    /// Those of this period that are known to be reads or fetches.
    pub reads: u64,
    /// Those of this period that are known to be writes or moves.
    pub writes: u64,
    /// Those of this period that are known to be locks.
    pub locks: u64,
}

/// What a [`Watch`](crate::Watch) found in one period.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Period {
    /// The time between its two snapshots.
    pub elapsed: Duration,
    /// What the monitor was built with.
    pub capabilities: Capabilities,
    /// The monitor's settings at its end.
    pub settings: Settings,
    /// The size of a range.
    pub range_bytes: u64,
    /// What became of this period's events.
    pub events: Totals,
    /// What became of all events since the monitor's reset.
    pub totals: Totals,
    /// How often the status register was sampled.
    pub samples: u32,
    /// Each unit's name, and the samples in which it was busy or full.
    pub units: Vec<(&'static str, u32)>,
    /// The most records that one drain found in the ring.
    pub ring_peak: usize,
    /// The records that were drained.
    pub records: u64,
    /// The ranges, hottest first.
    pub ranges: Vec<WatchedRange>,
    /// How many cold ranges have been dropped to bound memory. One that returns starts from zero.
    pub forgotten: u64,
    /// The sources, hottest first.
    pub sources: Vec<(u16, Activity)>,
    /// The static counters by name; without a configuration, those that have counted, by number.
    pub counters: Vec<(String, Activity)>,
    /// Whether the monitor was reset or reloaded in it. All figures then start from that moment.
    pub was_reset: bool,
    /// What is known of the trace that a simulated device plays, if it was [joined](crate::Watch::join).
    pub facts: SourceFacts,
    /// Whether that trace has ended.
    pub trace_ended: Option<bool>,
}

impl Period {
    /// Whether the monitor took in every event of the period. If not, shares may be skewed.
    pub fn is_exact(&self) -> bool {
        self.events.is_exact() && !self.was_reset && !self.facts.cut_short
    }

    /// The number to show for a source id: its thread's, if a trace names threads.
    pub fn source_number(&self, src: u16) -> u64 {
        self.facts.threads.get(usize::from(src)).copied().unwrap_or(src.into())
    }

    /// A count of this period, per second.
    pub fn rate(&self, count: u64) -> f64 {
        if self.elapsed.is_zero() { 0.0 } else { count as f64 / self.elapsed.as_secs_f64() }
    }

    /// A number of samples, as a share from 0 to 1.
    pub fn share(&self, samples: u32) -> f64 {
        f64::from(samples) / f64::from(self.samples.max(1))
    }
}
