//! The tap for ports that carry ready-made events.

use hsc_regmap::Build;
use rust_hdl::prelude::*;

use super::interface::TapOutput;
use crate::event::{COST_BITS, Cost, TYPE_BITS, WIDEST_ADDRESS, WIDEST_ID};
use crate::parts::Fitted;
use crate::socket::plug;

/// As wide as the widest profile, whichever is built.
#[derive(LogicInterface, SettlePorts, Default)]
pub struct EventPins {
    /// One event in each clock in which it is high.
    pub valid: Signal<In, Bit>,
    /// The requester's id.
    pub src: Signal<In, Bits<WIDEST_ID>>,
    /// The responder's id.
    pub dst: Signal<In, Bits<WIDEST_ID>>,
    /// A word address.
    pub addr: Signal<In, Bits<WIDEST_ADDRESS>>,
    /// The nine transaction bits.
    pub type_: Signal<In, Bits<TYPE_BITS>>,
    /// A source that holds `valid` low while this is low loses nothing.
    pub room: Signal<Out, Bit>,
}

/// What only a build with latency has.
#[derive(LogicInterface, SettlePorts, Default)]
struct TimingPins {
    /// The other two are known.
    timed: Signal<In, Bit>,
    /// The clocks that the event took.
    latency: Signal<In, Bits<COST_BITS>>,
    /// The part of those before its request was taken.
    waited: Signal<In, Bits<COST_BITS>>,
}

/// Holds no event. Combinational.
#[derive(LogicBlock, Settle, Default)]
pub struct EventTap<const I: usize, const A: usize> {
    clock: Signal<In, Clock>,
    reset: Signal<In, Bit>,
    ev: EventPins,
    /// The bytes that the event asked for.
    ev_bytes: Fitted<Signal<In, Bits<COST_BITS>>>,
    // More pins that start with `ev_`.
    ev_: Fitted<TimingPins>,
    monitor: TapOutput<I, A>,

    cost: Signal<Local, Cost>,
}
plug!(EventTap<I, A>: TapOutput<I, A> { ev, ev_bytes, ev_ });

impl<const I: usize, const A: usize> EventTap<I, A> {
    pub fn new(build: &Build) -> Self {
        Self {
            ev_bytes: Fitted::when(build.metrics.has_bytes(), Signal::default),
            ev_: Fitted::when(build.metrics.has_latency(), TimingPins::default),
            monitor: TapOutput::new(build),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for EventTap<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        self.monitor.valid.next = self.ev.valid.val();
        self.monitor.event.next.src = bit_cast::<I, WIDEST_ID>(self.ev.src.val());
        self.monitor.event.next.dst = bit_cast::<I, WIDEST_ID>(self.ev.dst.val());
        self.monitor.event.next.addr = bit_cast::<A, WIDEST_ADDRESS>(self.ev.addr.val());
        self.monitor.event.next.type_ = self.ev.type_.val();
        self.monitor.fits.next = bit_cast::<WIDEST_ID, I>(self.monitor.event.val().src)
            == self.ev.src.val()
            && bit_cast::<WIDEST_ID, I>(self.monitor.event.val().dst) == self.ev.dst.val()
            && bit_cast::<WIDEST_ADDRESS, A>(self.monitor.event.val().addr) == self.ev.addr.val();
        self.ev.room.next = self.monitor.room.val();
        self.monitor.dropped.next = 0.into();
        self.monitor.passed.next = self.monitor.order.val().pending;
        self.monitor.read_data.next = 0.into();

        self.cost.next.timed = false;
        self.cost.next.latency = 0.into();
        self.cost.next.waited = 0.into();
        for i in 0..self.ev_.count() {
            if self.ev_[i].timed.val() {
                self.cost.next.timed = true;
                self.cost.next.latency = self.ev_[i].latency.val();
                self.cost.next.waited = self.ev_[i].waited.val();
            }
        }
        for i in 0..self.ev_bytes.count() {
            self.cost.next.bytes = self.ev_bytes[i].val();
            self.monitor.cost[i].next = self.cost.val();
        }
    }
}
