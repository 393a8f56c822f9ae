//! The tap for APB.

use hsc_regmap::Build;
use rust_hdl::prelude::*;

use super::bus::{
    ADDRESS_BITS, BusTap, Detail, MOST_SELECTS, SOURCE_BITS, Selected, select_pin, source_pin,
};
use super::interface::{LaneOutput, TapOutput};
use crate::event::COST_BITS;
use crate::parts::{Fitted, Narrow, Parameter};
use crate::socket::plug;

#[derive(LogicInterface, SettlePorts, Default)]
struct ApbPins {
    /// One completer's select, or the OR of all.
    psel: Signal<In, Bit>,
    /// The access phase.
    penable: Signal<In, Bit>,
    /// Tie it high if the bus has none.
    pready: Signal<In, Bit>,
    /// The transfer is a write.
    pwrite: Signal<In, Bit>,
    /// Its address.
    paddr: Narrow<ADDRESS_BITS>,
}

/// Counts each transfer of an APB bus when it completes.
#[derive(LogicBlock, Settle, Default)]
pub struct ApbTap<const I: usize, const A: usize> {
    clock: Signal<In, Clock>,
    reset: Signal<In, Bit>,
    /// The watched bus's clock.
    mon_clk: Fitted<Signal<In, Clock>>,
    mon_apb: ApbPins,
    /// The bytes that a write changes. Tie it high if the bus has none.
    mon_apb_pstrb: Fitted<Narrow<MOST_SELECTS>>,
    /// The source: an arbiter's grant, or low.
    mon_tag: Fitted<Narrow<SOURCE_BITS>>,
    monitor: TapOutput<I, A>,

    bus_tap: BusTap<I, A>,
    selected: Fitted<Selected>,
    detail: Signal<Local, Detail>,
    nothing: Parameter<Detail>,
    word_bytes: Parameter<Bits<COST_BITS>>,
}
plug!(ApbTap<I, A>: TapOutput<I, A> { mon_clk, mon_apb, mon_apb_pstrb, mon_tag });

impl<const I: usize, const A: usize> ApbTap<I, A> {
    pub fn new(build: &Build) -> Self {
        Self {
            mon_clk: Fitted::when(build.bus.own_clock, Signal::default),
            mon_apb: ApbPins { paddr: Narrow::new(build.bus.address_bits), ..ApbPins::default() },
            mon_apb_pstrb: select_pin(build),
            mon_tag: source_pin(build),
            monitor: TapOutput::new(build),
            bus_tap: BusTap::new(build, 1),
            selected: Selected::fitted(build),
            word_bytes: Parameter::new(build.bus.data_bits / 8),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for ApbTap<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, bus_tap);
        self.bus_tap.reset.next = self.reset.val();
        self.bus_tap.bus_clock.next = self.clock.val();
        for i in 0..self.mon_clk.count() {
            self.bus_tap.bus_clock.next = self.mon_clk[i].val();
        }
        TapOutput::<I, A>::link(&mut self.monitor, &mut self.bus_tap.monitor);

        self.bus_tap.first.next.happens =
            self.mon_apb.psel.val() && self.mon_apb.penable.val() && self.mon_apb.pready.val();
        self.bus_tap.first.next.write = self.mon_apb.pwrite.val();
        self.bus_tap.first.next.lock = false;
        self.bus_tap.first.next.address = self.mon_apb.paddr.val();
        self.bus_tap.first.next.source = 0.into();
        for i in 0..self.mon_tag.count() {
            self.bus_tap.first.next.source = self.mon_tag[i].val();
        }

        self.detail.next = self.nothing.val();
        self.detail.next.offered = self.mon_apb.psel.val();
        // A read has its strobes low.
        self.detail.next.units = self.word_bytes.val();
        for i in 0..self.selected.count() {
            self.selected[i].selects.next = self.mon_apb_pstrb[i].val();
            if self.mon_apb.pwrite.val() {
                self.detail.next.units = self.selected[i].bytes.val();
            }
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
