//! What only the order of the events tells about a shared range.

use crate::Place;

/// How a range passed between sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Handovers {
    /// The range.
    pub place: Place,
    /// How often a source took it from another to write it, or to read what was written since it
    /// last had it.
    pub count: u64,
    /// Whether the sources mostly use different words of it, if that is known.
    pub is_false_sharing: Option<bool>,
}

impl Handovers {
    /// A row with these fields.
    pub const fn new(place: Place, count: u64, is_false_sharing: Option<bool>) -> Self {
        Self { place, count, is_false_sharing }
    }
}
