//! The cache that a replay can put in front of the monitor.

use std::fmt;

use crate::{Place, WordAddress};

/// The shape of each source's write-back, write-allocate LRU cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cache {
    bytes: u64,
    ways: u64,
    line: u64,
}

/// Why numbers are no cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CacheError {
    /// No line has so many bytes.
    #[error("LINE cannot be {0}: use a power of two from 4 to {most} bytes", most = Cache::LONGEST_LINE)]
    Line(u64),
    /// No set has so many ways.
    #[error("WAYS cannot be {0}: use 1 to {most}", most = Cache::MOST_WAYS)]
    Ways(u64),
    /// The size is not that of a power of two of sets. The second field is the nearest that is.
    #[error("SIZE cannot be {0}: it must be WAYS times LINE times a power of two, such as {1}")]
    Size(u64, u64),
}

impl Cache {
    const LONGEST_LINE: u64 = 1 << 16;
    /// A lookup goes through a set's ways one by one.
    const MOST_WAYS: u64 = 1024;

    /// A cache of so many bytes and ways, with so many bytes a line.
    pub fn new(bytes: u64, ways: u64, line: u64) -> Result<Self, CacheError> {
        if !line.is_power_of_two() || !(WordAddress::BYTES..=Self::LONGEST_LINE).contains(&line) {
            return Err(CacheError::Line(line));
        }
        if !(1..=Self::MOST_WAYS).contains(&ways) {
            return Err(CacheError::Ways(ways));
        }
        match (ways * line) << (bytes / (ways * line)).max(1).ilog2() {
            fitting if fitting == bytes => Ok(Self { bytes, ways, line }),
            fitting => Err(CacheError::Size(bytes, fitting)),
        }
    }

    /// The bytes that it holds.
    pub const fn bytes(self) -> u64 {
        self.bytes
    }

    /// The lines of a set.
    pub const fn ways(self) -> u64 {
        self.ways
    }

    /// The bytes of a line.
    pub const fn line(self) -> u64 {
        self.line
    }

    /// The number of sets, a power of two.
    pub const fn sets(self) -> u64 {
        self.bytes / (self.ways * self.line)
    }
}

/// As `SIZE,WAYS,LINE`.
impl fmt::Display for Cache {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{},{},{}", self.bytes, self.ways, self.line)
    }
}

/// What a cache did for some accesses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CacheCounts {
    /// The accesses, each once for every line that it touches.
    pub accesses: u64,
    /// Those that missed, and so read a line.
    pub fills: u64,
    /// The changed lines that were written to make room.
    pub write_backs: u64,
    /// The changed lines that it still held at the end.
    pub dirty: u64,
}

impl CacheCounts {
    /// Adds other accesses.
    pub fn add(&mut self, other: &Self) {
        self.accesses = self.accesses.saturating_add(other.accesses);
        self.fills = self.fills.saturating_add(other.fills);
        self.write_backs = self.write_backs.saturating_add(other.write_backs);
        self.dirty = self.dirty.saturating_add(other.dirty);
    }

    /// The share of the accesses that missed, from 0 to 1.
    pub fn miss_rate(&self) -> Option<f64> {
        (self.accesses > 0).then(|| self.fills as f64 / self.accesses as f64)
    }
}

/// What one source's cache did for one range, which is at least a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CacheUse {
    /// Whose cache it is.
    pub src: u16,
    /// The range.
    pub place: Place,
    /// What it did.
    pub counts: CacheCounts,
}

impl CacheUse {
    /// A row with these fields.
    pub const fn new(src: u16, place: Place, counts: CacheCounts) -> Self {
        Self { src, place, counts }
    }
}
