//! What FRL_map watches.

mod words;

pub use words::MapError;
pub(crate) use words::WatchWords;

use crate::WordAddress;

/// What starts or stops the counting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cue {
    /// An access that begins in this word, by any source. It is counted itself.
    Address(WordAddress),
    /// The monitor's pin `map_start` or `map_stop`.
    Pin,
}

/// A set of source ids. The default has them all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sources {
    ignored: [u32; 8],
}

impl Sources {
    /// Just these.
    pub fn only(sources: impl IntoIterator<Item = u8>) -> Self {
        let mut ignored = [u32::MAX; 8];
        for source in sources {
            ignored[usize::from(source / 32)] &= !(1 << (source % 32));
        }
        Self { ignored }
    }

    /// The set that the `watch_ignored` registers stand for.
    pub const fn unpack(ignored: [u32; 8]) -> Self {
        Self { ignored }
    }

    /// The words for those registers.
    pub const fn pack(&self) -> [u32; 8] {
        self.ignored
    }

    /// Whether the source is watched.
    #[inline]
    pub fn contains(&self, source: u16) -> bool {
        let word = self.ignored.get(usize::from(source / 32));
        word.is_none_or(|word| word >> (source % 32) & 1 == 0)
    }
}

/// Which events FRL_map counts. The others are `filtered`. The default watches everything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scope {
    /// The first and the last word of the addresses that are watched.
    pub window: Option<(WordAddress, WordAddress)>,
    /// The sources that are watched.
    pub sources: Sources,
    /// What starts the counting, also after a stop. Without it counting starts once, at once.
    pub start: Option<Cue>,
    /// What stops it.
    pub stop: Option<Cue>,
}

/// What FRL_map takes beside the enable, the type mask and the split of the
/// [`Settings`](crate::Settings).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MapSettings {
    /// A range has two to this power of bytes.
    pub range_log2: u8,
    /// What it watches.
    pub scope: Scope,
}

impl MapSettings {
    /// Watches everything, in ranges of two to this power of bytes.
    pub fn new(range_log2: u8) -> Self {
        Self { range_log2, scope: Scope::default() }
    }
}
