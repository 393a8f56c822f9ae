//! Where events enter the monitor, wait, or are lost.

use rust_hdl::prelude::*;

use crate::event::Event;
use crate::parts::Fifo;
use crate::register_bus::Request;
use crate::tap::TapInput;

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
    pub tap: TapInput<I, A>,
    /// Goes straight on to the tap's registers.
    pub request: Signal<In, Request>,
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
        self.tap.request.next = self.request.val();
        self.fifo.reset.next = self.reset.val();
        self.fifo.push.next = self.tap.valid.val() && self.tap.fits.val();
        self.fifo.tail.next = self.tap.event.val();
        self.tap.room.next = !self.fifo.full.val();
        self.busy.next = self.fifo.level.val().any();

        self.tap.order.next.pending = self.hold.val();
        self.tap.order.next.counts_ahead = self.counting.q.val() && !self.reset.val();
        self.tap.order.next.counts_behind = self.will_count.val() && !self.reset.val();
        self.losses.d.next = bit_cast::<16, 8>(self.tap.dropped.val())
            + (self.counting.q.val()
                && self.tap.valid.val()
                && (!self.tap.fits.val() || self.fifo.full.val()));
        self.lost.next = self.losses.q.val();

        self.valid.next = self.fifo.head_valid.val() && !self.closed.q.val();
        self.event.next = self.fifo.head.val();
        self.fifo.pop.next = self.ready.val() && !self.closed.q.val();
        self.held.next = self.gate.q.val() == Gate::Holding;
        match self.gate.q.val() {
            Gate::Flowing => {
                if self.tap.passed.val() {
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
