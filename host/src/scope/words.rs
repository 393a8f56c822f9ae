//! FRL_map's settings as the words of its registers.

use hsc_regmap::map::{LEAST_RANGE_LOG2, MOST_RANGE_LOG2};
use hsc_regmap::reg::{self, map_mode};
use hsc_regmap::{Profile, Register};

use super::{Cue, MapSettings, Scope, Sources};
use crate::{ByteAddress, TableWord, WordAddress};

/// Why FRL_map cannot take some settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MapError {
    /// The ranges are too small or too large.
    #[error("FRL_map's ranges cannot have 2^{0} bytes: use a power of two from 4 bytes to 1 GiB")]
    Range(u8),
    /// The window's last word lies before its first.
    #[error("the window ends before it starts: give its lowest address first")]
    Reversed,
    /// The window starts beyond the profile's addresses.
    #[error("the window starts at {0}, but the monitor's addresses end at {1}: give a lower one")]
    Window(ByteAddress, ByteAddress),
    /// The start's address lies beyond them.
    #[error(
        "counting cannot start at {0}, as the monitor's addresses end at {1}: give a lower one"
    )]
    Start(ByteAddress, ByteAddress),
    /// The stop's address lies beyond them.
    #[error("counting cannot stop at {0}, as the monitor's addresses end at {1}: give a lower one")]
    Stop(ByteAddress, ByteAddress),
    /// No source that can occur is watched.
    #[error("none of the monitor's sources is watched: use ids from 0 to {0}")]
    Sources(u32),
}

/// The `watch_` registers.
#[derive(Debug, Default)]
pub(crate) struct WatchWords {
    /// The window's two ends, the start and the stop.
    addresses: [[u32; 2]; 4],
    ignored: [u32; 8],
}

impl WatchWords {
    pub fn registers(&mut self) -> [(&'static Register, &mut [u32]); 5] {
        let [first, last, start, stop] = &mut self.addresses;
        [
            (&reg::watch_first::REGISTER, first),
            (&reg::watch_last::REGISTER, last),
            (&reg::watch_start::REGISTER, start),
            (&reg::watch_stop::REGISTER, stop),
            (&reg::watch_ignored::REGISTER, &mut self.ignored),
        ]
    }
}

impl Cue {
    /// The value of `map_mode.START` or `STOP`, and the address that goes with it.
    pub(crate) fn encode(cue: Option<Self>) -> (u32, WordAddress) {
        match cue {
            None => (0, WordAddress::default()),
            Some(Self::Address(address)) => (1, address),
            Some(Self::Pin) => (2, WordAddress::default()),
        }
    }

    /// The reverse, unless the code is none.
    pub(crate) fn decode(code: u32, address: WordAddress) -> Option<Option<Self>> {
        [None, Some(Self::Address(address)), Some(Self::Pin)].get(code as usize).copied()
    }
}

/// The bits of a word of `watch_ignored` whose sources can occur.
fn possible_sources(profile: &Profile, index: usize) -> u32 {
    let sources = (1u64 << profile.id_bits).saturating_sub(32 * index as u64).min(32);
    ((1u64 << sources) - 1) as u32
}

impl Scope {
    /// The writes to the `watch_` registers. A window is cut where the profile's addresses end.
    pub fn pack(&self, profile: &Profile) -> Result<Vec<TableWord>, MapError> {
        let top = WordAddress::new((1 << profile.address_bits) - 1);
        let end = ByteAddress::new(top.to_bytes().get() + (WordAddress::BYTES - 1));
        let (first, last) = self.window.unwrap_or_default();
        let [start, stop] = [self.start, self.stop].map(|cue| Cue::encode(cue).1);
        if last < first {
            return Err(MapError::Reversed);
        } else if first > top {
            return Err(MapError::Window(first.to_bytes(), end));
        } else if start > top {
            return Err(MapError::Start(start.to_bytes(), end));
        } else if stop > top {
            return Err(MapError::Stop(stop.to_bytes(), end));
        }
        let ids = 1u32 << profile.id_bits;
        if !(0..ids).any(|id| self.sources.contains(id as u16)) {
            return Err(MapError::Sources(ids - 1));
        }

        let halves = |it: WordAddress| [0, 32].map(|shift| (it.to_bytes().get() >> shift) as u32);
        let mut words = WatchWords {
            addresses: [first, last.min(top), start, stop].map(halves),
            ignored: std::array::from_fn(|at| {
                self.sources.ignored[at] & possible_sources(profile, at)
            }),
        };
        let writes = words.registers().into_iter().flat_map(|(register, words)| {
            (0..).zip(words).map(move |(index, &mut word)| TableWord { register, index, word })
        });
        Ok(writes.collect())
    }
}

impl MapSettings {
    /// Whether a monitor of this profile can take them.
    pub fn check(&self, profile: &Profile) -> Result<(), MapError> {
        if !(LEAST_RANGE_LOG2..=MOST_RANGE_LOG2).contains(&self.range_log2.into()) {
            return Err(MapError::Range(self.range_log2));
        }
        self.scope.pack(profile).map(drop)
    }

    /// The value for the `map_mode` register, which selects FRL_map.
    pub fn mode(&self) -> u32 {
        map_mode::RANGE_LOG2.put(self.range_log2.into())
            | map_mode::SELECT.put(1)
            | map_mode::WINDOW.put(self.scope.window.is_some().into())
            | map_mode::START.put(Cue::encode(self.scope.start).0)
            | map_mode::STOP.put(Cue::encode(self.scope.stop).0)
    }

    /// The settings that the registers stand for, if any.
    pub(crate) fn unpack(mode: u32, words: &WatchWords, profile: &Profile) -> Option<Self> {
        let whole = |[low, high]: [u32; 2]| u64::from(high) << u32::BITS | u64::from(low);
        let [first, last, start, stop] =
            words.addresses.map(|halves| ByteAddress::new(whole(halves)).to_word());
        // A choice of sources does not include those that cannot occur.
        let ignored = match words.ignored == [0; 8] {
            true => words.ignored,
            false => std::array::from_fn(|at| words.ignored[at] | !possible_sources(profile, at)),
        };
        let scope = Scope {
            window: map_mode::WINDOW.is_set(mode).then_some((first, last)),
            sources: Sources::unpack(ignored),
            start: Cue::decode(map_mode::START.get(mode), start)?,
            stop: Cue::decode(map_mode::STOP.get(mode), stop)?,
        };
        Some(Self { range_log2: map_mode::RANGE_LOG2.get(mode) as u8, scope })
    }
}
