//! FRL_stat beside another counter.

use hsc_regmap::Build;
use rust_hdl::prelude::*;

use super::intake::{Arrival, Intake};
use super::turn::Turn;
use crate::counter::Orders;
use crate::frl_stat::FrlStatPlug;
use crate::record::RecordOutput;
use crate::register_bus::RegisterTarget;

/// Keeps FRL_stat counting while the other counter waits for the ring: it has an event FIFO, a turn
/// at each command and a queue of records, all its own.
#[derive(LogicBlock, Settle, Default)]
pub struct StaticSide<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// The tap's events.
    pub tap: Signal<In, Arrival<I, A>>,
    /// The event FIFO can take an event.
    pub room: Signal<Out, Bit>,
    /// The event FIFO holds one.
    pub fifo_busy: Signal<Out, Bit>,
    /// The monitor is enabled for the event of this clock.
    pub counting: Signal<Out, Bit>,
    /// The events that FRL_stat missed in the clock before.
    pub lost: Signal<Out, Bits<16>>,
    /// A command is pending.
    pub pending: Signal<In, Bit>,
    /// What it asks for.
    pub wanted: Signal<In, Orders>,
    /// FRL_stat has taken it, and every record up to its own has left.
    pub done: Signal<Out, Bit>,
    /// FRL_stat is working, or a record of it has not left.
    pub busy: Signal<Out, Bit>,
    /// FRL_stat's registers.
    pub registers: RegisterTarget,
    /// Its records.
    pub records: RecordOutput<I, A>,

    intake: Intake<I, A>,
    turn: Turn,
    orders: DFF<Orders>,
    counter: FrlStatPlug<I, A>,
    /// The records in the queue that the pending command waits for.
    left_ahead: DFF<Bits<16>>,
    ahead: Signal<Local, Bits<16>>,
    holding: Signal<Local, Bit>,
}

impl<const I: usize, const A: usize> StaticSide<I, A> {
    pub fn new(build: &Build) -> Self {
        Self {
            intake: Intake::new(build.fifo_depth),
            counter: FrlStatPlug::new(build.profile, build.fifo_depth),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for StaticSide<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, orders, left_ahead);
        clock!(self, clock, intake, turn, counter);
        self.intake.reset.next = self.reset.val();
        self.turn.reset.next = self.reset.val();
        self.counter.reset.next = self.reset.val();

        self.holding.next = self.pending.val() && !self.turn.done.val();
        self.intake.tap.next = self.tap.val();
        self.intake.tap.next.passed = self.tap.val().passed && self.holding.val();
        self.intake.hold.next = self.holding.val();
        self.intake.will_count.next = self.wanted.val().enable;
        self.room.next = self.intake.room.val();
        self.fifo_busy.next = self.intake.busy.val();
        self.counting.next = self.intake.counts.val();
        self.lost.next = self.intake.lost.val();
        self.counter.monitor.events.valid.next = self.intake.valid.val();
        self.counter.monitor.events.event.next = self.intake.event.val();
        self.intake.ready.next = self.counter.monitor.events.ready.val();

        self.turn.pending.next = self.pending.val();
        self.turn.wanted.next = self.wanted.val();
        // After a reset no order is left in `orders`.
        self.turn.ready.next =
            self.intake.held.val() && !self.counter.monitor.busy.val() && !self.reset.val();
        self.turn.settled.next = !self.counter.monitor.busy.val();
        self.orders.d.next = self.turn.orders.val();
        self.counter.monitor.orders.next = self.orders.q.val();
        RegisterTarget::link(&mut self.registers, &mut self.counter.monitor.registers);

        RecordOutput::<I, A>::link(&mut self.records, &mut self.counter.monitor.records);
        self.busy.next = self.counter.monitor.busy.val() || self.counter.queued.val().any();

        self.ahead.next = self.counter.queued.val();
        if self.turn.done.val() {
            self.ahead.next = self.left_ahead.q.val();
        }
        self.left_ahead.d.next = self.ahead.val();
        if self.ahead.val().any()
            && self.counter.monitor.records.valid.val()
            && self.records.ready.val()
        {
            self.left_ahead.d.next = self.ahead.val() - 1;
        }
        self.done.next = self.turn.done.val() && !self.left_ahead.q.val().any();
    }
}
