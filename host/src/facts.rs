//! What is known beside the records: about their source, and about their time.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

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
    /// The unit of [its times](crate::Batch::set_time), if the trace has times. Known once the trace is open.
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
    /// What it knows of every event, as [costs](crate::Batch::costs). It may fall while it is read.
    pub metrics: hsc_regmap::Metrics,
    /// The names of the source ids that have one, such as `cpu`. Beside threads, reports ignore them.
    pub names: BTreeMap<u16, String>,
    /// The buses that were watched, if they have names. No two share a source id.
    pub taps: Vec<TapFacts>,
}

impl SourceFacts {
    /// Whether its latencies are counted in the clocks of different buses.
    pub fn has_several_clocks(&self) -> bool {
        self.taps.windows(2).any(|pair| pair[0].clock != pair[1].clock)
    }
}

/// One of the named buses of a system or a waveform.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TapFacts {
    /// Its name.
    pub name: String,
    /// Its protocol, as commands name it.
    pub protocol: String,
    /// The source ids of its events.
    pub sources: RangeInclusive<u16>,
    /// The clock in which its latencies are counted, unless that is the monitor's.
    pub clock: Option<String>,
    /// The transfers that it carried, once that is known.
    pub seen: Option<u64>,
    /// Those of them that were lost, once that is known.
    pub lost: Option<u64>,
}

impl TapFacts {
    /// A tap on the monitor's clock whose totals are not known.
    pub fn new(name: &str, protocol: &str, sources: RangeInclusive<u16>) -> Self {
        let (name, protocol) = (name.to_owned(), protocol.to_owned());
        Self { name, protocol, sources, clock: None, seen: None, lost: None }
    }
}

/// The stretch between two flushes. Its records come before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Epoch {
    /// Where it starts, in lengths of the shortest epoch. Idle stretches have no epochs.
    pub step: u64,
    /// How many steps long it is.
    pub steps: u64,
    /// The events that were seen in it.
    pub events: u64,
    /// The times of its earliest and latest event, in the source's unit.
    pub time: Option<(u64, u64)>,
}

impl Epoch {
    /// An epoch one step long.
    pub const fn new(step: u64, events: u64, time: Option<(u64, u64)>) -> Self {
        Self { step, steps: 1, events, time }
    }
}
