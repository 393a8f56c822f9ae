//! The taps for AXI4, AXI4-Lite and Wishbone.

mod channel;
mod merger;
mod pins;

use hsc_regmap::Build;
use rust_hdl::prelude::*;

use self::channel::{Channel, Transfer};
use self::merger::{Merger, Pair};
use self::pins::ADDRESS_BITS;
pub use self::pins::{AxiIdPins, AxiPins, SOURCE_BITS, WishbonePins};
use super::order::{LossGate, Order};
use crate::event::{Event, WIDEST_ADDRESS, WIDEST_ID, WideEvent};
use crate::parts::{Fitted, Parameter};

/// The reads or the writes of a bus, at each edge of its clock.
#[derive(LogicInterface, SettlePorts, Default)]
pub struct Transfers {
    pub happens: Signal<In, Bit>,
    pub lock: Signal<In, Bit>,
    pub source: Signal<In, Bits<SOURCE_BITS>>,
    pub address: Signal<In, Bits<ADDRESS_BITS>>,
}

/// Makes one event of each transfer, at a burst's first byte. The destination is node 0.
#[derive(LogicBlock, Settle, Default)]
pub struct BusTap<const I: usize, const A: usize> {
    pub bus_clock: Signal<In, Clock>,
    pub read: Transfers,
    pub write: Transfers,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub valid: Signal<Out, Bit>,
    pub event: Signal<Out, WideEvent>,
    pub dropped: Signal<Out, Bits<8>>,
    pub order: Signal<In, Order>,
    /// With this clock's event, all that are ahead of the pending command have left.
    pub passed: Signal<Out, Bit>,

    /// Takes the reads, and the writes too unless they have a channel of their own.
    channel: Channel<I, A>,
    write_channel: Fitted<Channel<I, A>>,
    merger: Fitted<Merger<I, A>>,
    overrun: Fitted<LossGate>,
    losses: DFF<Bits<8>>,
    giving: DFF<Bit>,
    given: DFF<Event<I, A>>,
    first: Signal<Local, Transfer>,
    second: Signal<Local, Transfer>,
    pair: Signal<Local, Pair<I, A>>,
    both_behind: Fitted<Signal<Local, Bit>>,
    two_at_once: Parameter<Bit>,
}

impl<const I: usize, const A: usize> BusTap<I, A> {
    /// With `two_at_once` a read and a write may happen in one clock.
    pub fn new(build: &Build, two_at_once: bool) -> Self {
        Self {
            channel: Channel::new(build.bus),
            write_channel: Fitted::when(two_at_once, || Channel::new(build.bus)),
            merger: Fitted::when(two_at_once, || Merger::new(build.fifo_depth)),
            overrun: Fitted::when(two_at_once, LossGate::default),
            both_behind: Fitted::when(two_at_once, Default::default),
            two_at_once: Parameter::flag(two_at_once),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for BusTap<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, losses, giving, given);
        clock!(self, clock, channel);
        self.first.next.happens = self.read.happens.val();
        self.first.next.write = false;
        self.first.next.lock = self.read.lock.val();
        self.first.next.source = self.read.source.val();
        self.first.next.address = self.read.address.val();
        self.second.next.happens = self.write.happens.val();
        self.second.next.write = true;
        self.second.next.lock = self.write.lock.val();
        self.second.next.source = self.write.source.val();
        self.second.next.address = self.write.address.val();

        self.channel.order.next = self.order.val();
        self.channel.pause.next = false;
        self.channel.bus_clock.next = self.bus_clock.val();
        self.channel.transfer.next = self.first.val();
        if !self.two_at_once.val() && self.write.happens.val() {
            self.channel.transfer.next = self.second.val();
        }
        self.giving.d.next = self.channel.valid.val();
        self.given.d.next = self.channel.event.val();
        self.losses.d.next = self.channel.lost.val();
        self.passed.next = self.channel.behind.val();

        self.pair.next.has_read = self.channel.valid.val();
        self.pair.next.read = self.channel.event.val();
        self.pair.next.has_write = false;
        self.pair.next.write = self.channel.event.val();
        for i in 0..self.merger.count() {
            self.write_channel[i].clock.next = self.clock.val();
            self.write_channel[i].order.next = self.order.val();
            self.write_channel[i].bus_clock.next = self.bus_clock.val();
            self.write_channel[i].transfer.next = self.second.val();
            self.pair.next.has_write = self.write_channel[i].valid.val();
            self.pair.next.write = self.write_channel[i].event.val();

            // The channel that comes to the command first waits there for the other.
            self.both_behind[i].next =
                self.channel.behind.val() && self.write_channel[i].behind.val();
            self.channel.pause.next = self.channel.behind.val() && !self.both_behind[i].val();
            self.write_channel[i].pause.next =
                self.write_channel[i].behind.val() && !self.both_behind[i].val();

            self.merger[i].clock.next = self.clock.val();
            self.merger[i].reset.next = self.reset.val();
            self.merger[i].pair.next = self.pair.val();
            self.merger[i].behind.next = self.both_behind[i].val();
            self.giving.d.next = self.merger[i].valid.val();
            self.given.d.next = self.merger[i].event.val();
            self.passed.next = self.merger[i].passed.val();
            self.overrun[i].order.next = self.order.val();
            self.overrun[i].dropped.next = self.merger[i].dropped.val();
            self.overrun[i].behind.next = self.both_behind[i].val();
            self.losses.d.next = self.channel.lost.val()
                + self.write_channel[i].lost.val()
                + self.overrun[i].lost.val();
        }

        self.dropped.next = self.losses.q.val();
        self.valid.next = self.giving.q.val();
        self.event.next.src = bit_cast::<WIDEST_ID, I>(self.given.q.val().src);
        self.event.next.dst = bit_cast::<WIDEST_ID, I>(self.given.q.val().dst);
        self.event.next.addr = bit_cast::<WIDEST_ADDRESS, A>(self.given.q.val().addr);
        self.event.next.type_ = self.given.q.val().type_;
    }
}
