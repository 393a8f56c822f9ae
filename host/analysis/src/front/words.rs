//! Tells false sharing from true, by who uses which words of a range.
//!
//! It asks how often the range could change hands, and how often its words could if each lay
//! apart. That goes by counts and not by order, since a tracer such as valgrind runs one thread at
//! a time, and since a word that is set up or summed up by another source is not shared for that.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use hsc_host::WordAddress;
use hsc_report::internal::{LONGEST_LINE, contention};
use rustc_hash::{FxHashMap, FxHashSet};

/// Bounds the memory at about 20 MiB.
const MOST_SHAPES: usize = 1 << 18;
/// For ranges that are no cache's lines, where the verdict matters less. So many stay in the
/// processor's own cache.
const MOST_SHAPES_OF_PAGES: usize = 1 << 13;
/// Narrower accesses may use different bytes of a word, and wider ones may be a cache's lines.
const TELLING_BYTES: RangeInclusive<u32> = 4..=31;

/// One source's accesses of one size to one place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Shape {
    pub range: u32,
    /// From the start of the range.
    pub word: u64,
    pub bytes: u32,
    pub src: u16,
}

#[derive(Clone, Copy, Default)]
struct Uses {
    accesses: u64,
    writes: u64,
}

pub(super) struct Words {
    most: usize,
    shapes: FxHashMap<Shape, Uses>,
    /// A range is followed once it has so many.
    least_handovers: u64,
}

/// The accesses that cover some words.
#[derive(Default)]
struct Cover {
    by_source: BTreeMap<u16, u64>,
    writes: u64,
    telling: u64,
}

impl Words {
    pub fn new(range_bytes: u64) -> Self {
        let most = if range_bytes <= LONGEST_LINE { MOST_SHAPES } else { MOST_SHAPES_OF_PAGES };
        Self { most, shapes: FxHashMap::default(), least_handovers: 0 }
    }

    #[inline]
    pub fn follows(&self, handovers: u64) -> bool {
        handovers >= self.least_handovers
    }

    #[inline]
    pub fn add(&mut self, shape: Shape, writes: bool) {
        let uses = self.shapes.entry(shape).or_default();
        uses.accesses += 1;
        uses.writes += u64::from(writes);
    }

    pub fn is_full(&self) -> bool {
        self.shapes.len() > self.most
    }

    /// Forgets the ranges with the fewest handovers. Takes each range's number and its handovers.
    pub fn make_room(&mut self, ranges: impl Iterator<Item = (u32, u64)> + Clone) {
        while self.shapes.len() > self.most / 2 {
            self.least_handovers = (2 * self.least_handovers).max(1);
            let kept = ranges.clone().filter(|&(_, handovers)| self.follows(handovers));
            let kept: FxHashSet<u32> = kept.map(|(number, _)| number).collect();
            self.shapes.retain(|shape, _| kept.contains(&shape.range));
        }
    }

    /// Whether each range's sharing is false, where that is known.
    pub fn verdicts(self) -> FxHashMap<u32, bool> {
        let mut shapes = Vec::from_iter(self.shapes);
        shapes.sort_unstable_by_key(|&(shape, _)| shape);
        let ranges = shapes.chunk_by(|one, next| one.0.range == next.0.range);
        ranges.filter_map(|shapes| Some((shapes[0].0.range, is_false(shapes)?))).collect()
    }
}

/// Sharing is false if setting the words apart would end more than half of the contention.
fn is_false(shapes: &[(Shape, Uses)]) -> Option<bool> {
    let mut cover = Cover::default();
    shapes.iter().for_each(|shape| cover.change(shape, u64::wrapping_add));
    let whole = Some(cover.contention()).filter(|&whole| whole > 0)?;

    let end = |shape: Shape| shape.word + u64::from(shape.bytes).div_ceil(WordAddress::BYTES);
    let edges = shapes.iter().flat_map(|it| [(it.0.word, true, it), (end(it.0), false, it)]);
    let mut edges = Vec::from_iter(edges);
    edges.sort_unstable_by_key(|edge| edge.0);
    let (mut cover, mut most, mut least) = (Cover::default(), 0, 0);
    for here in edges.chunk_by(|one, next| one.0 == next.0) {
        for &(_, starts, shape) in here {
            cover.change(shape, if starts { u64::wrapping_add } else { u64::wrapping_sub });
        }
        most += cover.contention();
        least += cover.contention().min(cover.telling);
    }
    (2 * most < whole || 2 * least >= whole).then_some(2 * most < whole)
}

impl Cover {
    fn change(&mut self, (shape, uses): &(Shape, Uses), by: fn(u64, u64) -> u64) {
        let accesses = self.by_source.entry(shape.src).or_default();
        *accesses = by(*accesses, uses.accesses);
        if *accesses == 0 {
            self.by_source.remove(&shape.src);
        }
        self.writes = by(self.writes, uses.writes);
        if TELLING_BYTES.contains(&shape.bytes) {
            self.telling = by(self.telling, uses.accesses);
        }
    }

    fn contention(&self) -> u64 {
        contention(self.by_source.values().copied(), self.writes)
    }
}
