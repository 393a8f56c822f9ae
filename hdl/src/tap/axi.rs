//! The tap for AXI4 and AXI4-Lite.

use hsc_regmap::{Build, Tap};
use rust_hdl::prelude::*;

use super::bus::{ADDRESS_BITS, BusTap, Detail, SOURCE_BITS, source_pin};
use super::interface::{LaneOutput, TapOutput};
use crate::event::COST_BITS;
use crate::parts::{Fitted, Narrow, Parameter};
use crate::socket::plug;

/// The two address channels, as AXI4 and AXI4-Lite both have them.
#[derive(LogicInterface, SettlePorts, Default)]
struct AxiPins {
    /// A write is offered.
    awvalid: Signal<In, Bit>,
    /// It is taken.
    awready: Signal<In, Bit>,
    /// Its address.
    awaddr: Narrow<ADDRESS_BITS>,
    /// A read is offered.
    arvalid: Signal<In, Bit>,
    /// It is taken.
    arready: Signal<In, Bit>,
    /// Its address.
    araddr: Narrow<ADDRESS_BITS>,
}

/// What only AXI4 has.
#[derive(LogicInterface, SettlePorts, Default)]
struct AxiIdPins {
    /// The write's id, which holds its source.
    awid: Narrow<SOURCE_BITS>,
    /// It counts as a lock.
    awlock: Signal<In, Bit>,
    /// The read's id, which holds its source.
    arid: Narrow<SOURCE_BITS>,
    /// It counts as a lock.
    arlock: Signal<In, Bit>,
}

/// Counts each handshake on an address channel. Its source is AXI4's id, or else the tag.
#[derive(LogicBlock, Settle, Default)]
pub struct AxiTap<const I: usize, const A: usize> {
    clock: Signal<In, Clock>,
    reset: Signal<In, Bit>,
    /// The watched bus's clock.
    mon_clk: Fitted<Signal<In, Clock>>,
    mon_axi: AxiPins,
    mon_axi_: Fitted<AxiIdPins>,
    /// The source: an arbiter's grant, or low.
    mon_tag: Fitted<Narrow<SOURCE_BITS>>,
    /// The write's beats, less one.
    mon_axi_awlen: Fitted<Signal<In, Bits<8>>>,
    /// Each has two to this power of bytes.
    mon_axi_awsize: Fitted<Signal<In, Bits<3>>>,
    /// The read's beats, less one.
    mon_axi_arlen: Fitted<Signal<In, Bits<8>>>,
    /// Each has two to this power of bytes.
    mon_axi_arsize: Fitted<Signal<In, Bits<3>>>,
    /// A write is answered.
    mon_axi_bvalid: Fitted<Signal<In, Bit>>,
    /// The answer is taken.
    mon_axi_bready: Fitted<Signal<In, Bit>>,
    /// That write's id.
    mon_axi_bid: Fitted<Narrow<SOURCE_BITS>>,
    /// A beat of a read is offered.
    mon_axi_rvalid: Fitted<Signal<In, Bit>>,
    /// It is taken.
    mon_axi_rready: Fitted<Signal<In, Bit>>,
    /// That read's id.
    mon_axi_rid: Fitted<Narrow<SOURCE_BITS>>,
    /// It is the last beat.
    mon_axi_rlast: Fitted<Signal<In, Bit>>,
    /// The watched bus's reset: synchronous and active high.
    mon_rst: Fitted<Signal<In, Bit>>,
    monitor: TapOutput<I, A>,

    bus_tap: BusTap<I, A>,
    read: Signal<Local, Detail>,
    write: Signal<Local, Detail>,
    size: Signal<Local, Bits<3>>,
    length: Signal<Local, Bits<8>>,
    /// AxSIZE for the whole data bus, which AXI4-Lite always asks for.
    whole_size: Parameter<Bits<4>>,
    nothing: Parameter<Detail>,
}
plug!(AxiTap<I, A>: TapOutput<I, A> {
    mon_clk, mon_axi, mon_axi_, mon_tag,
    mon_axi_awlen, mon_axi_awsize, mon_axi_arlen, mon_axi_arsize,
    mon_axi_bvalid, mon_axi_bready, mon_axi_bid,
    mon_axi_rvalid, mon_axi_rready, mon_axi_rid, mon_axi_rlast,
    mon_rst
});

