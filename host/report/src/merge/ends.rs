//! Counts once what both ends of a transaction saw.
//!
//! A record has no direction, but a capture names the nodes that it saw requests arrive at. Its
//! ranges from elsewhere to those nodes are the receiver's view; all others are the sender's.

use hsc_host::{Mark, Record, RecordSink, SinkError, SourceFacts, Window};
use rustc_hash::FxHashMap;

use crate::histogram::{Key, RECORDS, count_of};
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

    pub fn receive(&self, src: u16, dst: u16) -> bool {
        self.0.binary_search(&dst).is_ok() && self.0.binary_search(&src).is_err()
    }
}

/// The sums of both views.
pub(super) struct Ends {
    pub sent: Histogram,
    pub received: Histogram,
}

impl Ends {
    /// One histogram, and the number of events that were in both views.
    ///
    /// Where the views differ, one end lost or missed events, so the larger count stands.
    pub fn join(self, window: Window) -> Result<(Histogram, u64), TooManyRanges> {
        match window {
            _ if !self.received.has_ranges() => Ok((self.sent, 0)),
            Window::Aligned => self.join_ranges(),
            Window::Anchored => self.join_pairs(),
        }
    }

    fn join_ranges(self) -> Result<(Histogram, u64), TooManyRanges> {
        let Self { mut sent, received } = self;
        let mut twice = 0;
        for (key, mut numbers) in received.entries() {
            for (count, known) in numbers[..RECORDS].iter_mut().zip(sent.get(key)) {
                twice += known.min(*count);
                *count = count.saturating_sub(known);
            }
            sent.add(key, numbers)?;
        }
        Ok((sent, twice))
    }

    /// The two ends anchor their windows differently, so one end stands for a whole pair of nodes.
    fn join_pairs(self) -> Result<(Histogram, u64), TooManyRanges> {
        let views = [&self.sent, &self.received];
        let mut pairs = FxHashMap::<_, [u64; 2]>::default();
        for (end, view) in views.into_iter().enumerate() {
            for (Key { src, dst, .. }, numbers) in view.entries() {
                pairs.entry((src, dst)).or_default()[end] += count_of(numbers);
            }
        }
        let mut joined = self.sent.emptied();
        for (end, view) in views.into_iter().enumerate() {
            for (key, numbers) in view.entries() {
                let [sent, received] = pairs[&(key.src, key.dst)];
                if end == usize::from(received > sent) {
                    joined.add(key, numbers)?;
                }
            }
        }
        Ok((joined, pairs.values().map(|&[sent, received]| sent.min(received)).sum()))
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
            record.as_dynamic().is_some_and(|it| self.receivers.receive(it.src, it.dst))
        };
        records.split(is_received).for_each(|sent| self.builder.add(sent));
        Ok(())
    }

    fn mark(&mut self, mark: Mark<'_>) -> Result<(), SinkError> {
        match mark {
            Mark::Facts(facts) => self.receivers = Receivers::of(facts),
            Mark::Epoch(epoch) => self.builder.end_epoch(epoch),
            _ => {}
        }
        Ok(())
    }
}
