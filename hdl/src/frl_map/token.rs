//! What travels through FRL_map.

use hsc_regmap::code::TOTAL_BITS;
use hsc_regmap::{Shape, map};
use rust_hdl::prelude::*;

use crate::bundle;
use crate::event::{COST_BITS, Cost};
use crate::record::Key;

pub const WAYS: usize = Shape::WAYS;
/// The bits of a fine entry's count, and of its sums.
pub const FINE_COUNT: usize = map::COUNT_BITS as usize;
pub const FINE_SUM: usize = FINE_COUNT + Shape::SUM_EXTRA_BITS as usize;
/// Those of a coarse entry or a row, which hold as many events as the totals do.
pub const COARSE_COUNT: usize = TOTAL_BITS as usize;
pub const COARSE_SUM: usize = COARSE_COUNT + COST_BITS;

bundle! {
    /// An event that is to be counted.
    pub struct Token<I, A> {
        valid: Bit,
        key: Key<I, A>,
        cost: Cost,
    }
}

bundle! {
    /// Sums over events, with counts of `C` bits and sums of `S`.
    pub struct Tally<C, S> {
        count: Bits<C>,
        bytes: Bits<S>,
        timed: Bits<C>,
        latency: Bits<S>,
        waited: Bits<S>,
        longest: Bits<COST_BITS>,
    }
}

pub type FineTally = Tally<FINE_COUNT, FINE_SUM>;
pub type CoarseTally = Tally<COARSE_COUNT, COARSE_SUM>;

bundle! {
    /// Counts that have no fine entry, or no longer have one.
    pub struct Leftover<I, A> {
        /// A record's reason, or zero for no leftover.
        reason: Bits<2>,
        key: Key<I, A>,
        tally: FineTally,
    }
}

bundle! {
    /// Asks for a slot to be emptied.
    pub struct SlotProbe {
        /// One high bit for the way or the coarse part, or none.
        part: Bits<WAYS>,
        slot: Bits<16>,
    }
}

bundle! {
    /// A record that is yet to be packed.
    pub struct Finding<I, A> {
        /// Zero for none.
        reason: Bits<2>,
        /// One high bit for a coarse level or for the rows, or none for a fine entry.
        part: Bits<3>,
        key: Key<I, A>,
        tally: CoarseTally,
    }
}
