//! The tap for AHB-Lite and AHB5.

use hsc_regmap::Build;
use rust_hdl::prelude::*;

use super::bus::{ADDRESS_BITS, BusTap, Detail, SOURCE_BITS, source_pin};
use super::interface::{LaneOutput, TapOutput};
use crate::parts::{Fitted, Narrow, Parameter};
use crate::socket::plug;

#[derive(LogicInterface, SettlePorts, Default)]
struct AhbPins {
    /// Tie it high at a manager.
    hsel: Signal<In, Bit>,
    /// The beat's address.
    haddr: Narrow<ADDRESS_BITS>,
    /// NONSEQ and SEQ are transfers.
    htrans: Signal<In, Bits<2>>,
    /// The beat is a write.
    hwrite: Signal<In, Bit>,
    /// The bus's HREADY, and not a subordinate's HREADYOUT.
    hready: Signal<In, Bit>,
    /// The beat counts as a lock. Tie it low if the bus has none.
    hmastlock: Signal<In, Bit>,
    /// Likewise.
    hexcl: Signal<In, Bit>,
}

/// Counts each beat of an AHB bus at the end of its address phase.
#[derive(LogicBlock, Settle, Default)]
pub struct AhbTap<const I: usize, const A: usize> {
    clock: Signal<In, Clock>,
    reset: Signal<In, Bit>,
    /// The watched bus's clock.
    mon_clk: Fitted<Signal<In, Clock>>,
    /// Its reset: synchronous and active high.
    mon_rst: Fitted<Signal<In, Bit>>,
    mon_ahb: AhbPins,
    /// The source. Tie it low if the bus has none.
    mon_ahb_hmaster: Fitted<Narrow<SOURCE_BITS>>,
    /// The beat has two to this power of bytes.
    mon_ahb_hsize: Fitted<Signal<In, Bits<3>>>,
    monitor: TapOutput<I, A>,

    bus_tap: BusTap<I, A>,
    in_data_phase: DFF<Bit>,
    size: Signal<Local, Bits<3>>,
    detail: Signal<Local, Detail>,
    nothing: Parameter<Detail>,
}
plug!(AhbTap<I, A>: TapOutput<I, A> { mon_clk, mon_rst, mon_ahb, mon_ahb_hmaster, mon_ahb_hsize });

impl<const I: usize, const A: usize> AhbTap<I, A> {
    pub fn new(build: &Build) -> Self {
        let own_clock = build.bus.own_clock;
        Self {
            mon_clk: Fitted::when(own_clock, Signal::default),
            mon_rst: Fitted::when(own_clock && build.metrics.has_latency(), Signal::default),
            mon_ahb: AhbPins { haddr: Narrow::new(build.bus.address_bits), ..AhbPins::default() },
            mon_ahb_hmaster: source_pin(build),
            mon_ahb_hsize: Fitted::when(build.metrics.has_bytes(), Signal::default),
            monitor: TapOutput::new(build),
            bus_tap: BusTap::new(build, 1),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for AhbTap<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, bus_tap, in_data_phase);
        self.bus_tap.reset.next = self.reset.val();
        self.bus_tap.bus_clock.next = self.clock.val();
        for i in 0..self.mon_clk.count() {
            self.bus_tap.bus_clock.next = self.mon_clk[i].val();
            self.in_data_phase.clock.next = self.mon_clk[i].val();
        }
        TapOutput::<I, A>::link(&mut self.monitor, &mut self.bus_tap.monitor);

        self.detail.next = self.nothing.val();
        self.detail.next.abandoned = self.reset.val();
        for i in 0..self.mon_rst.count() {
            self.detail.next.abandoned = self.mon_rst[i].val();
        }
        self.detail.next.offered = self.mon_ahb.hsel.val() && self.mon_ahb.htrans.val().get_bit(1);
        self.detail.next.answered = self.in_data_phase.q.val() && self.mon_ahb.hready.val();
        self.detail.next.units = 1.into();
        for i in 0..self.mon_ahb_hsize.count() {
            self.size.next = self.mon_ahb_hsize[i].val();
            self.detail.next.size = bit_cast::<4, 3>(self.size.val());
        }
        self.in_data_phase.d.next = self.in_data_phase.q.val();
        if self.detail.val().abandoned {
            self.in_data_phase.d.next = false;
        } else if self.mon_ahb.hready.val() {
            self.in_data_phase.d.next = self.detail.val().offered;
        }

        self.bus_tap.first.next.happens = self.detail.val().offered && self.mon_ahb.hready.val();
        self.bus_tap.first.next.write = self.mon_ahb.hwrite.val();
        self.bus_tap.first.next.lock = self.mon_ahb.hmastlock.val() || self.mon_ahb.hexcl.val();
        self.bus_tap.first.next.address = self.mon_ahb.haddr.val();
        self.bus_tap.first.next.source = 0.into();
        for i in 0..self.mon_ahb_hmaster.count() {
            self.bus_tap.first.next.source = self.mon_ahb_hmaster[i].val();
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
