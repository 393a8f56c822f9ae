//! How often, how much and how slowly, for each kind of access.

use hsc_host::{Kind, Tally};
use hsc_regmap::Metrics;

pub(crate) const KINDS: [Kind; 4] = [Kind::Unknown, Kind::Read, Kind::Write, Kind::Lock];

/// The accesses of a range, a symbol or a source. The default has none.
///
/// Bytes and latencies that were measured for only some of them are unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Usage {
    /// By [`Kind`]. One without accesses knows every metric, so that it spoils no sum.
    pub(crate) kinds: [Tally; KINDS.len()],
    pub(crate) records: u64,
}

impl Default for Usage {
    fn default() -> Self {
        Self::none(Metrics::Latency)
    }
}

impl Usage {
    /// The accesses of every kind.
    pub fn all(&self) -> Tally {
        let mut all = Tally::zero(Metrics::Latency);
        self.kinds.iter().for_each(|kind| all.add(kind));
        all
    }

    /// Those known to be of one kind. Beside accesses of no known kind, it has no metrics.
    pub fn of(&self, kind: Kind) -> Tally {
        let is_split = self.kinds[Kind::Unknown as usize].count == 0;
        let mut tally = Tally::zero(if is_split { self.all().metrics() } else { Metrics::Count });
        tally.add(&self.kinds[kind as usize]);
        tally
    }

    /// The number of accesses.
    pub fn count(&self) -> u64 {
        self.kinds.iter().fold(0, |sum, kind| sum.saturating_add(kind.count))
    }

    /// The number of those known to be of one kind.
    pub fn count_of(&self, kind: Kind) -> u64 {
        self.kinds[kind as usize].count
    }

    /// The mean latency of those that were timed, in bus clocks.
    pub fn mean_latency(&self) -> Option<f64> {
        mean_latency(&self.all())
    }

    /// The records that they made.
    pub fn records(&self) -> u64 {
        self.records
    }

    /// Adds what one record holds.
    pub fn add_record(&mut self, kind: Kind, tally: &Tally) {
        if tally.count > 0 {
            self.kinds[kind as usize].add(tally);
        }
        self.records += 1;
    }

    /// Adds other accesses.
    pub fn add(&mut self, other: &Self) {
        self.kinds.iter_mut().zip(&other.kinds).for_each(|(own, more)| own.add(more));
        self.records += other.records;
    }

    /// No access, where only these metrics are measured.
    pub fn none(metrics: Metrics) -> Self {
        Self { kinds: [Tally::zero(metrics); KINDS.len()], records: 0 }
    }
}

pub(crate) fn mean_latency(tally: &Tally) -> Option<f64> {
    tally.latency.filter(|it| it.count > 0).map(|it| it.sum as f64 / it.count as f64)
}
