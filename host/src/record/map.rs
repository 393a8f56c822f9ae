//! What FRL_map writes to the ring.

use hsc_regmap::Metrics;

use crate::{Kind, Reason, Tally, WordAddress};

/// An aligned range of one destination's memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Place {
    /// Whose memory it is.
    pub dst: u16,
    /// Its first word.
    pub base: WordAddress,
    /// It has two to this power of bytes.
    pub bytes_log2: u8,
}

impl Place {
    /// A place with these fields.
    pub const fn new(dst: u16, base: WordAddress, bytes_log2: u8) -> Self {
        Self { dst, base, bytes_log2 }
    }
}

/// What one source did in one range, or somewhere.
///
/// It is no [`Record`](crate::Record), since at four times the size it would slow every replay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct MapRecord {
    /// Who made the accesses.
    pub src: u16,
    /// What they did.
    pub kind: Kind,
    /// Where they went. The last-resort row of a source and a kind does not know.
    pub place: Option<Place>,
    /// How many there were, with their bytes and latencies.
    pub tally: Tally,
    /// Why it was written.
    pub reason: Reason,
}

impl MapRecord {
    /// A record with these fields.
    pub const fn new(
        src: u16,
        kind: Kind,
        place: Option<Place>,
        tally: Tally,
        reason: Reason,
    ) -> Self {
        Self { src, kind, place, tally, reason }
    }

    /// The same record, without what goes beyond these metrics.
    #[must_use]
    pub fn with_at_most(mut self, metrics: Metrics) -> Self {
        self.tally.bytes = self.tally.bytes.filter(|_| metrics.has_bytes());
        self.tally.latency = self.tally.latency.filter(|_| metrics.has_latency());
        self
    }
}
