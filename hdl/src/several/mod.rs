//! Several named taps in the place of one.

mod accounts;
mod funnel;
mod lanes;
mod legend;
mod list;
mod named;
mod queue;

use std::slice::IterMut;

use rust_hdl::prelude::*;

use self::accounts::Accounts;
use self::funnel::Funnel;
use self::lanes::SharedLanes;
use self::legend::Legend;
pub use self::list::{NamedTap, SystemError, SystemFault, Taps};
use self::named::Named;
use self::queue::Offer;
use crate::design::{Port, Ports};
use crate::event::Event;
use crate::parts::{Fitted, Parameter};
use crate::socket::Plug;
use crate::tap::{Books, LaneOutput, Order, TapOutput};

/// Gives the events of several taps in turn, and keeps each tap's totals.
///
/// Each tap has a queue of its own, so a busy bus loses only its own transfers.
#[derive(LogicBlock, Settle, Default)]
pub struct Several<const I: usize, const A: usize> {
    clock: Signal<In, Clock>,
    reset: Signal<In, Bit>,
    monitor: TapOutput<I, A>,

    taps: Vec<Named<I, A>>,
    /// For FRL_dyn and FRL_stat.
    stream: Fitted<Funnel<Event<I, A>>>,
    /// For FRL_map.
    lanes: Fitted<SharedLanes<I, A>>,
    accounts: Accounts,
    legends: Vec<Legend>,
    /// FRL_map is the counter that the totals are about.
    map_counts: DFF<Bit>,
    read_data: Signal<Local, Bits<32>>,
    books: Signal<Local, Books>,
    offer: Signal<Local, Offer>,
    order: Signal<Local, Order>,
    no_event: Parameter<Event<I, A>>,
}

impl<const I: usize, const A: usize> Several<I, A> {
    pub fn new(taps: &Taps) -> Self {
        let build = &taps.build;
        let has_stream = build.monitors.has_dynamic() || build.monitors.has_static();
        let depths: Vec<_> = taps.list.iter().map(|tap| tap.queue_depth).collect();
        Self {
            monitor: TapOutput::new(build),
            taps: taps.list.iter().map(|tap| Named::new(tap, build)).collect(),
            stream: Fitted::when(has_stream, || Funnel::new(&depths)),
            lanes: Fitted::when(build.monitors.has_map(), || SharedLanes::new(&depths)),
            accounts: Accounts::new(depths.len()),
            legends: Legend::of(taps),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for Several<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, map_counts);
        clock!(self, clock, accounts);
        self.books.next = self.monitor.books[0].val();
        self.accounts.reset.next = self.books.val().clear;
        self.accounts.snapshot.next = self.books.val().snapshot;
        self.accounts.request.next = self.monitor.request.val();
        self.read_data.next = self.accounts.read_data.val();
        for i in 0..self.legends.len() {
            self.legends[i].clock.next = self.clock.val();
            self.legends[i].request.next = self.monitor.request.val();
            self.read_data.next = self.read_data.val() | self.legends[i].read_data.val();
        }
        self.monitor.read_data.next = self.read_data.val();
        for tap in 0..self.taps.len() {
            Signal::<In, Clock>::link(&mut self.clock, self.taps[tap].clock());
            Signal::<In, Bit>::link(&mut self.reset, self.taps[tap].reset());
            self.taps[tap].monitor().room.next = true;
            self.taps[tap].monitor().order.next = self.monitor.order.val();
            self.taps[tap].monitor().request.next = self.monitor.request.val();
        }

        self.monitor.valid.next = false;
        self.monitor.event.next = self.no_event.val();
        self.monitor.fits.next = true;
        self.monitor.dropped.next = 0.into();
        self.monitor.passed.next = self.monitor.order.val().pending;
        if self.monitor.order.val().counts_behind {
            self.map_counts.d.next = false;
        }
        for i in 0..self.stream.count() {
            self.stream[i].clock.next = self.clock.val();
            self.stream[i].reset.next = self.books.val().clear;
            self.stream[i].order.next = self.monitor.order.val();
            self.stream[i].refusing.next = self.books.val().refusing;
            self.stream[i].all_ready.next = self.stream[i].ready.val();
            for tap in 0..self.taps.len() {
                self.offer.next.valid = self.taps[tap].monitor().valid.val();
                self.offer.next.dropped = self.taps[tap].monitor().dropped.val();
                self.offer.next.passed = self.taps[tap].monitor().passed.val();
                self.stream[i].offers[tap].next = self.offer.val();
                self.stream[i].words[tap].next = self.taps[tap].monitor().event.val();
                self.accounts.shares[tap].next = self.stream[i].shares[tap].val();
            }
            self.monitor.valid.next = self.stream[i].valid.val();
            self.monitor.event.next = self.stream[i].word.val();
            self.monitor.dropped.next = self.stream[i].dropped.val();
            self.monitor.passed.next = self.stream[i].passed.val();
        }

        for i in 0..self.lanes.count() {
            self.lanes[i].clock.next = self.clock.val();
            self.lanes[i].reset.next = self.books.val().clear;
            LaneOutput::<I, A>::link(&mut self.monitor.lanes[i], &mut self.lanes[i].monitor);
            self.order.next = self.monitor.lanes[i].order.val();
            if self.order.val().counts_ahead || self.order.val().counts_behind {
                self.map_counts.d.next = true;
            }
            for tap in 0..self.taps.len() {
                LaneOutput::<I, A>::join(
                    &mut self.taps[tap].monitor().lanes[i],
                    &mut self.lanes[i].taps[tap],
                );
                for _alone in self.stream.count()..1 {
                    self.accounts.shares[tap].next = self.lanes[i].shares[tap].val();
                }
                if self.map_counts.q.val() {
                    self.accounts.shares[tap].next = self.lanes[i].shares[tap].val();
                }
            }
        }
    }
}

impl<const I: usize, const A: usize> Plug<TapOutput<I, A>> for Several<I, A> {
    fn clock(&mut self) -> &mut Signal<In, Clock> {
        &mut self.clock
    }

    fn reset(&mut self) -> &mut Signal<In, Bit> {
        &mut self.reset
    }

    fn monitor(&mut self) -> &mut TapOutput<I, A> {
        &mut self.monitor
    }

    fn has_pins(&self) -> bool {
        true
    }

    fn show_pins(&self, probe: &mut dyn Probe) {
        self.taps.iter().for_each(|tap| tap.show_pins(probe));
    }
}

impl<const I: usize, const A: usize> Ports for Several<I, A> {
    fn describe(&self, name: &str, ports: &mut Vec<Port>) {
        self.taps.iter().for_each(|tap| tap.describe(name, ports));
    }

    fn exchange(&mut self, values: &mut IterMut<u128>) {
        self.taps.iter_mut().for_each(|tap| tap.exchange(values));
    }
}
