//! The tap for classic and pipelined Wishbone.

use hsc_regmap::{Build, Tap};
use rust_hdl::prelude::*;

use super::bus::{ADDRESS_BITS, BusTap, SOURCE_BITS};
use super::interface::TapOutput;
use crate::parts::{Fitted, Narrow};
use crate::socket::plug;

#[derive(LogicInterface, SettlePorts, Default)]
struct WishbonePins {
    cyc: Signal<In, Bit>,
    stb: Signal<In, Bit>,
    we: Signal<In, Bit>,
    adr: Narrow<ADDRESS_BITS>,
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
    monitor: TapOutput<I, A>,

    bus_tap: BusTap<I, A>,
    /// A request is taken.
    moves: Signal<Local, Bit>,
}
plug!(WishboneTap<I, A>: TapOutput<I, A> { mon_clk, mon_wb, mon_wb_ack, mon_wb_stall, mon_tag });

impl<const I: usize, const A: usize> WishboneTap<I, A> {
    pub fn new(build: &Build) -> Self {
        Self {
            mon_clk: Fitted::when(build.bus.own_clock, Signal::default),
            mon_wb: WishbonePins { adr: Narrow::new(build.bus.address_bits), ..Default::default() },
            mon_wb_ack: Fitted::when(build.tap == Tap::Wishbone, Signal::default),
            mon_wb_stall: Fitted::when(build.tap == Tap::WishbonePipelined, Signal::default),
            mon_tag: Narrow::new(build.bus.id_bits),
            bus_tap: BusTap::new(build),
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
            self.moves.next = self.moves.val() && !self.mon_wb_stall[i].val();
        }
        self.bus_tap.first.next.happens = self.moves.val();
        self.bus_tap.first.next.write = self.moves.val() && self.mon_wb.we.val();
        self.bus_tap.first.next.lock = false;
        self.bus_tap.first.next.source = self.mon_tag.val();
        self.bus_tap.first.next.address = self.mon_wb.adr.val();
    }
}
