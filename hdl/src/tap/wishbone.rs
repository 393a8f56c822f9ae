//! The tap for classic and pipelined Wishbone.

use hsc_regmap::{Build, Tap};
use rust_hdl::prelude::*;

use super::bus::{
    ADDRESS_BITS, BusTap, Detail, MOST_SELECTS, SOURCE_BITS, Selected, select_pin, source_pin,
};
use super::interface::{LaneOutput, TapOutput};
use crate::parts::{Fitted, Narrow, Parameter};
use crate::socket::plug;

#[derive(LogicInterface, SettlePorts, Default)]
struct WishbonePins {
    /// A cycle is under way.
    cyc: Signal<In, Bit>,
    /// A request is offered.
    stb: Signal<In, Bit>,
    /// It is a write.
    we: Signal<In, Bit>,
    /// Its address.
    adr: Narrow<ADDRESS_BITS>,
}

/// The two ways in which a request can end without an ACK.
#[derive(LogicInterface, SettlePorts, Default)]
struct RefusalPins {
    /// The request fails. Tie it low if the bus has none.
    err: Signal<In, Bit>,
    /// It is to be tried again. Likewise.
    rty: Signal<In, Bit>,
}

/// Counts a classic request at its ACK, and a pipelined one when it is not stalled.
#[derive(LogicBlock, Settle, Default)]
pub struct WishboneTap<const I: usize, const A: usize> {
    clock: Signal<In, Clock>,
    reset: Signal<In, Bit>,
    /// The watched bus's clock.
    mon_clk: Fitted<Signal<In, Clock>>,
    mon_wb: WishbonePins,
    /// The oldest request completes.
    mon_wb_ack: Fitted<Signal<In, Bit>>,
    /// The request is not taken.
    mon_wb_stall: Fitted<Signal<In, Bit>>,
    /// The source: an arbiter's grant, or low.
    mon_tag: Fitted<Narrow<SOURCE_BITS>>,
    /// The bytes that are asked for.
    mon_wb_sel: Fitted<Narrow<MOST_SELECTS>>,
    mon_wb_: Fitted<RefusalPins>,
    monitor: TapOutput<I, A>,

    bus_tap: BusTap<I, A>,
    /// A request is taken.
    moves: Signal<Local, Bit>,
    selected: Fitted<Selected>,
    detail: Signal<Local, Detail>,
    nothing: Parameter<Detail>,
}
plug!(WishboneTap<I, A>: TapOutput<I, A> {
    mon_clk, mon_wb, mon_wb_ack, mon_wb_stall, mon_tag, mon_wb_sel, mon_wb_
});

impl<const I: usize, const A: usize> WishboneTap<I, A> {
    pub fn new(build: &Build) -> Self {
        let timed = build.metrics.has_latency();
        Self {
            mon_clk: Fitted::when(build.bus.own_clock, Signal::default),
            mon_wb: WishbonePins { adr: Narrow::new(build.bus.address_bits), ..Default::default() },
            mon_wb_ack: Fitted::when(build.tap == Tap::Wishbone || timed, Signal::default),
            mon_wb_stall: Fitted::when(build.tap == Tap::WishbonePipelined, Signal::default),
            mon_tag: source_pin(build),
            mon_wb_sel: select_pin(build),
            mon_wb_: Fitted::when(timed, RefusalPins::default),
            monitor: TapOutput::new(build),
            bus_tap: BusTap::new(build, 1),
            selected: Selected::fitted(build),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for WishboneTap<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, bus_tap);
        self.bus_tap.reset.next = self.reset.val();
        self.bus_tap.bus_clock.next = self.clock.val();
        for i in 0..self.mon_clk.count() {
            self.bus_tap.bus_clock.next = self.mon_clk[i].val();
        }
        TapOutput::<I, A>::link(&mut self.monitor, &mut self.bus_tap.monitor);

        self.moves.next = self.mon_wb.cyc.val() && self.mon_wb.stb.val();
        for i in 0..self.mon_wb_ack.count() {
            self.moves.next = self.moves.val() && self.mon_wb_ack[i].val();
        }
        for i in 0..self.mon_wb_stall.count() {
            self.moves.next =
                self.mon_wb.cyc.val() && self.mon_wb.stb.val() && !self.mon_wb_stall[i].val();
        }
        self.bus_tap.first.next.happens = self.moves.val();
        self.bus_tap.first.next.write = self.moves.val() && self.mon_wb.we.val();
        self.bus_tap.first.next.lock = false;
        self.bus_tap.first.next.source = 0.into();
        for i in 0..self.mon_tag.count() {
            self.bus_tap.first.next.source = self.mon_tag[i].val();
        }
        self.bus_tap.first.next.address = self.mon_wb.adr.val();

        self.detail.next = self.nothing.val();
        self.detail.next.offered = self.mon_wb.cyc.val() && self.mon_wb.stb.val();
        // A master in reset drops CYC too.
        self.detail.next.abandoned = !self.mon_wb.cyc.val();
        for i in 0..self.selected.count() {
            self.selected[i].selects.next = self.mon_wb_sel[i].val();
            self.detail.next.units = self.selected[i].bytes.val();
        }
        for i in 0..self.mon_wb_.count() {
            self.detail.next.answered = self.mon_wb.cyc.val()
                && (self.mon_wb_ack[i].val()
                    || self.mon_wb_[i].err.val()
                    || self.mon_wb_[i].rty.val());
            self.detail.next.failed = !self.mon_wb_ack[i].val();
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
