//! Counts once what both ends of a transaction saw.
//!
//! A record has no direction, but a capture names the nodes that it saw requests arrive at. Its
//! ranges from elsewhere to those nodes are the receiver's view; all others are the sender's.

use hsc_host::{MapRecord, Mark, Record, RecordSink, SinkError, SourceFacts, Window};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::histogram::Area;
use crate::timeline::TimelineBuilder;
use crate::{Histogram, TooManyRanges};

/// The nodes whose incoming traffic a capture holds.
#[derive(Default)]
pub(super) struct Receivers(Vec<u16>);

impl Receivers {
    pub fn of(facts: &SourceFacts) -> Self {
        // A thread's id is no node.
        let mut nodes = if facts.threads.is_empty() { facts.receivers.clone() } else { Vec::new() };
        nodes.sort_unstable();
        Self(nodes)
    }

    /// Without a destination, what came from elsewhere is taken to have arrived here.
    pub fn receive(&self, src: u16, dst: Option<u16>) -> bool {
        let is_here = |node| self.0.binary_search(&node).is_ok();
        dst.map_or(!self.0.is_empty(), is_here) && !is_here(src)
    }

    /// The runs of records that are the sender's view.
    fn sent<'a>(&self, records: &'a [MapRecord]) -> impl Iterator<Item = &'a [MapRecord]> {
        records.split(|it| self.receive(it.src, it.place.map(|it| it.dst)))
    }
}

/// The sums of both views.
pub(super) struct Ends {
    pub sent: Histogram,
    pub received: Histogram,
}

/// Both views as one.
pub(super) struct Joined {
    pub histogram: Histogram,
    /// The events that were in both.
    pub twice: u64,
    /// Whether counts without a destination left it open which events those were.
    pub is_guess: bool,
}

impl Ends {
    /// Where the views differ, one end lost or missed events, so the larger count stands.
    pub fn join(self, window: Window) -> Result<Joined, TooManyRanges> {
        let is_fine = !self.sent.has_coarse() && !self.received.has_coarse();
        match window {
            _ if !self.received.has_ranges() => {
                Ok(Joined { histogram: self.sent, twice: 0, is_guess: false })
            }
            Window::Aligned if is_fine => self.join_ranges(),
            _ => self.join_pairs(),
        }
    }

    fn join_ranges(self) -> Result<Joined, TooManyRanges> {
        let Self { mut sent, received } = self;
        let mut twice = 0;
        for (area, arrived) in received.entries() {
            let mut usage = sent.take(area);
            for (own, other) in usage.kinds.iter_mut().zip(arrived.kinds) {
                twice += own.count.min(other.count);
                if (other.count, other.metrics()) > (own.count, own.metrics()) {
                    *own = other;
                }
            }
            usage.records += arrived.records;
            sent.add(area, &usage)?;
        }
        Ok(Joined { histogram: sent, twice, is_guess: false })
    }

    /// The two ends anchor or coarsen their ranges differently, so one end stands for a whole pair
    /// of nodes, or for all of a source that has counts without a destination.
    fn join_pairs(self) -> Result<Joined, TooManyRanges> {
        let views = [&self.sent, &self.received];
        let areas = views.iter().flat_map(|view| view.entries()).map(|(area, _)| area);
        let unplaced: FxHashSet<u16> = areas.filter(|it| it.1.is_none()).map(|it| it.0).collect();
        let pair = |(src, place): Area| {
            (src, place.filter(|_| !unplaced.contains(&src)).map(|place| place.dst))
        };
        let mut pairs = FxHashMap::<_, [u64; 2]>::default();
        for (end, view) in views.into_iter().enumerate() {
            for (area, usage) in view.entries() {
                pairs.entry(pair(area)).or_default()[end] += usage.count();
            }
        }
        let mut histogram = self.sent.emptied();
        for (end, view) in views.into_iter().enumerate() {
            for (area, usage) in view.entries() {
                let [sent, received] = pairs[&pair(area)];
                if end == usize::from(received > sent) {
                    histogram.add(area, &usage)?;
                }
            }
        }
        let twice = pairs.values().map(|&[sent, received]| sent.min(received)).sum();
        let is_guess = pairs.iter().any(|((_, dst), ends)| dst.is_none() && !ends.contains(&0));
        Ok(Joined { histogram, twice, is_guess })
    }
}

/// Builds a timeline of the senders' view alone. The two ends' epochs cannot be matched.
pub(super) struct SentTimeline<'a> {
    pub builder: &'a mut TimelineBuilder,
    pub receivers: Receivers,
}

impl RecordSink for SentTimeline<'_> {
    fn accept(&mut self, records: &[Record]) -> Result<(), SinkError> {
        let is_received = |record: &Record| {
            record.as_dynamic().is_some_and(|it| self.receivers.receive(it.src, Some(it.dst)))
        };
        records.split(is_received).for_each(|sent| self.builder.add(sent));
        Ok(())
    }

    fn accept_map(&mut self, records: &[MapRecord]) -> Result<(), SinkError> {
        self.receivers.sent(records).for_each(|sent| self.builder.add_map(sent));
        Ok(())
    }

    fn mark(&mut self, mark: Mark<'_>) -> Result<(), SinkError> {
        match mark {
            Mark::Facts(facts) => self.receivers = Receivers::of(facts),
            Mark::Epoch(epoch) => self.builder.end_epoch(epoch),
            Mark::Metered(all) => {
                self.receivers.sent(all).for_each(|sent| self.builder.meter(sent))
            }
            _ => {}
        }
        Ok(())
    }
}
