//! Counts, and the bytes and latencies that arrive apart from them.

use std::hash::Hash;

use hsc_host::{Latency, Tally};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Default)]
pub(super) struct Sum {
    pub count: u64,
    /// The events whose bytes are known, and those whose latency is.
    known: [u64; 2],
    bytes: u64,
    latency: Latency,
}

impl Sum {
    pub fn counted(count: u64) -> Self {
        Self { count, ..Self::default() }
    }

    /// The metrics of events that are counted before or after.
    pub fn metered(tally: &Tally) -> Self {
        let known = [tally.bytes.is_some(), tally.latency.is_some()];
        Self {
            count: 0,
            known: known.map(|is_known| u64::from(is_known) * tally.count),
            bytes: tally.bytes.unwrap_or_default(),
            latency: tally.latency.unwrap_or_default(),
        }
    }

    pub fn whole(tally: &Tally) -> Self {
        Self { count: tally.count, ..Self::metered(tally) }
    }

    #[inline]
    pub fn add(&mut self, other: &Self) {
        self.count = self.count.saturating_add(other.count);
        self.known = [0, 1].map(|metric| self.known[metric].saturating_add(other.known[metric]));
        self.bytes = self.bytes.saturating_add(other.bytes);
        self.latency.add(&other.latency);
    }

    /// With each metric that was measured for just the events that were counted.
    pub fn tally(&self) -> Tally {
        let [has_bytes, has_latency] = self.known.map(|events| events == self.count);
        let latency = (has_bytes && has_latency).then_some(self.latency);
        Tally::new(self.count, has_bytes.then_some(self.bytes), latency)
    }
}

pub(super) type Sums<K> = FxHashMap<K, Sum>;

/// Adds each of `more` under its new key.
pub(super) fn pour<K: Eq + Hash>(sums: &mut Sums<K>, more: Sums<K>, rekey: impl Fn(K) -> K) {
    // Keys come in the order of their hashes, in which a table that is still small would clog.
    sums.reserve(more.len().saturating_sub(sums.len()));
    more.into_iter().for_each(|(key, sum)| sums.entry(rekey(key)).or_default().add(&sum));
}
