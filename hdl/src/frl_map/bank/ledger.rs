//! The tallies of a table's entries.

use hsc_regmap::{Metrics, Shape};
use rust_hdl::prelude::*;

use super::store::{Route, Store, Trail};
use crate::event::COST_BITS;
use crate::frl_map::token::Tally;
use crate::parts::{Delay, Fitted, Parameter};

/// One number of every entry. The steps are those of a [`Trail`].
#[derive(LogicBlock, Settle, Default)]
struct Column<const W: usize> {
    clock: Signal<In, Clock>,
    route: Signal<In, Route>,
    /// In step 2: the number has reached its limit. After an access to the same entry in the clock
    /// before, that shows one access late.
    full: Signal<Out, Bit>,
    /// In step 2: the number leaves, and the entry starts from zero.
    restart: Signal<In, Bit>,
    /// In step 3: what is added.
    amount: Signal<In, Bits<W>>,
    /// In step 3: what has left, or zero.
    left: Signal<Out, Bits<W>>,

    store: Store<W>,
    resident: DFF<Bits<W>>,
    leaving: DFF<Bits<W>>,
    /// The bits from the limit upwards.
    excess: Parameter<Bits<W>>,
    keeps_largest: Parameter<Bit>,
}

impl<const W: usize> Column<W> {
    fn sum(address_bits: u32, limit: Option<u64>) -> Self {
        let excess = limit.map_or(0, |limit| limit.wrapping_neg() & u64::MAX >> (64 - W));
        Self { store: Store::new(address_bits), excess: Parameter::new(excess), ..Self::default() }
    }

    fn largest(address_bits: u32) -> Self {
        Self { keeps_largest: Parameter::flag(true), ..Self::sum(address_bits, None) }
    }
}

impl<const W: usize> Logic for Column<W> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, resident, leaving);
        clock!(self, clock, store);
        self.store.route.next = self.route.val();
        self.full.next = (self.store.waiting.val() & self.excess.val()).any();
        if self.route.val().meets.get_bit(0) {
            self.full.next = (self.resident.q.val() & self.excess.val()).any();
        }

        self.resident.d.next = self.store.arriving.val();
        self.leaving.d.next = self.store.arriving.val();
        if self.restart.val() {
            self.resident.d.next = 0.into();
        } else {
            self.leaving.d.next = 0.into();
        }
        self.left.next = self.leaving.q.val();

        self.store.result.next = self.resident.q.val() + self.amount.val();
        if self.keeps_largest.val() {
            self.store.result.next = self.resident.q.val();
            if self.amount.val() > self.resident.q.val() {
                self.store.result.next = self.amount.val();
            }
        }
    }
}

/// Adds to one entry in every clock. Its outputs follow its inputs by four clocks.
#[derive(LogicBlock, Settle, Default)]
pub struct Ledger<const C: usize, const S: usize> {
    pub clock: Signal<In, Clock>,
    pub address: Signal<In, Bits<16>>,
    /// What is added, with the outputs. Zero leaves the entry as it is.
    pub amount: Signal<In, Tally<C, S>>,
    /// What the entry held leaves first.
    pub restart: Signal<In, Bit>,
    /// It leaves if one of its numbers has reached its limit.
    pub guard: Signal<In, Bit>,
    /// What has left, or zeros.
    pub left: Signal<Out, Tally<C, S>>,
    /// It has left because of `guard`.
    pub overflowed: Signal<Out, Bit>,

    trail: Trail,
    restarting: Delay<Bit, 3>,
    guarding: Delay<Bit, 3>,
    overflow: DFF<Bit>,
    count: Column<C>,
    bytes: Fitted<Column<S>>,
    timed: Fitted<Column<C>>,
    latency: Fitted<Column<S>>,
    waited: Fitted<Column<S>>,
    longest: Fitted<Column<COST_BITS>>,
    full: Signal<Local, Bit>,
    leaves: Signal<Local, Bit>,
}

impl<const C: usize, const S: usize> Ledger<C, S> {
    /// With `limits`, `guard` keeps the shape's. The other numbers stay below those that have one.
    pub fn new(address_bits: u32, metrics: Metrics, limits: Option<&Shape>) -> Self {
        let sum = || Column::sum(address_bits, limits.map(|shape| shape.sum_limit));
        Self {
            trail: Trail::new(address_bits),
            count: Column::sum(address_bits, limits.map(|shape| shape.count_limit)),
            bytes: Fitted::when(metrics.has_bytes(), sum),
            timed: Fitted::when(metrics.has_latency(), || Column::sum(address_bits, None)),
            latency: Fitted::when(metrics.has_latency(), sum),
            waited: Fitted::when(metrics.has_latency(), sum),
            longest: Fitted::when(metrics.has_latency(), || Column::largest(address_bits)),
            ..Self::default()
        }
    }
}

impl<const C: usize, const S: usize> Logic for Ledger<C, S> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, overflow);
        clock!(self, clock, trail, restarting, guarding, count);
        self.trail.address.next = self.address.val();
        self.restarting.early.next = self.restart.val();
        self.guarding.early.next = self.guard.val();

        self.full.next = self.count.full.val();
        for i in 0..self.bytes.count() {
            self.full.next = self.full.val() || self.bytes[i].full.val();
        }
        for i in 0..self.latency.count() {
            self.full.next =
                self.full.val() || self.latency[i].full.val() || self.waited[i].full.val();
        }
        self.overflow.d.next = self.guarding.late.val() && self.full.val();
        self.overflowed.next = self.overflow.q.val();
        self.leaves.next =
            self.restarting.late.val() || (self.guarding.late.val() && self.full.val());

        self.count.route.next = self.trail.route.val();
        self.count.restart.next = self.leaves.val();
        self.count.amount.next = self.amount.val().count;
        self.left.next.count = self.count.left.val();

        self.left.next.bytes = 0.into();
        for i in 0..self.bytes.count() {
            self.bytes[i].clock.next = self.clock.val();
            self.bytes[i].route.next = self.trail.route.val();
            self.bytes[i].restart.next = self.leaves.val();
            self.bytes[i].amount.next = self.amount.val().bytes;
            self.left.next.bytes = self.bytes[i].left.val();
        }

        self.left.next.timed = 0.into();
        self.left.next.latency = 0.into();
        self.left.next.waited = 0.into();
        self.left.next.longest = 0.into();
        for i in 0..self.latency.count() {
            self.timed[i].clock.next = self.clock.val();
            self.timed[i].route.next = self.trail.route.val();
            self.timed[i].restart.next = self.leaves.val();
            self.timed[i].amount.next = self.amount.val().timed;
            self.left.next.timed = self.timed[i].left.val();

            self.latency[i].clock.next = self.clock.val();
            self.latency[i].route.next = self.trail.route.val();
            self.latency[i].restart.next = self.leaves.val();
            self.latency[i].amount.next = self.amount.val().latency;
            self.left.next.latency = self.latency[i].left.val();

            self.waited[i].clock.next = self.clock.val();
            self.waited[i].route.next = self.trail.route.val();
            self.waited[i].restart.next = self.leaves.val();
            self.waited[i].amount.next = self.amount.val().waited;
            self.left.next.waited = self.waited[i].left.val();

            self.longest[i].clock.next = self.clock.val();
            self.longest[i].route.next = self.trail.route.val();
            self.longest[i].restart.next = self.leaves.val();
            self.longest[i].amount.next = self.amount.val().longest;
            self.left.next.longest = self.longest[i].left.val();
        }
    }
}
