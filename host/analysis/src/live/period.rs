//! The figures of one period.

use std::collections::BTreeMap;
use std::time::Duration;

use hsc_host::{ByteAddress, Capabilities, MapSettings, Settings, SourceFacts, TapFacts, Totals};

use crate::Usage;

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

/// A sweep of FRL_map, which brought the counts of a period's ranges and sources.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sweep {
    /// The time that those counts stand for, at the rate of `counted` since the sweep before: about
    /// one period, or on a slow link several.
    pub time: Duration,
    /// Each source's accesses in that time, with their bytes and latencies.
    pub usage: BTreeMap<u16, Usage>,
    /// Those that are in no range, because FRL_map counted them coarsely.
    pub coarse: u64,
    /// Whether events were lost in that time, or the monitor was reset.
    pub has_gap: bool,
}

impl Sweep {
    /// The events that it brought.
    pub fn counted(&self) -> u64 {
        self.usage.values().map(Usage::count).sum()
    }

    /// Those of them that are in ranges.
    pub fn resolved(&self) -> u64 {
        self.counted() - self.coarse
    }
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
    /// FRL_map's settings, if it is the one that counts.
    pub map: Option<MapSettings>,
    /// The sweep that ended in it. Without one, a period of FRL_map has no ranges and no sources.
    pub sweep: Option<Sweep>,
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
    /// The sources, hottest first. A monitor's named sources are here before they have a count.
    pub sources: Vec<(u16, Activity)>,
    /// The static counters by name; without a configuration, those that have counted, by number.
    pub counters: Vec<(String, Activity)>,
    /// The events of this period that FRL_stat missed beside another counter.
    pub static_lost: u64,
    /// Whether the monitor was reset or reloaded in it. All figures then start from that moment.
    pub was_reset: bool,
    /// What is known of the trace that a simulated device plays, if it was [joined](crate::Watch::join).
    /// A monitor with named taps gives its names here, and each tap's totals since the reset.
    pub facts: SourceFacts,
    /// Those taps, with what they saw and lost in this period.
    pub taps: Vec<TapFacts>,
    /// Whether that trace has ended, and all its counts have come.
    pub trace_ended: Option<bool>,
}

impl Period {
    /// Whether the monitor took in every event of the period, and each is in its range and its
    /// counters. If not, shares may be skewed.
    pub fn is_exact(&self) -> bool {
        self.has_exact_ranges() && self.has_exact_counters() && !self.awaits_sweep()
    }

    /// Whether the ranges that it has are exact.
    pub fn has_exact_ranges(&self) -> bool {
        let is_swept_whole = self.sweep.as_ref().is_none_or(|it| it.coarse == 0 && !it.has_gap);
        self.events.is_exact() && !self.was_reset && !self.facts.cut_short && is_swept_whole
    }

    /// Whether FRL_stat missed no event beside another counter, if it has counters to show.
    pub fn has_exact_counters(&self) -> bool {
        self.static_lost == 0 || self.counters.is_empty()
    }

    /// Whether its ranges and sources will come in a later period, because a sweep is running.
    pub fn awaits_sweep(&self) -> bool {
        self.map.is_some() && self.sweep.is_none()
    }

    /// The bytes and latencies behind a source's count, if FRL_map counts.
    pub fn usage(&self, src: u16) -> Option<Usage> {
        let usage = self.sweep.as_ref()?.usage.get(&src).copied();
        Some(usage.unwrap_or_else(|| Usage::none(self.capabilities.metrics)))
    }

    /// The bytes that a source moved in a second.
    pub fn byte_rate(&self, src: u16) -> Option<f64> {
        Some(self.range_rate(self.usage(src)?.all().bytes?))
    }

    /// A count of its ranges or sources, per second.
    pub fn range_rate(&self, count: u64) -> f64 {
        per_second(count, self.sweep.as_ref().map_or(self.elapsed, |sweep| sweep.time))
    }

    /// The number to show for a source id: its thread's, if a trace names threads.
    pub fn source_number(&self, src: u16) -> u64 {
        self.facts.threads.get(usize::from(src)).copied().unwrap_or(src.into())
    }

    /// The name of a source id, if the monitor gives it one.
    pub fn source_name(&self, src: u16) -> Option<&str> {
        self.facts.names.get(&src).map(String::as_str)
    }

    /// A count of this period, per second.
    pub fn rate(&self, count: u64) -> f64 {
        per_second(count, self.elapsed)
    }

    /// A number of samples, as a share from 0 to 1.
    pub fn share(&self, samples: u32) -> f64 {
        f64::from(samples) / f64::from(self.samples.max(1))
    }
}

fn per_second(count: u64, time: Duration) -> f64 {
    if time.is_zero() { 0.0 } else { count as f64 / time.as_secs_f64() }
}
