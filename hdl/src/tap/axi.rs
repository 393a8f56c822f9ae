//! The tap for AXI4 and AXI4-Lite.

use hsc_regmap::{Build, Tap};
use rust_hdl::prelude::*;

use super::bus::{ADDRESS_BITS, BusTap, SOURCE_BITS};
use super::interface::TapOutput;
use crate::parts::{Fitted, Narrow};
use crate::socket::plug;

/// The two address channels, as AXI4 and AXI4-Lite both have them.
#[derive(LogicInterface, SettlePorts, Default)]
struct AxiPins {
    awvalid: Signal<In, Bit>,
    awready: Signal<In, Bit>,
    awaddr: Narrow<ADDRESS_BITS>,
    arvalid: Signal<In, Bit>,
    arready: Signal<In, Bit>,
    araddr: Narrow<ADDRESS_BITS>,
}

/// What only AXI4 has.
#[derive(LogicInterface, SettlePorts, Default)]
struct AxiIdPins {
    awid: Narrow<SOURCE_BITS>,
    awlock: Signal<In, Bit>,
    arid: Narrow<SOURCE_BITS>,
    arlock: Signal<In, Bit>,
}

/// Counts each handshake on an address channel. Its source is AXI4's id, or else the tag.
#[derive(LogicBlock, Settle, Default)]
pub struct AxiTap<const I: usize, const A: usize> {
    clock: Signal<In, Clock>,
    reset: Signal<In, Bit>,
    mon_clk: Fitted<Signal<In, Clock>>,
    mon_axi: AxiPins,
    /// More pins that start with `mon_axi_`.
    mon_axi_: Fitted<AxiIdPins>,
    mon_tag: Fitted<Narrow<SOURCE_BITS>>,
    monitor: TapOutput<I, A>,

    bus_tap: BusTap<I, A>,
}
plug!(AxiTap<I, A>: TapOutput<I, A> { mon_clk, mon_axi, mon_axi_, mon_tag });

impl<const I: usize, const A: usize> AxiTap<I, A> {
    pub fn new(build: &Build) -> Self {
        let address = || Narrow::new(build.bus.address_bits);
        let id = || Narrow::new(build.bus.id_bits);
        let ids = || AxiIdPins { awid: id(), arid: id(), ..AxiIdPins::default() };
        Self {
            mon_clk: Fitted::when(build.bus.own_clock, Signal::default),
            mon_axi: AxiPins { awaddr: address(), araddr: address(), ..AxiPins::default() },
            mon_axi_: Fitted::when(build.tap == Tap::Axi, ids),
            mon_tag: Fitted::when(build.tap == Tap::AxiLite, id),
            bus_tap: BusTap::with_two_channels(build),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for AxiTap<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, bus_tap);
        self.bus_tap.reset.next = self.reset.val();
        self.bus_tap.bus_clock.next = self.clock.val();
        for i in 0..self.mon_clk.count() {
            self.bus_tap.bus_clock.next = self.mon_clk[i].val();
        }
        TapOutput::<I, A>::link(&mut self.monitor, &mut self.bus_tap.monitor);

        self.bus_tap.first.next.happens = self.mon_axi.arvalid.val() && self.mon_axi.arready.val();
        self.bus_tap.first.next.write = false;
        self.bus_tap.first.next.address = self.mon_axi.araddr.val();
        self.bus_tap.second[0].next.happens =
            self.mon_axi.awvalid.val() && self.mon_axi.awready.val();
        self.bus_tap.second[0].next.write = true;
        self.bus_tap.second[0].next.address = self.mon_axi.awaddr.val();
        for i in 0..self.mon_axi_.count() {
            self.bus_tap.first.next.source = self.mon_axi_[i].arid.val();
            self.bus_tap.first.next.lock = self.mon_axi_[i].arlock.val();
            self.bus_tap.second[0].next.source = self.mon_axi_[i].awid.val();
            self.bus_tap.second[0].next.lock = self.mon_axi_[i].awlock.val();
        }
        for i in 0..self.mon_tag.count() {
            self.bus_tap.first.next.source = self.mon_tag[i].val();
            self.bus_tap.first.next.lock = false;
            self.bus_tap.second[0].next.source = self.mon_tag[i].val();
            self.bus_tap.second[0].next.lock = false;
        }
    }
}
