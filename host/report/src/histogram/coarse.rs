//! What FRL_map counted in larger ranges than were asked for, and the bounds that follow from it.

use std::collections::BTreeSet;

use hsc_host::{ByteAddress, Place};
use rustc_hash::FxHashMap;

use crate::Usage;

/// Accesses of one source that are in no finer range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coarse {
    /// Who made them.
    pub src: u16,
    /// The range that they lie in. A source's last-resort row has none.
    pub place: Option<Place>,
    /// How many there were, with their bytes and latencies.
    pub usage: Usage,
}

impl Coarse {
    /// The first byte of its range.
    pub fn address(&self) -> Option<ByteAddress> {
        self.place.map(|place| place.base.to_bytes())
    }

    /// The size of its range.
    pub fn bytes(&self) -> Option<u64> {
        self.place.map(|place| 1 << place.bytes_log2)
    }
}

/// A source and a place, where `None` is everywhere.
pub(crate) type Area = (u16, Option<Place>);

/// The aligned range of this size that holds `place`, unless that is all memory.
pub(super) fn widened(place: Place, bytes_log2: u8) -> Option<Place> {
    let mask = u64::MAX.checked_shl(bytes_log2.into())?;
    let base = ByteAddress::new(place.base.to_bytes().get() & mask).to_word();
    Some(Place::new(place.dst, base, bytes_log2))
}

/// Finds the counts that may belong to a range beside its own.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bounds {
    sizes_log2: BTreeSet<u8>,
    /// Each coarse count, and the sum of the finer counts inside its range.
    areas: FxHashMap<Area, (u64, u64)>,
}

impl Bounds {
    pub fn new(coarse: &[Coarse], fine: impl Iterator<Item = (Area, u64)>) -> Self {
        let counts = || coarse.iter().map(|it| ((it.src, it.place), it.usage.count()));
        let mut bounds = Self {
            sizes_log2: coarse.iter().filter_map(|it| Some(it.place?.bytes_log2)).collect(),
            areas: counts().map(|(area, count)| (area, (count, 0))).collect(),
        };
        if !coarse.is_empty() {
            for (area, count) in fine.chain(counts()) {
                for larger in around(&bounds.sizes_log2, area) {
                    bounds.areas.entry(larger).and_modify(|(_, inside)| *inside += count);
                }
            }
        }
        bounds
    }

    /// What was counted in the larger ranges around an area, and in the finer ones inside it.
    pub fn beside(&self, area: Area) -> u64 {
        if self.areas.is_empty() {
            return 0;
        }
        let larger = around(&self.sizes_log2, area).filter_map(|larger| self.areas.get(&larger));
        let inside = self.areas.get(&area).map_or(0, |&(_, inside)| inside);
        larger.map(|&(count, _)| count).sum::<u64>() + inside
    }
}

fn around(sizes_log2: &BTreeSet<u8>, (src, place): Area) -> impl Iterator<Item = Area> {
    place.into_iter().flat_map(move |place| {
        let larger = sizes_log2.iter().filter(move |&&size| size > place.bytes_log2);
        larger.map(move |&size| (src, widened(place, size))).chain([(src, None)])
    })
}
