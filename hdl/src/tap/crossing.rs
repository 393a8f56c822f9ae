//! From a watched bus's clock to the monitor's.

use rust_hdl::prelude::*;

use crate::event::Event;
use crate::parts::{Fitted, ResetBridge, Synchronizer, TwoClockFifo};

/// Enough for a short burst, and few enough that no event is long in crossing.
const DEPTH: usize = 32;

/// A crossing of bare events.
pub type Crossing<const I: usize, const A: usize> = CrossingOf<Event<I, A>>;

/// Carries events and losses to the monitor's clock, and the monitor's reset to the bus's.
///
/// Each clock with `seen` high gives one event or adds one to `dropped`, while the bus's clock is
/// at most 32 times the monitor's.
///
/// Events leave at one a clock whether the monitor has room or not.
///
/// What was `seen` before `pending` rose is ahead of the command. The two counts that cross anyway
/// say how much that is, so this needs no answer from the bus's clock, which may have stopped.
#[derive(LogicBlock, Settle, Default)]
pub struct CrossingOf<T: Synth> {
    pub bus_clock: Signal<In, Clock>,
    /// `reset`, on the bus's clock.
    pub bus_reset: Signal<Out, Bit>,
    /// High for one clock of the bus for each thing that the tap saw.
    pub seen: Signal<In, Bit>,
    /// With `seen`: the tap could make no event of what it saw.
    pub spoiled: Signal<In, Bit>,
    /// With `seen`: the event that it made.
    pub bus_event: Signal<In, T>,
    /// Carries `bus_event` whatever was seen. That it finds no room is no loss.
    pub also: Fitted<Signal<In, Bit>>,
    /// Nothing is carried at this edge of the bus's clock.
    pub full: Fitted<Signal<Out, Bit>>,

    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// Both sides are out of reset.
    pub running: Signal<Out, Bit>,
    /// High for one clock for each event, which is in `event`.
    pub valid: Signal<Out, Bit>,
    pub event: Signal<Out, T>,
    /// The losses that have crossed since the clock before.
    pub dropped: Signal<Out, Bits<8>>,
    /// A command is pending.
    pub pending: Signal<In, Bit>,
    /// The events ahead of the command have left in earlier clocks.
    pub behind: Signal<Out, Bit>,
    /// Keeps the next event back.
    pub pause: Signal<In, Bit>,
    /// `dropped` came after the command. It rises at most a clock later than `behind`.
    pub dropped_behind: Signal<Out, Bit>,

    bridge: ResetBridge,
    fifo: TwoClockFifo<T>,
    /// A running count, so that a slow reader can skip values and still miss nothing.
    losses: DFF<Bits<8>>,
    one_more: Signal<Local, Bits<8>>,
    losses_gray: DFF<Bits<8>>,
    losses_here: Synchronizer<Bits<8>>,
    decoded: Signal<Local, Bits<8>>,
    known: DFF<Bits<8>>,
    reported: DFF<Bits<8>>,
    increase: DFF<Bits<8>>,
    /// Bit n: `pending` has been high for more than n clocks. The counts of the edge at which it
    /// rose have crossed with bit 0, and the losses that follow them are in `increase` with bit 3.
    age: DFF<Bits<4>>,
    last_ahead: DFF<Bits<16>>,
    through: DFF<Bit>,
}

impl<T: Synth> CrossingOf<T> {
    pub fn new() -> Self {
        Self { fifo: TwoClockFifo::new(DEPTH), ..Self::default() }
    }

    /// One with `also` and `full`, if they are `wanted`.
    pub fn with_extras(wanted: bool) -> Self {
        Self {
            also: Fitted::when(wanted, Signal::default),
            full: Fitted::when(wanted, Signal::default),
            ..Self::new()
        }
    }
}

impl<T: Synth> Logic for CrossingOf<T> {
    #[hdl_gen]
    fn update(&mut self) {
        self.bridge.clock.next = self.clock.val();
        self.bridge.reset.next = self.reset.val();
        self.bridge.far_clock.next = self.bus_clock.val();
        self.bus_reset.next = self.bridge.far_reset.val();
        self.running.next = !self.bridge.near_reset.val();

        self.fifo.write_clock.next = self.bus_clock.val();
        self.fifo.write_reset.next = self.bridge.far_reset.val();
        self.fifo.push.next = self.seen.val() && !self.spoiled.val();
        for i in 0..self.also.count() {
            self.fifo.push.next = (self.seen.val() && !self.spoiled.val()) || self.also[i].val();
            self.full[i].next = self.fifo.full.val();
        }
        self.fifo.tail.next = self.bus_event.val();
        self.fifo.read_clock.next = self.clock.val();
        self.fifo.read_reset.next = self.bridge.near_reset.val();
        self.fifo.pop.next = !self.pause.val();
        self.valid.next = self.fifo.head_valid.val() && !self.pause.val();
        self.event.next = self.fifo.head.val();

        dff_setup!(self, bus_clock, losses, losses_gray);
        self.one_more.next = self.losses.q.val() + 1;
        if self.seen.val() && (self.spoiled.val() || self.fifo.full.val()) {
            self.losses.d.next = self.one_more.val();
            self.losses_gray.d.next = self.one_more.val() ^ (self.one_more.val() >> 1);
        }
        if self.bridge.far_reset.val() {
            self.losses.d.next = 0.into();
            self.losses_gray.d.next = 0.into();
        }

        dff_setup!(self, clock, known, reported, increase);
        self.losses_here.clock.next = self.clock.val();
        self.losses_here.foreign.next = self.losses_gray.q.val();
        self.decoded.next = self.losses_here.safe.val() ^ (self.losses_here.safe.val() >> 1);
        self.decoded.next = self.decoded.val() ^ (self.decoded.val() >> 2);
        self.known.d.next = self.decoded.val() ^ (self.decoded.val() >> 4);
        self.reported.d.next = self.known.q.val();
        self.increase.d.next = self.known.q.val() - self.reported.q.val();
        self.dropped.next = self.increase.q.val();
        if self.bridge.near_reset.val() {
            self.known.d.next = 0.into();
            self.reported.d.next = 0.into();
            self.increase.d.next = 0.into();
        }

        dff_setup!(self, clock, age, last_ahead, through);
        self.age.d.next = (self.age.q.val() << 1) | 1;
        if !self.age.q.val().get_bit(1) {
            self.last_ahead.d.next = self.fifo.arrived.val();
        } else if self.fifo.reached.val() == self.last_ahead.q.val() || !self.running.val() {
            self.through.d.next = true;
        }
        if !self.pending.val() {
            self.age.d.next = 0.into();
            self.through.d.next = false;
        }
        self.behind.next = self.pending.val() && self.through.q.val();
        self.dropped_behind.next = self.age.q.val().get_bit(3);
    }
}
