//! What the bus's side of a lane tells the monitor's.

use rust_hdl::prelude::*;

use crate::bundle;
use crate::event::COST_BITS;

/// The most that a channel has. One is always kept free, so one fewer transfers are followed.
pub const SLOTS: usize = 32;
pub const SLOT_BITS: usize = SLOTS.ilog2() as usize;
/// A wait stands still once it has reached its top bit, which no latency may.
pub const WAIT_BITS: usize = COST_BITS + 1;
/// A transfer is given up within half the span of a time stamp, so no difference wraps.
pub const STAMP_BITS: usize = COST_BITS + 3;
/// The clocks from an answer to the [`Step`] that ends its transfer.
pub const LAG: u32 = 3;

bundle! {
    /// What happens to the slots at one edge.
    pub struct Step {
        /// Where this edge's request is kept.
        slot: Bits<SLOT_BITS>,
        /// The transfer in `ended`, which is never `slot`, leaves.
        ends: Bit,
        ended: Bits<SLOT_BITS>,
        /// It leaves because it completed, [`LAG`] clocks ago.
        timed: Bit,
    }
}

bundle! {
    /// The measurements of one edge.
    pub struct Reading {
        /// Those of this edge's request.
        bytes: Bits<COST_BITS>,
        waited: Bits<WAIT_BITS>,
        /// The clocks since it was first offered: more than `waited` only for a gathered burst.
        elapsed: Bits<WAIT_BITS>,
        /// Counts the bus's clocks.
        now: Bits<STAMP_BITS>,
        step: Step,
    }
}
