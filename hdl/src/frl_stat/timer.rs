//! The source of periodic global events.

use rust_hdl::prelude::*;

/// Falls due once every `period` clocks while it runs, and owes each tick until it is taken,
/// even after it has stopped.
#[derive(LogicBlock, Settle, Default)]
pub struct Timer {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub running: Signal<In, Bit>,
    /// Zero is never.
    pub period: Signal<In, Bits<32>>,
    /// A tick is owed.
    pub due: Signal<Out, Bit>,
    pub take: Signal<In, Bit>,
    /// A tick has been dropped since the reset.
    pub overrun: Signal<Out, Bit>,

    remaining: DFF<Bits<32>>,
    /// `remaining` is one.
    last_clock: DFF<Bit>,
    has_period: DFF<Bit>,
    owed: DFF<Bits<16>>,
    owing: DFF<Bit>,
    dropped: DFF<Bit>,
    falls_due: Signal<Local, Bit>,
    taking: Signal<Local, Bit>,
}

impl Logic for Timer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, remaining, last_clock, has_period, owed, owing, dropped);
        self.due.next = self.owing.q.val();
        self.overrun.next = self.dropped.q.val();
        self.has_period.d.next = self.period.val().any();
        self.remaining.d.next = self.remaining.q.val() - 1;
        self.last_clock.d.next = self.remaining.q.val() == 2;
        if self.last_clock.q.val() {
            self.remaining.d.next = self.period.val();
            self.last_clock.d.next = self.period.val() == 1;
        }

        self.taking.next = self.take.val() && self.owing.q.val();
        self.falls_due.next = self.last_clock.q.val() && self.running.val();
        if self.falls_due.val() && !self.taking.val() {
            self.owing.d.next = true;
            if self.owed.q.val().all() {
                self.dropped.d.next = true;
            } else {
                self.owed.d.next = self.owed.q.val() + 1;
            }
        } else if self.taking.val() && !self.falls_due.val() {
            self.owed.d.next = self.owed.q.val() - 1;
            self.owing.d.next = self.owed.q.val() != 1;
        }

        if self.reset.val() || !self.running.val() || !self.has_period.q.val() {
            self.remaining.d.next = self.period.val();
            self.last_clock.d.next = self.period.val() == 1;
        }
        if self.reset.val() {
            self.owed.d.next = 0.into();
            self.owing.d.next = false;
            self.dropped.d.next = false;
        }
    }
}
