//! The live counters.

use hsc_regmap::code::reason;
use rust_hdl::prelude::*;

use super::store::{Store, Writes};
use crate::parts::Parameter;
use crate::record::Record;

/// A copy of the store, so that the host's reads never hold an event up.
///
/// One clock after `slot`, `record` is what a flush would write, with a reason of zero if the slot
/// is free. While events are under way it may mix a slot's old and new contents.
#[derive(LogicBlock, Settle, Default)]
pub struct Mirror<const I: usize, const A: usize, const N: usize> {
    pub clock: Signal<In, Clock>,
    pub writes: Signal<In, Writes<I, A>>,
    pub valid: Signal<In, Bits<N>>,
    pub slot: Signal<In, Bits<5>>,
    pub record: Signal<Out, Record<I, A>>,

    store: Store<I, A>,
    occupied: DFF<Bit>,
    flushed: Parameter<Bits<2>>,
}

impl<const I: usize, const A: usize, const N: usize> Mirror<I, A, N> {
    pub fn new() -> Self {
        Self { store: Store::new(N), flushed: Parameter::new(reason::FLUSHED), ..Self::default() }
    }
}

impl<const I: usize, const A: usize, const N: usize> Logic for Mirror<I, A, N> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, occupied);
        self.occupied.d.next = (self.valid.val() >> self.slot.val()).get_bit(0);

        clock!(self, clock, store);
        self.store.writes.next = self.writes.val();
        self.store.slot.next = self.slot.val();

        self.record.next.key = self.store.key.val();
        self.record.next.count = self.store.count.val();
        self.record.next.is_static = false;
        self.record.next.reason = 0.into();
        if self.occupied.q.val() {
            self.record.next.reason = self.flushed.val();
        }
    }
}
