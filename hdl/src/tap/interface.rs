//! The one interface between a tap and a monitor.

use hsc_regmap::{Build, Tap};
use rust_hdl::prelude::ast::VerilogLink;
use rust_hdl::prelude::*;

use super::order::Order;
use crate::bundle;
use crate::event::{Cost, Event, Sample};
use crate::parts::Fitted;
use crate::register_bus::Request;

bundle! {
    /// What a monitor tells a tap that keeps totals of its own.
    pub struct Books {
        /// The monitor is reset.
        clear: Bit,
        /// Its totals are copied for the host.
        snapshot: Bit,
        /// It loses this clock's event, for want of room.
        refusing: Bit,
    }
}

/// A tap's side. The watched bus never waits, so there is no handshake.
///
/// All of it is on the monitor's clock. It has the profile's widths: the tap checks what fits.
///
/// `link` and `join` skip `cost`, `lanes` and `books`, which only some builds have: wire them in a loop.
#[derive(LogicInterface, SettlePorts, Default)]
#[join = "TapInput"]
pub struct TapOutput<const I: usize, const A: usize> {
    /// High for one clock for each event.
    pub valid: Signal<Out, Bit>,
    /// Read only with `valid`.
    pub event: Signal<Out, Event<I, A>>,
    /// With `valid`: no bit of the event was cut off. Otherwise the monitor counts it as lost.
    pub fits: Signal<Out, Bit>,
    /// The events that the tap itself has dropped while `order` said that they count, added up in
    /// every clock.
    pub dropped: Signal<Out, Bits<8>>,
    /// An event would not be lost for want of room now. A source that can wait looks at this.
    pub room: Signal<In, Bit>,
    /// The pending command, which must keep its place among the events.
    pub order: Signal<In, Order>,
    /// With this clock's event, the tap has given all that it took before the pending command.
    pub passed: Signal<Out, Bit>,
    /// The register bus's request of this clock, for a tap that has registers.
    pub request: Signal<In, Request>,
    /// Answers with the register bus's latency, and is zero otherwise.
    pub read_data: Signal<Out, Bits<32>>,
    /// What `event` cost. Only event ports with more metrics than a count have it.
    pub cost: Fitted<Signal<Out, Cost>>,
    /// Only a bus tap with FRL_map has them. With no other counter, `valid` stays low.
    pub lanes: Fitted<LaneOutput<I, A>>,
    /// Only a system has it.
    pub books: Fitted<Signal<In, Books>>,
}

/// A monitor's side: see [`TapOutput`].
#[derive(LogicInterface, SettlePorts, Default)]
pub struct TapInput<const I: usize, const A: usize> {
    pub valid: Signal<In, Bit>,
    pub event: Signal<In, Event<I, A>>,
    pub fits: Signal<In, Bit>,
    pub dropped: Signal<In, Bits<8>>,
    pub room: Signal<Out, Bit>,
    pub order: Signal<Out, Order>,
    pub passed: Signal<In, Bit>,
    pub request: Signal<Out, Request>,
    pub read_data: Signal<In, Bits<32>>,
    pub cost: Fitted<Signal<In, Cost>>,
    pub lanes: Fitted<LaneInput<I, A>>,
    pub books: Fitted<Signal<Out, Books>>,
}

/// A bus's transfers for FRL_map, up to two a clock. They share nothing with the single stream.
///
/// With latency a transfer comes when it ends, and only if `order` said at its request that it
/// counts. A command after which none counts first brings those in flight, untimed.
#[derive(LogicInterface, SettlePorts, Default)]
#[join = "LaneInput"]
pub struct LaneOutput<const I: usize, const A: usize> {
    /// AXI's read channel, or Wishbone's reads.
    pub first: Signal<Out, Sample<I, A>>,
    /// AXI's write channel, or Wishbone's writes.
    pub second: Signal<Out, Sample<I, A>>,
    /// The transfers that are on neither lane although they count, added up in every clock.
    pub dropped: Signal<Out, Bits<8>>,
    /// The pending command, and whether FRL_map counts on each side of it. `pending` stays high
    /// and `counts_ahead` unchanged until `passed`, except at a reset: that lowers both `counts`.
    pub order: Signal<In, Order>,
    /// Rises with the last samples that are ahead of the command, and falls with `pending`. That
    /// may be in the first clock of `pending`.
    pub passed: Signal<Out, Bit>,
}

/// A monitor's side: see [`LaneOutput`].
#[derive(LogicInterface, SettlePorts, Default)]
pub struct LaneInput<const I: usize, const A: usize> {
    pub first: Signal<In, Sample<I, A>>,
    pub second: Signal<In, Sample<I, A>>,
    pub dropped: Signal<In, Bits<8>>,
    pub order: Signal<Out, Order>,
    pub passed: Signal<In, Bit>,
}

macro_rules! fit_to_build {
    ($($side:ident),+) => {$(
        impl<const I: usize, const A: usize> $side<I, A> {
            /// With the parts that `build` has.
            pub fn new(build: &Build) -> Self {
                let has_cost = build.tap == Tap::Events && build.metrics.has_bytes();
                let is_system = build.tap == Tap::System;
                let has_lanes = (build.tap.watches_a_bus() || is_system) && build.monitors.has_map();
                Self {
                    cost: Fitted::when(has_cost, Default::default),
                    lanes: Fitted::when(has_lanes, Default::default),
                    books: Fitted::when(is_system, Default::default),
                    ..Self::default()
                }
            }
        }
    )+};
}
fit_to_build!(TapOutput, TapInput);

// RustHDL lists an interface's wires from its type alone, which cannot say what is fitted.
impl<P> LogicLink for Fitted<P> {
    fn link(&mut self, _: &mut Self) {}

    fn link_hdl(_: &str, _: &str, _: &str) -> Vec<VerilogLink> {
        Vec::new()
    }

    fn link_connect_source(&mut self) {}

    fn link_connect_dest(&mut self) {}
}

impl<P> LogicJoin for Fitted<P> {}

impl<P> Fitted<P> {
    fn join<Q>(&mut self, _: &mut Fitted<Q>) {}
}
