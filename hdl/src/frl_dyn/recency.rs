//! The order in which the slots were last counted, and the slot that a new key takes.

use rust_hdl::prelude::*;

use crate::parts::{Lowest, Parameter};

/// True LRU, as one bit for each pair of slots.
///
/// `victim` follows `touch` in the same clock, so `touch` can come from a register, and the matrix
/// stays out of the loop that chooses a slot. It needs no reset: age counts only when every slot is
/// valid, and by then each has been touched.
#[derive(LogicBlock, Settle)]
pub struct Recency<const N: usize> {
    pub clock: Signal<In, Clock>,
    /// The one slot that becomes the newest, if any.
    pub touch: Signal<In, Bits<N>>,
    /// The valid slots.
    pub occupied: Signal<In, Bits<N>>,
    /// An event needs a slot.
    pub wanted: Signal<In, Bit>,
    /// With `wanted`, the lowest free slot or else the oldest. Otherwise no bit is high.
    pub victim: Signal<Out, Bits<N>>,

    /// For each slot, the lower slots that it is newer than.
    newer_than: Vec<DFF<Bits<N>>>,
    below: Vec<Parameter<Bits<N>>>,
    free: Lowest<N>,
}

impl<const N: usize> Default for Recency<N> {
    fn default() -> Self {
        Self {
            clock: Signal::default(),
            touch: Signal::default(),
            occupied: Signal::default(),
            wanted: Signal::default(),
            victim: Signal::default(),
            free: Lowest::default(),
            newer_than: (0..N).map(|_| DFF::default()).collect(),
            below: (0..N).map(|slot| Parameter::new((1_u64 << slot) - 1)).collect(),
        }
    }
}

impl<const N: usize> Logic for Recency<N> {
    #[hdl_gen]
    fn update(&mut self) {
        for slot in 0..N {
            self.newer_than[slot].clock.next = self.clock.val();
            self.newer_than[slot].d.next =
                self.newer_than[slot].q.val() & !self.touch.val() & self.below[slot].val();
            if self.touch.val().get_bit(slot) {
                self.newer_than[slot].d.next = self.below[slot].val();
            }
        }

        self.free.all.next = !self.occupied.val();
        self.victim.next = 0.into();
        // Few events miss, so a simulator can mostly skip the search.
        if self.wanted.val() {
            // A slot drops out if it is newer than a lower one, or a higher one is older.
            self.victim.next = !self.touch.val();
            for slot in 0..N {
                if (self.newer_than[slot].q.val() & !self.touch.val()).any() {
                    self.victim.next = self.victim.val().replace_bit(slot, false);
                }
                if !self.touch.val().get_bit(slot) {
                    self.victim.next = self.victim.val()
                        & (self.newer_than[slot].q.val() | !self.below[slot].val());
                }
            }
            if !self.occupied.val().all() {
                self.victim.next = self.free.first.val();
            }
        }
    }
}
