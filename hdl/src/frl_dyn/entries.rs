//! The half of FRL_dyn that is the same under both cores.

use rust_hdl::prelude::*;

use super::counts::Counts;
use super::interfaces::EntriesInput;
use super::slots::Slots;
use super::store::Writes;
use crate::record::RecordOutput;

/// Gives each event a slot and counts it there.
#[derive(LogicBlock, Settle, Default)]
pub struct Entries<const I: usize, const A: usize, const N: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub core: EntriesInput<I, A, N>,
    pub records: RecordOutput<I, A>,
    pub writes: Signal<Out, Writes<I, A>>,

    slots: Slots<N>,
    counts: Counts<I, A, N>,
}

impl<const I: usize, const A: usize, const N: usize> Entries<I, A, N> {
    pub fn new() -> Self {
        Self { counts: Counts::new(), ..Self::default() }
    }
}

impl<const I: usize, const A: usize, const N: usize> Logic for Entries<I, A, N> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, slots, counts);
        self.slots.reset.next = self.reset.val();
        self.slots.matched.next = self.core.matched.val();
        self.slots.place.next = self.core.place.val();
        self.slots.start_sweep.next = self.core.start_sweep.val();
        self.slots.room.next = self.counts.room.val();
        self.slots.warning.next = self.counts.warning.val();

        self.counts.reset.next = self.reset.val();
        self.counts.action.next = self.slots.action.val();
        self.counts.slot.next = self.slots.slot.val();
        self.counts.key.next = self.core.key.val();
        RecordOutput::<I, A>::link(&mut self.records, &mut self.counts.records);
        self.writes.next = self.counts.writes.val();

        self.core.valid.next = self.slots.valid.val();
        self.core.would_swap.next = self.slots.would_swap.val();
        self.core.sweeping.next = self.slots.sweeping.val();
        self.core.fresh_slot.next = self.slots.fresh_slot.val();
        self.core.room.next = self.counts.room.val();
        self.core.idle.next = self.counts.idle.val() && !self.slots.sweeping.val();
    }
}
