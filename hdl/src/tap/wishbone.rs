//! The tap for classic and pipelined Wishbone.

use hsc_regmap::{Build, Tap};
use rust_hdl::prelude::*;

use super::bus::{ADDRESS_BITS, BusTap, Detail, SOURCE_BITS};
use super::interface::{LaneOutput, TapOutput};
use crate::parts::{Fitted, Narrow};
use crate::socket::plug;

/// The bytes of the widest data bus.
const MOST_SELECTS: usize = 128;

#[derive(LogicInterface, SettlePorts, Default)]
struct WishbonePins {
    cyc: Signal<In, Bit>,
    stb: Signal<In, Bit>,
    we: Signal<In, Bit>,
    adr: Narrow<ADDRESS_BITS>,
}

/// The two ways in which a request can end without an ACK.
#[derive(LogicInterface, SettlePorts, Default)]
struct RefusalPins {
    err: Signal<In, Bit>,
    rty: Signal<In, Bit>,
}

/// Counts a classic request at its ACK, and a pipelined one when it is not stalled.
#[derive(LogicBlock, Settle, Default)]
pub struct WishboneTap<const I: usize, const A: usize> {
    clock: Signal<In, Clock>,
    reset: Signal<In, Bit>,
    mon_clk: Fitted<Signal<In, Clock>>,
    mon_wb: WishbonePins,
    mon_wb_ack: Fitted<Signal<In, Bit>>,
    mon_wb_stall: Fitted<Signal<In, Bit>>,
    mon_tag: Narrow<SOURCE_BITS>,
    mon_wb_sel: Fitted<Narrow<MOST_SELECTS>>,
    /// More pins that start with `mon_wb_`.
    mon_wb_: Fitted<RefusalPins>,
    monitor: TapOutput<I, A>,

    bus_tap: BusTap<I, A>,
    /// A request is taken.
    moves: Signal<Local, Bit>,
    selects: Fitted<Signal<Local, Bits<MOST_SELECTS>>>,
    detail: Signal<Local, Detail>,
    _select_bits: usize,
}
plug!(WishboneTap<I, A>: TapOutput<I, A> {
    mon_clk, mon_wb, mon_wb_ack, mon_wb_stall, mon_tag, mon_wb_sel, mon_wb_
});

impl<const I: usize, const A: usize> WishboneTap<I, A> {
    pub fn new(build: &Build) -> Self {
        let (sized, timed) = (build.metrics.has_bytes(), build.metrics.has_latency());
        let select_bits = build.bus.data_bits / 8;
        Self {
            mon_clk: Fitted::when(build.bus.own_clock, Signal::default),
            mon_wb: WishbonePins { adr: Narrow::new(build.bus.address_bits), ..Default::default() },
            mon_wb_ack: Fitted::when(build.tap == Tap::Wishbone || timed, Signal::default),
            mon_wb_stall: Fitted::when(build.tap == Tap::WishbonePipelined, Signal::default),
            mon_tag: Narrow::new(build.bus.id_bits),
            mon_wb_sel: Fitted::when(sized, || Narrow::new(select_bits)),
            mon_wb_: Fitted::when(timed, RefusalPins::default),
            monitor: TapOutput::new(build),
            bus_tap: BusTap::new(build, 1),
            selects: Fitted::when(sized, Signal::default),
            _select_bits: select_bits as usize,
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
        self.bus_tap.first.next.source = self.mon_tag.val();
        self.bus_tap.first.next.address = self.mon_wb.adr.val();

        self.detail.next.units = 0.into();
        self.detail.next.size = 0.into();
        self.detail.next.offered = self.mon_wb.cyc.val() && self.mon_wb.stb.val();
        self.detail.next.id = 0.into();
        self.detail.next.answered = false;
        self.detail.next.answer_id = 0.into();
        self.detail.next.failed = false;
        // A master in reset drops CYC too.
        self.detail.next.abandoned = !self.mon_wb.cyc.val();
        for i in 0..self.mon_wb_sel.count() {
            self.selects[i].next = self.mon_wb_sel[i].val();
            for select in 0..self._select_bits {
                self.detail.next.units =
                    self.detail.val().units + self.selects[i].val().get_bit(select);
            }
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
