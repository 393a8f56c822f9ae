//! The original's core.

use rust_hdl::prelude::*;

use super::filter::Filter;
use super::interfaces::{EntriesOutput, Front};
use super::table::Table;
use crate::event::Event;
use crate::parts::Lowest;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum State {
    /// Waits for an event or a command.
    Idle,
    /// Compares the type with the mask and the address with the table.
    Forward,
    /// Counts the event, unless that would swap a counter out.
    Busy,
    /// Swaps a counter out, once there is room for its record, and counts the event.
    Swap,
    /// Swaps every counter out.
    SwapAll,
}

/// Takes two clocks for a filtered event, three for a counted one and four for one that swaps.
#[derive(LogicBlock, Settle, Default)]
pub struct FiveState<const I: usize, const A: usize, const N: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub front: Front<I, A>,
    pub entries: EntriesOutput<I, A, N>,

    state: DFF<State>,
    current: DFF<Event<I, A>>,
    /// Anchored windows can overlap, so this can hold several slots.
    matching: DFF<Bits<N>>,
    filter: Filter<I, A>,
    table: Table<I, A, N>,
    winner: Lowest<N>,
}

impl<const I: usize, const A: usize, const N: usize> FiveState<I, A, N> {
    pub fn new() -> Self {
        Self { table: Table::new(true), ..Self::default() }
    }
}

impl<const I: usize, const A: usize, const N: usize> Logic for FiveState<I, A, N> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, state, current, matching);
        clock!(self, clock, filter, table);
        self.front.idle.next = self.state.q.val() == State::Idle && self.entries.idle.val();
        self.front.events.ready.next = self.state.q.val() == State::Idle
            && !self.front.init.val()
            && !self.front.swap_all.val();
        self.entries.start_sweep.next = self.front.swap_all.val() && self.front.idle.val();

        self.filter.reset.next = self.reset.val();
        self.filter.load.next = self.front.init.val() && self.front.idle.val();
        self.filter.settings.next = self.front.settings.val();
        self.filter.event.next = self.current.q.val();

        // `current` still holds the event in the clock after it was placed, when its key is taken.
        self.entries.key.next = self.filter.key.val();
        self.table.key.next = self.filter.key.val();
        self.table.load.next = self.entries.fresh_slot.val();
        self.table.probe.next = self.filter.key.val();
        self.table.probe.next.base = self.current.q.val().addr;
        self.table.reach.next = self.filter.reach.val();
        self.winner.all.next = self.matching.q.val();
        self.entries.matched.next = self.winner.first.val();

        self.front.counted.next = false;
        self.front.filtered.next = false;
        self.entries.place.next = false;
        match self.state.q.val() {
            State::Idle => {
                self.current.d.next = self.front.events.event.val();
                if self.entries.start_sweep.val() {
                    self.state.d.next = State::SwapAll;
                } else if self.front.events.valid.val()
                    && self.front.events.ready.val()
                    && self.filter.enabled.val()
                {
                    self.state.d.next = State::Forward;
                }
            }
            State::Forward => {
                self.matching.d.next = self.table.matching.val() & self.entries.valid.val();
                if self.filter.passes.val() {
                    self.front.counted.next = true;
                    self.state.d.next = State::Busy;
                } else {
                    self.front.filtered.next = true;
                    self.state.d.next = State::Idle;
                }
            }
            State::Busy => {
                if self.entries.would_swap.val() {
                    self.state.d.next = State::Swap;
                } else {
                    self.entries.place.next = true;
                    self.state.d.next = State::Idle;
                }
            }
            State::Swap => {
                if self.entries.room.val() {
                    self.entries.place.next = true;
                    self.state.d.next = State::Idle;
                }
            }
            State::SwapAll => {
                if !self.entries.sweeping.val() {
                    self.state.d.next = State::Idle;
                }
            }
        }

        if self.reset.val() {
            self.state.d.next = State::Idle;
        }
    }
}
