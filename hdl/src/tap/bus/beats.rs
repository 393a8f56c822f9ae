//! Where a channel is in a burst that has no flag for its last beat.

use rust_hdl::prelude::*;

use crate::event::COST_BITS;
use crate::parts::Parameter;

/// Counts a burst's beats, and sums their bytes. The outputs are about the beat on the bus.
#[derive(LogicBlock, Settle, Default)]
pub struct Beats {
    /// The bus's.
    pub clock: Signal<In, Clock>,
    /// The next beat will be a first.
    pub reset: Signal<In, Bit>,
    /// The beat is taken at this edge.
    pub moves: Signal<In, Bit>,
    /// The beats that follow, if it is a first.
    pub more: Signal<In, Bits<COST_BITS>>,
    /// It is a first and a last, whatever came before: so a burst that was cut hides no more.
    pub alone: Signal<In, Bit>,
    /// Its bytes.
    pub bytes: Signal<In, Bits<COST_BITS>>,
    /// A burst has begun at an earlier edge, and has not ended. Straight from a register.
    pub amid: Signal<Out, Bit>,
    /// It starts its burst.
    pub first: Signal<Out, Bit>,
    /// It ends its burst.
    pub last: Signal<Out, Bit>,
    /// The burst's bytes, with this beat's.
    pub total: Signal<Out, Bits<COST_BITS>>,

    within: DFF<Bit>,
    /// The beats that are still to come, while `within`.
    left: DFF<Bits<COST_BITS>>,
    sum: DFF<Bits<COST_BITS>>,
    /// Synthesis drops the other bits of `left`.
    mask: Parameter<Bits<COST_BITS>>,
}

impl Beats {
    /// For a `more` of this many bits.
    pub fn new(bits: u32) -> Self {
        Self { mask: Parameter::new((1_u32 << bits) - 1), ..Self::default() }
    }
}

impl Logic for Beats {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, within, left, sum);
        self.amid.next = self.within.q.val();
        self.first.next = !self.within.q.val() || self.alone.val();
        self.last.next = self.alone.val() || !self.more.val().any();
        self.total.next = self.bytes.val();
        if !self.first.val() {
            self.last.next = self.left.q.val() == 1;
            self.total.next = self.sum.q.val() + self.bytes.val();
        }
        if self.moves.val() {
            self.within.d.next = !self.last.val();
            self.sum.d.next = self.total.val();
            self.left.d.next = (self.left.q.val() - 1) & self.mask.val();
            if !self.within.q.val() {
                self.left.d.next = self.more.val() & self.mask.val();
            }
        }
        if self.reset.val() {
            self.within.d.next = false;
        }
    }
}
