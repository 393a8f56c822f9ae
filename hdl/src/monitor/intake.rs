//! Where events enter the monitor, wait, or are lost.

use rust_hdl::prelude::*;

use crate::bundle;
use crate::event::Event;
use crate::parts::Fifo;

bundle! {
    /// What a tap's single stream gives in one clock: see `TapOutput`.
    pub struct Arrival<I, A> {
        valid: Bit,
        event: Event<I, A>,
        fits: Bit,
        dropped: Bits<8>,
        passed: Bit,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Gate {
    Flowing,
    /// Closed for one clock, to count the events that are ahead of a command.
    Marking,
    /// Lets those through.
    Draining,
    Holding,
}

/// The event FIFO, and the gate that keeps events and commands in their order of arrival.
#[derive(LogicBlock, Settle, Default)]
pub struct Intake<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub tap: Signal<In, Arrival<I, A>>,
    /// The FIFO can take an event.
    pub room: Signal<Out, Bit>,
    /// The monitor is enabled for the event of this clock.
    pub counts: Signal<Out, Bit>,
    /// High while a command is pending. Events behind it wait in the FIFO.
    pub hold: Signal<In, Bit>,
    /// Whether the monitor is enabled once the pending command has acted.
    pub will_count: Signal<In, Bit>,
    /// Every event that was ahead of the command has left.
    pub held: Signal<Out, Bit>,
    pub valid: Signal<Out, Bit>,
    pub event: Signal<Out, Event<I, A>>,
    pub ready: Signal<In, Bit>,
    pub busy: Signal<Out, Bit>,
    /// The events lost in the clock before. Zero while the monitor is disabled.
    pub lost: Signal<Out, Bits<16>>,

    fifo: Fifo<Event<I, A>>,
    gate: DFF<Gate>,
    /// The gate is marking or holding: a register of its own keeps the handshake short.
    closed: DFF<Bit>,
    ahead: DFF<Bits<16>>,
    counting: DFF<Bit>,
    losses: DFF<Bits<16>>,
}

impl<const I: usize, const A: usize> Intake<I, A> {
    pub fn new(depth: u32) -> Self {
        Self { fifo: Fifo::new(depth as usize), ..Self::default() }
    }
}

impl<const I: usize, const A: usize> Logic for Intake<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, gate, closed, ahead, counting, losses);
        clock!(self, clock, fifo);
        self.fifo.reset.next = self.reset.val();
        self.fifo.push.next = self.tap.val().valid && self.tap.val().fits;
        self.fifo.tail.next = self.tap.val().event;
        self.room.next = !self.fifo.full.val();
        self.busy.next = self.fifo.level.val().any();

        self.counts.next = self.counting.q.val();
        self.losses.d.next = bit_cast::<16, 8>(self.tap.val().dropped)
            + (self.counting.q.val()
                && self.tap.val().valid
                && (!self.tap.val().fits || self.fifo.full.val()));
        self.lost.next = self.losses.q.val();

        self.valid.next = self.fifo.head_valid.val() && !self.closed.q.val();
        self.event.next = self.fifo.head.val();
        self.fifo.pop.next = self.ready.val() && !self.closed.q.val();
        self.held.next = self.gate.q.val() == Gate::Holding;
        match self.gate.q.val() {
            Gate::Flowing => {
                if self.tap.val().passed {
                    self.gate.d.next = Gate::Marking;
                    self.closed.d.next = true;
                    self.counting.d.next = self.will_count.val();
                }
            }
            Gate::Marking => {
                self.ahead.d.next = self.fifo.level.val();
                self.gate.d.next = Gate::Holding;
                if self.fifo.level.val().any() {
                    self.gate.d.next = Gate::Draining;
                    self.closed.d.next = false;
                }
            }
            Gate::Draining => {
                if self.fifo.head_valid.val() && self.ready.val() {
                    self.ahead.d.next = self.ahead.q.val() - 1;
                    if self.ahead.q.val() == 1 {
                        self.gate.d.next = Gate::Holding;
                        self.closed.d.next = true;
                    }
                }
            }
            Gate::Holding => {
                if !self.hold.val() {
                    self.gate.d.next = Gate::Flowing;
                    self.closed.d.next = false;
                }
            }
        }

        if self.reset.val() {
            self.gate.d.next = Gate::Flowing;
            self.closed.d.next = false;
            self.counting.d.next = false;
            self.losses.d.next = 0.into();
        }
    }
}
