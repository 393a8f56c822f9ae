//! Sums over transfers.

use hsc_regmap::Metrics;

use crate::Cost;

/// The latencies of the transfers that were timed, in clocks of their bus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Latency {
    /// The transfers that were timed.
    pub count: u64,
    /// The sum of their latencies.
    pub sum: u64,
    /// The longest, or zero without any.
    pub max: u64,
    /// The part of `sum` before their requests were taken.
    pub waited: u64,
}

impl Latency {
    /// A summary with these fields.
    pub const fn new(count: u64, sum: u64, max: u64, waited: u64) -> Self {
        Self { count, sum, max, waited }
    }

    /// Adds other transfers. A sum stops at the largest number.
    #[inline]
    pub fn add(&mut self, other: &Self) {
        self.count = self.count.saturating_add(other.count);
        self.sum = self.sum.saturating_add(other.sum);
        self.max = self.max.max(other.max);
        self.waited = self.waited.saturating_add(other.waited);
    }
}

/// How many transfers there were, how much they moved and how slowly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tally {
    /// The transfers.
    pub count: u64,
    /// The bytes that they asked for, if those were measured.
    pub bytes: Option<u64>,
    /// Their latencies, if those were measured.
    pub latency: Option<Latency>,
}

impl Tally {
    /// A tally with these fields.
    pub const fn new(count: u64, bytes: Option<u64>, latency: Option<Latency>) -> Self {
        Self { count, bytes, latency }
    }

    /// No transfer yet, with these metrics.
    #[inline]
    pub fn zero(metrics: Metrics) -> Self {
        Self::new(0, metrics.has_bytes().then_some(0), metrics.has_latency().then(Latency::default))
    }

    /// One transfer, with these metrics.
    #[inline]
    pub fn one(cost: Cost, metrics: Metrics) -> Self {
        let latency = cost.timing.map_or_else(Latency::default, |timing| {
            Latency::new(1, timing.latency.into(), timing.latency.into(), timing.waited.into())
        });
        let bytes = metrics.has_bytes().then_some(cost.bytes.into());
        Self::new(1, bytes, metrics.has_latency().then_some(latency))
    }

    /// What it knows.
    pub const fn metrics(&self) -> Metrics {
        match (self.bytes, self.latency) {
            (None, _) => Metrics::Count,
            (Some(_), None) => Metrics::Bytes,
            (Some(_), Some(_)) => Metrics::Latency,
        }
    }

    /// The same, without what it knows beyond these metrics.
    #[must_use]
    pub fn limited(self, metrics: Metrics) -> Self {
        let latency = self.latency.filter(|_| metrics.has_latency());
        Self::new(self.count, self.bytes.filter(|_| metrics.has_bytes()), latency)
    }

    /// Adds other transfers. What either does not know, the sum does not know.
    #[inline]
    pub fn add(&mut self, other: &Self) {
        self.count = self.count.saturating_add(other.count);
        self.bytes = self.bytes.zip(other.bytes).map(|(own, more)| own.saturating_add(more));
        match (&mut self.latency, &other.latency) {
            (Some(own), Some(more)) => own.add(more),
            _ => self.latency = None,
        }
    }
}