impl<const I: usize, const A: usize> AxiTap<I, A> {
    pub fn new(build: &Build) -> Self {
        let address = || Narrow::new(build.bus.address_bits);
        let id = || Narrow::new(build.bus.id_bits);
        let ids = || AxiIdPins { awid: id(), arid: id(), ..AxiIdPins::default() };
        let (full, timed) = (build.tap == Tap::Axi, build.metrics.has_latency());
        let bursts = full && build.metrics.has_bytes();
        Self {
            mon_clk: Fitted::when(build.bus.own_clock, Signal::default),
            mon_axi: AxiPins { awaddr: address(), araddr: address(), ..AxiPins::default() },
            mon_axi_: Fitted::when(full, ids),
            mon_tag: if full { Fitted::default() } else { source_pin(build) },
            mon_axi_awlen: Fitted::when(bursts, Signal::default),
            mon_axi_awsize: Fitted::when(bursts, Signal::default),
            mon_axi_arlen: Fitted::when(bursts, Signal::default),
            mon_axi_arsize: Fitted::when(bursts, Signal::default),
            mon_axi_bvalid: Fitted::when(timed, Signal::default),
            mon_axi_bready: Fitted::when(timed, Signal::default),
            mon_axi_bid: Fitted::when(timed && full, id),
            mon_axi_rvalid: Fitted::when(timed, Signal::default),
            mon_axi_rready: Fitted::when(timed, Signal::default),
            mon_axi_rid: Fitted::when(timed && full, id),
            mon_axi_rlast: Fitted::when(timed && full, Signal::default),
            mon_rst: Fitted::when(timed && build.bus.own_clock, Signal::default),
            monitor: TapOutput::new(build),
            bus_tap: BusTap::new(build, 2),
            whole_size: Parameter::new((build.bus.data_bits / 8).ilog2()),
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
        self.bus_tap.first.next.source = 0.into();
        self.bus_tap.first.next.lock = false;
        self.bus_tap.second[0].next.source = 0.into();
        self.bus_tap.second[0].next.lock = false;
        for i in 0..self.mon_axi_.count() {
            self.bus_tap.first.next.source = self.mon_axi_[i].arid.val();
            self.bus_tap.first.next.lock = self.mon_axi_[i].arlock.val();
            self.bus_tap.second[0].next.source = self.mon_axi_[i].awid.val();
            self.bus_tap.second[0].next.lock = self.mon_axi_[i].awlock.val();
        }
        for i in 0..self.mon_tag.count() {
            self.bus_tap.first.next.source = self.mon_tag[i].val();
            self.bus_tap.second[0].next.source = self.mon_tag[i].val();
        }

        self.read.next = self.nothing.val();
        self.read.next.units = 1.into();
        self.read.next.size = self.whole_size.val();
        self.read.next.offered = self.mon_axi.arvalid.val();
        self.read.next.abandoned = self.reset.val();
        for i in 0..self.mon_rst.count() {
            self.read.next.abandoned = self.mon_rst[i].val();
        }
        self.write.next = self.read.val();
        self.write.next.offered = self.mon_axi.awvalid.val();
        for i in 0..self.mon_axi_arlen.count() {
            self.length.next = self.mon_axi_arlen[i].val();
            self.read.next.units = bit_cast::<COST_BITS, 8>(self.length.val()) + 1;
            self.size.next = self.mon_axi_arsize[i].val();
            self.read.next.size = bit_cast::<4, 3>(self.size.val());
            self.length.next = self.mon_axi_awlen[i].val();
            self.write.next.units = bit_cast::<COST_BITS, 8>(self.length.val()) + 1;
            self.size.next = self.mon_axi_awsize[i].val();
            self.write.next.size = bit_cast::<4, 3>(self.size.val());
        }
        for i in 0..self.mon_axi_rvalid.count() {
            self.read.next.answered = self.mon_axi_rvalid[i].val() && self.mon_axi_rready[i].val();
            self.write.next.answered = self.mon_axi_bvalid[i].val() && self.mon_axi_bready[i].val();
        }
        for i in 0..self.mon_axi_rlast.count() {
            self.read.next.answered = self.read.val().answered && self.mon_axi_rlast[i].val();
            self.read.next.id = self.mon_axi_[i].arid.val();
            self.read.next.answer_id = self.mon_axi_rid[i].val();
            self.write.next.id = self.mon_axi_[i].awid.val();
            self.write.next.answer_id = self.mon_axi_bid[i].val();
        }
        for i in 0..self.monitor.lanes.count() {
            self.bus_tap.details[0].next = self.read.val();
            self.bus_tap.details[1].next = self.write.val();
            LaneOutput::<I, A>::link(
                &mut self.monitor.lanes[i],
                &mut self.bus_tap.monitor.lanes[i],
            );
        }
    }
}
