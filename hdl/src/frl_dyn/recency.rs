//! The order in which the slots were last counted.

use rust_hdl::prelude::*;

use crate::parts::Parameter;

/// True LRU, as one bit for each pair of slots.
///
/// `oldest` follows `touch` one clock later. It needs no reset: it is asked for only when every
/// slot is valid, and by then each has been touched.
#[derive(LogicBlock, Settle)]
pub struct Recency<const N: usize> {
    pub clock: Signal<In, Clock>,
    /// The slot that becomes the newest, if any.
    pub touch: Signal<In, Bits<N>>,
    /// Exactly one bit is high.
    pub oldest: Signal<Out, Bits<N>>,

    /// For each slot, the lower slots that it is newer than.
    newer_than: Vec<DFF<Bits<N>>>,
    below: Vec<Parameter<Bits<N>>>,
    /// The slots that are older than every lower one.
    oldest_of_lower: Signal<Local, Bits<N>>,
    /// The slots that are older than every higher one.
    oldest_of_higher: Signal<Local, Bits<N>>,
}

impl<const N: usize> Default for Recency<N> {
    fn default() -> Self {
        Self {
            clock: Signal::default(),
            touch: Signal::default(),
            oldest: Signal::default(),
            newer_than: (0..N).map(|_| DFF::default()).collect(),
            below: (0..N).map(|slot| Parameter::new((1_u64 << slot) - 1)).collect(),
            oldest_of_lower: Signal::default(),
            oldest_of_higher: Signal::default(),
        }
    }
}

impl<const N: usize> Logic for Recency<N> {
    #[hdl_gen]
    fn update(&mut self) {
        self.oldest_of_lower.next = 0.into();
        self.oldest_of_higher.next = !self.oldest_of_lower.val();
        for slot in 0..N {
            self.newer_than[slot].clock.next = self.clock.val();
            self.newer_than[slot].d.next =
                self.newer_than[slot].q.val() & !self.touch.val() & self.below[slot].val();
            if self.touch.val().get_bit(slot) {
                self.newer_than[slot].d.next = self.below[slot].val();
            }
            self.oldest_of_lower.next =
                self.oldest_of_lower.val().replace_bit(slot, !self.newer_than[slot].q.val().any());
            self.oldest_of_higher.next = self.oldest_of_higher.val()
                & (self.newer_than[slot].q.val() | !self.below[slot].val());
        }
        self.oldest.next = self.oldest_of_lower.val() & self.oldest_of_higher.val();
    }
}
