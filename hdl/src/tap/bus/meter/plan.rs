//! What it takes to measure each protocol.

use hsc_regmap::{Build, Tap};

use super::reading::SLOTS;

/// The bits of the tables in which ids that are not sources are looked up, if the profile's own
/// are fewer. They hold four masters with sixteen ids each.
const LEAST_FOLDED_BITS: u32 = 6;

/// The parts and sizes of one channel's meter.
pub struct Plan {
    /// A transfer may end after its request was taken.
    pub tracks: bool,
    /// A timed burst may happen at its last beat.
    pub gathers: bool,
    /// An answer is to the request on the bus, as on classic Wishbone.
    pub answer_ends_wait: bool,
    /// A power of two, at most [`SLOTS`].
    pub slots: usize,
    /// An id may be owed one fewer than two to this power of answers.
    pub number_bits: u32,
    /// The bits of a row in the tables of ids.
    pub row_bits: u32,
    /// If ids share rows: for each bit of an id, the bit of the row that it flips.
    pub folds: Option<Vec<u32>>,
}

impl Plan {
    pub fn of(build: &Build) -> Self {
        let (bus, timed) = (build.bus, build.metrics.has_latency());
        let (slots, number_bits) = match build.tap {
            // One transfer is in flight, and a completed one keeps its slot for a few clocks.
            Tap::Ahb => (8, 3),
            // Every word of a read burst is an answer.
            Tap::Avalon => (SLOTS, 16),
            _ => (SLOTS, 12),
        };
        let id_bits = if matches!(build.tap, Tap::Axi | Tap::TileLink) { bus.id_bits } else { 0 };
        // An id that is the source and too wide for the profile is lost, and needs no row.
        let is_source = bus.source_width() == bus.id_bits;
        let least = if is_source { 0 } else { LEAST_FOLDED_BITS };
        let row_bits = id_bits.min(build.profile.id_bits.max(least));
        Self {
            tracks: timed && !matches!(build.tap, Tap::Wishbone | Tap::Apb),
            gathers: timed && matches!(build.tap, Tap::Avalon | Tap::TileLink),
            answer_ends_wait: build.tap == Tap::Wishbone,
            slots,
            number_bits,
            row_bits,
            folds: (!is_source && row_bits < id_bits).then(|| folds(build, row_bits)),
        }
    }
}

/// The source's bits take the top of a row, so that masters do not meet. The rest share the others.
fn folds(build: &Build, row_bits: u32) -> Vec<u32> {
    let (low, width) = (build.bus.source_bits.map_or(0, |it| it.low()), build.bus.source_width());
    let for_sources = width.min(row_bits - 1);
    let for_others = row_bits - for_sources;
    let place = |bit: u32| match bit.checked_sub(low) {
        None => bit % for_others,
        Some(within) if within < width => for_others + within % for_sources,
        Some(_) => (bit - width) % for_others,
    };
    (0..build.bus.id_bits).map(place).collect()
}
