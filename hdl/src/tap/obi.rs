//! The tap for OBI.

use hsc_regmap::Build;
use rust_hdl::prelude::*;

use super::bus::{
    ADDRESS_BITS, BusTap, Detail, MOST_SELECTS, SOURCE_BITS, Selected, select_pin, source_pin,
};
use super::interface::{LaneOutput, TapOutput};
use crate::parts::{Fitted, Narrow, Parameter};
use crate::socket::plug;

#[derive(LogicInterface, SettlePorts, Default)]
struct ObiPins {
    /// A request is offered.
    req: Signal<In, Bit>,
    /// It is taken.
    gnt: Signal<In, Bit>,
    /// Its address.
    addr: Narrow<ADDRESS_BITS>,
    /// It is a write. Tie it low on an instruction port.
    we: Signal<In, Bit>,
}

/// What only a build with latency has.
#[derive(LogicInterface, SettlePorts, Default)]
struct ResponsePins {
    /// The oldest request is answered.
    rvalid: Signal<In, Bit>,
    /// Tie it high if the bus has none.
    rready: Signal<In, Bit>,
}

/// Counts each granted request of an OBI bus.
#[derive(LogicBlock, Settle, Default)]
pub struct ObiTap<const I: usize, const A: usize> {
    clock: Signal<In, Clock>,
    reset: Signal<In, Bit>,
    /// The watched bus's clock.
    mon_clk: Fitted<Signal<In, Clock>>,
    /// Its reset: synchronous and active high.
    mon_rst: Fitted<Signal<In, Bit>>,
    mon_obi: ObiPins,
    /// The source. Tie it low if the bus has none.
    mon_obi_aid: Fitted<Narrow<SOURCE_BITS>>,
    /// The bytes that are asked for. Tie it high if the bus has none.
    mon_obi_be: Fitted<Narrow<MOST_SELECTS>>,
    mon_obi_: Fitted<ResponsePins>,
    monitor: TapOutput<I, A>,

    bus_tap: BusTap<I, A>,
    selected: Fitted<Selected>,
    detail: Signal<Local, Detail>,
    nothing: Parameter<Detail>,
}
plug!(ObiTap<I, A>: TapOutput<I, A> { mon_clk, mon_rst, mon_obi, mon_obi_aid, mon_obi_be, mon_obi_ });

impl<const I: usize, const A: usize> ObiTap<I, A> {
    pub fn new(build: &Build) -> Self {
        let timed = build.metrics.has_latency();
        Self {
            mon_clk: Fitted::when(build.bus.own_clock, Signal::default),
            mon_rst: Fitted::when(build.bus.own_clock && timed, Signal::default),
            mon_obi: ObiPins { addr: Narrow::new(build.bus.address_bits), ..ObiPins::default() },
            mon_obi_aid: source_pin(build),
            mon_obi_be: select_pin(build),
            mon_obi_: Fitted::when(timed, ResponsePins::default),
            monitor: TapOutput::new(build),
            bus_tap: BusTap::new(build, 1),
            selected: Selected::fitted(build),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for ObiTap<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, bus_tap);
        self.bus_tap.reset.next = self.reset.val();
        self.bus_tap.bus_clock.next = self.clock.val();
        for i in 0..self.mon_clk.count() {
            self.bus_tap.bus_clock.next = self.mon_clk[i].val();
        }
        TapOutput::<I, A>::link(&mut self.monitor, &mut self.bus_tap.monitor);

        self.bus_tap.first.next.happens = self.mon_obi.req.val() && self.mon_obi.gnt.val();
        self.bus_tap.first.next.write = self.mon_obi.we.val();
        self.bus_tap.first.next.lock = false;
        self.bus_tap.first.next.address = self.mon_obi.addr.val();
        self.bus_tap.first.next.source = 0.into();
        for i in 0..self.mon_obi_aid.count() {
            self.bus_tap.first.next.source = self.mon_obi_aid[i].val();
        }

        self.detail.next = self.nothing.val();
        self.detail.next.offered = self.mon_obi.req.val();
        self.detail.next.abandoned = self.reset.val();
        for i in 0..self.mon_rst.count() {
            self.detail.next.abandoned = self.mon_rst[i].val();
        }
        for i in 0..self.selected.count() {
            self.selected[i].selects.next = self.mon_obi_be[i].val();
            self.detail.next.units = self.selected[i].bytes.val();
        }
        for i in 0..self.mon_obi_.count() {
            self.detail.next.answered =
                self.mon_obi_[i].rvalid.val() && self.mon_obi_[i].rready.val();
        }
        for i in 0..self.monitor.lanes.count() {
            self.bus_tap.details[i].next = self.detail.val();
            LaneOutput::<I, A>::link(
                &mut self.monitor.lanes[i],
                &mut self.bus_tap.monitor.lanes[i],
            );
        }
    }
}
