//! The counter behind the monitor's own event FIFO: FRL_dyn, or FRL_stat when it is alone.

use hsc_regmap::Build;
use rust_hdl::prelude::*;

use super::intake::{Arrival, Intake};
use crate::counter::{CounterPorts, Orders};
use crate::frl_dyn::FrlDynPlug;
use crate::frl_stat::FrlStatPlug;
use crate::parts::Fitted;
use crate::record::RecordOutput;
use crate::register_bus::RegisterTarget;
use crate::socket::Socket;

/// Events wait in the FIFO while a command is pending, and while the counter waits for the ring.
#[derive(LogicBlock, Settle, Default)]
pub struct Queued<const I: usize, const A: usize> {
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
    /// High for one clock for each event that it counts.
    pub counted: Signal<Out, Bit>,
    /// Likewise for each that it leaves out, never together with `counted`.
    pub filtered: Signal<Out, Bit>,
    /// The events lost in the clock before.
    pub lost: Signal<Out, Bits<16>>,
    /// A command is pending.
    pub pending: Signal<In, Bit>,
    /// Whether the monitor is enabled once it has acted.
    pub will_count: Signal<In, Bit>,
    /// No event is ahead of it, and the counter is idle.
    pub quiet: Signal<Out, Bit>,
    /// Asks for an action only after `quiet`.
    pub orders: Signal<In, Orders>,
    /// The counter is working on an event, a flush or a record.
    pub busy: Signal<Out, Bit>,
    /// The counter's registers.
    pub registers: RegisterTarget,
    /// Its records.
    pub records: RecordOutput<I, A>,

    intake: Intake<I, A>,
    counter: Fitted<Socket<CounterPorts<I, A>>>,
}

impl<const I: usize, const A: usize> Queued<I, A> {
    pub fn new<const N: usize>(build: &Build) -> Self {
        let counter: Socket<_> = if build.monitors.has_dynamic() {
            Box::new(FrlDynPlug::<I, A, N>::new(build.profile))
        } else {
            Box::new(FrlStatPlug::new(build.profile, 0))
        };
        let intake = Intake::new(build.fifo_depth);
        Self { intake, counter: Fitted::when(true, || counter), ..Self::default() }
    }
}

impl<const I: usize, const A: usize> Logic for Queued<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, intake);
        self.intake.reset.next = self.reset.val();
        self.intake.tap.next = self.tap.val();
        self.intake.hold.next = self.pending.val();
        self.intake.will_count.next = self.will_count.val();
        self.room.next = self.intake.room.val();
        self.fifo_busy.next = self.intake.busy.val();
        self.counting.next = self.intake.counts.val();
        self.lost.next = self.intake.lost.val();

        Signal::<In, Clock>::link(&mut self.clock, self.counter[0].clock());
        Signal::<In, Bit>::link(&mut self.reset, self.counter[0].reset());
        self.counter[0].monitor().events.valid.next = self.intake.valid.val();
        self.counter[0].monitor().events.event.next = self.intake.event.val();
        self.intake.ready.next = self.counter[0].monitor().events.ready.val();
        self.counter[0].monitor().orders.next = self.orders.val();
        self.counted.next = self.counter[0].monitor().counted.val();
        self.filtered.next = self.counter[0].monitor().filtered.val();
        self.busy.next = self.counter[0].monitor().busy.val();
        self.quiet.next = self.intake.held.val() && !self.busy.val();
        RegisterTarget::link(&mut self.registers, &mut self.counter[0].monitor().registers);
        RecordOutput::<I, A>::link(&mut self.records, &mut self.counter[0].monitor().records);
    }
}
