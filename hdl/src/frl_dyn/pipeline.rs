//! The core that takes one event a clock.

use rust_hdl::prelude::*;

use super::filter::Filter;
use super::interfaces::{EntriesOutput, Front};
use super::table::Table;
use crate::record::Key;

/// Filters, compares, places and loads, one clock each, and never stalls inside: it takes an event
/// only when there is room for its record.
///
/// A new key reaches the table two events late. So an event is also compared with the two before
/// it, and where one of those has taken a slot, that comparison stands in for the table's.
#[derive(LogicBlock, Settle, Default)]
pub struct Pipeline<const I: usize, const A: usize, const N: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub front: Front<I, A>,
    pub entries: EntriesOutput<I, A, N>,

    rejected: DFF<Bit>,
    comparing: DFF<Bit>,
    compared_key: DFF<Key<I, A>>,
    placing: DFF<Bit>,
    placed_key: DFF<Key<I, A>>,
    loaded_key: DFF<Key<I, A>>,
    /// The slots whose key is `placed_key`, but for the one that is being loaded.
    matching: DFF<Bits<N>>,
    /// `placed_key` is `loaded_key`.
    repeats: DFF<Bit>,
    /// `compared_key` is `loaded_key`.
    returns: DFF<Bit>,
    filter: Filter<I, A>,
    table: Table<I, A, N>,
    taking: Signal<Local, Bit>,
    compared: Signal<Local, Bits<N>>,
    current: Signal<Local, Bits<N>>,
}

impl<const I: usize, const A: usize, const N: usize> Pipeline<I, A, N> {
    pub fn new() -> Self {
        Self { table: Table::new(false), ..Self::default() }
    }
}

impl<const I: usize, const A: usize, const N: usize> Logic for Pipeline<I, A, N> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, rejected, comparing, compared_key, placing, placed_key);
        dff_setup!(self, clock, loaded_key, matching, repeats, returns);
        clock!(self, clock, filter, table);
        self.front.idle.next = !self.rejected.q.val()
            && !self.comparing.q.val()
            && !self.placing.q.val()
            && self.entries.idle.val();
        self.front.events.ready.next = self.entries.room.val()
            && !self.entries.sweeping.val()
            && !self.front.init.val()
            && !self.front.swap_all.val();
        self.entries.start_sweep.next = self.front.swap_all.val() && self.front.idle.val();

        self.filter.reset.next = self.reset.val();
        self.filter.load.next = self.front.init.val() && self.front.idle.val();
        self.filter.settings.next = self.front.settings.val();
        self.filter.settings.next.aligned = true;
        self.filter.event.next = self.front.events.event.val();
        self.taking.next = self.front.events.valid.val()
            && self.front.events.ready.val()
            && self.filter.enabled.val();
        self.comparing.d.next = self.taking.val() && self.filter.passes.val();
        self.rejected.d.next = self.taking.val() && !self.filter.passes.val();
        self.compared_key.d.next = self.filter.key.val();
        self.returns.d.next = self.filter.key.val() == self.placed_key.q.val();
        self.front.counted.next = self.comparing.q.val();
        self.front.filtered.next = self.rejected.q.val();

        self.table.probe.next = self.compared_key.q.val();
        self.table.reach.next = self.filter.reach.val();
        self.compared.next = self.table.matching.val() & !self.entries.fresh_slot.val();
        if self.returns.q.val() {
            self.compared.next = self.compared.val() | self.entries.fresh_slot.val();
        }
        self.matching.d.next = self.compared.val();
        self.repeats.d.next = self.compared_key.q.val() == self.placed_key.q.val();
        self.placing.d.next = self.comparing.q.val();
        self.placed_key.d.next = self.compared_key.q.val();

        self.current.next = self.matching.q.val() & !self.entries.fresh_slot.val();
        if self.repeats.q.val() {
            self.current.next = self.current.val() | self.entries.fresh_slot.val();
        }
        self.entries.matched.next = self.current.val() & self.entries.valid.val();
        self.entries.place.next = self.placing.q.val();
        self.loaded_key.d.next = self.placed_key.q.val();

        self.table.load.next = self.entries.fresh_slot.val();
        self.table.key.next = self.loaded_key.q.val();
        self.entries.key.next = self.loaded_key.q.val();

        if self.reset.val() {
            self.rejected.d.next = false;
            self.comparing.d.next = false;
            self.placing.d.next = false;
        }
    }
}
