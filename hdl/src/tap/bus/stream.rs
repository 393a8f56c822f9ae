//! A bus's transfers as one event a clock, for FRL_dyn and FRL_stat.

use hsc_regmap::Build;
use rust_hdl::prelude::*;

use super::channel::Channel;
use super::merger::{Merger, Pair};
use super::transfer::Transfer;
use crate::event::Event;
use crate::parts::Fitted;
use crate::tap::interface::TapOutput;
use crate::tap::order::LossGate;

/// Gives each transfer at its request. The ports are those of [`BusTap`](super::BusTap).
#[derive(LogicBlock, Settle, Default)]
pub struct Stream<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub bus_clock: Signal<In, Clock>,
    pub first: Signal<In, Transfer>,
    /// Its event follows that of `first`.
    pub second: Fitted<Signal<In, Transfer>>,
    pub monitor: TapOutput<I, A>,

    channel: Channel<I, A>,
    write_channel: Fitted<Channel<I, A>>,
    merger: Fitted<Merger<I, A>>,
    overrun: Fitted<LossGate>,
    losses: DFF<Bits<8>>,
    giving: DFF<Bit>,
    given: DFF<Event<I, A>>,
    pair: Signal<Local, Pair<I, A>>,
    both_behind: Fitted<Signal<Local, Bit>>,
}

impl<const I: usize, const A: usize> Stream<I, A> {
    pub fn new(build: &Build, two_channels: bool) -> Self {
        Self {
            second: Fitted::when(two_channels, Signal::default),
            channel: Channel::new(build.bus),
            write_channel: Fitted::when(two_channels, || Channel::new(build.bus)),
            merger: Fitted::when(two_channels, || Merger::new(build.fifo_depth)),
            overrun: Fitted::when(two_channels, LossGate::default),
            both_behind: Fitted::when(two_channels, Signal::default),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for Stream<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, losses, giving, given);
        clock!(self, clock, channel);
        self.channel.order.next = self.monitor.order.val();
        self.channel.pause.next = false;
        self.channel.bus_clock.next = self.bus_clock.val();
        self.channel.transfer.next = self.first.val();
        self.giving.d.next = self.channel.valid.val();
        self.given.d.next = self.channel.event.val();
        self.losses.d.next = self.channel.lost.val();
        self.monitor.passed.next = self.channel.behind.val();

        for i in 0..self.merger.count() {
            self.write_channel[i].clock.next = self.clock.val();
            self.write_channel[i].order.next = self.monitor.order.val();
            self.write_channel[i].bus_clock.next = self.bus_clock.val();
            self.write_channel[i].transfer.next = self.second[i].val();
            self.pair.next.has_read = self.channel.valid.val();
            self.pair.next.read = self.channel.event.val();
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
            self.monitor.passed.next = self.merger[i].passed.val();
            self.overrun[i].order.next = self.monitor.order.val();
            self.overrun[i].dropped.next = self.merger[i].dropped.val();
            self.overrun[i].behind.next = self.both_behind[i].val();
            self.losses.d.next = self.channel.lost.val()
                + self.write_channel[i].lost.val()
                + self.overrun[i].lost.val();
        }

        self.monitor.dropped.next = self.losses.q.val();
        self.monitor.valid.next = self.giving.q.val();
        self.monitor.event.next = self.given.q.val();
        self.monitor.fits.next = true;
        self.monitor.read_data.next = 0.into();
    }
}
