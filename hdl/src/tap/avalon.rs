//! The tap for Avalon-MM.

use hsc_regmap::Build;
use rust_hdl::prelude::*;

use super::bus::{
    ADDRESS_BITS, Beats, BusTap, Detail, MOST_SELECTS, SOURCE_BITS, Selected, Transfer, burst_bits,
    select_pin, source_pin,
};
use super::interface::{LaneOutput, TapOutput};
use crate::event::COST_BITS;
use crate::parts::{Fitted, Narrow, Parameter};
use crate::socket::plug;

#[derive(LogicInterface, SettlePorts, Default)]
struct AvalonPins {
    /// A read burst is offered.
    read: Signal<In, Bit>,
    /// A beat of a write burst is offered.
    write: Signal<In, Bit>,
    /// It is not taken. Tie it low if the bus has none.
    waitrequest: Signal<In, Bit>,
    /// The burst's address.
    address: Narrow<ADDRESS_BITS>,
    /// Its words. Tie it to one if the bus has none.
    burstcount: Narrow<COST_BITS>,
}

/// What only a build with latency has.
#[derive(LogicInterface, SettlePorts, Default)]
struct ResponsePins {
    /// A word of the oldest read. Tie it high if a read ends when it is taken.
    readdatavalid: Signal<In, Bit>,
    /// The oldest write ends. Tie it high if the bus has none.
    writeresponsevalid: Signal<In, Bit>,
}

/// Counts an Avalon read burst when it is taken, and a write burst at its last beat.
#[derive(LogicBlock, Settle, Default)]
pub struct AvalonTap<const I: usize, const A: usize> {
    clock: Signal<In, Clock>,
    reset: Signal<In, Bit>,
    /// The watched bus's clock.
    mon_clk: Fitted<Signal<In, Clock>>,
    /// Its reset: synchronous and active high.
    mon_rst: Fitted<Signal<In, Bit>>,
    mon_avm: AvalonPins,
    /// The bytes that a beat writes. Tie it high if the bus has none.
    mon_avm_byteenable: Fitted<Narrow<MOST_SELECTS>>,
    mon_avm_: Fitted<ResponsePins>,
    /// The source: an arbiter's grant, or low.
    mon_tag: Fitted<Narrow<SOURCE_BITS>>,
    monitor: TapOutput<I, A>,

    /// With latency it has two channels, since a read and a write may end in one clock.
    bus_tap: BusTap<I, A>,
    beats: Beats,
    selected: Fitted<Selected>,
    /// The write burst, as its first beat gave it.
    begun: DFF<Transfer>,
    words: Signal<Local, Bits<COST_BITS>>,
    writes: Signal<Local, Bit>,
    read: Signal<Local, Transfer>,
    write: Signal<Local, Transfer>,
    read_detail: Signal<Local, Detail>,
    write_detail: Signal<Local, Detail>,
    nothing: Parameter<Detail>,
    word_size: Parameter<Bits<4>>,
    words_mask: Parameter<Bits<COST_BITS>>,
}
plug!(AvalonTap<I, A>: TapOutput<I, A> {
    mon_clk, mon_rst, mon_avm, mon_avm_byteenable, mon_avm_, mon_tag
});

impl<const I: usize, const A: usize> AvalonTap<I, A> {
    pub fn new(build: &Build) -> Self {
        let (timed, count_bits) = (build.metrics.has_latency(), burst_bits(build));
        let (address, burstcount) = (Narrow::new(build.bus.address_bits), Narrow::new(count_bits));
        Self {
            mon_clk: Fitted::when(build.bus.own_clock, Signal::default),
            mon_rst: Fitted::when(build.bus.own_clock, Signal::default),
            mon_avm: AvalonPins { address, burstcount, ..AvalonPins::default() },
            mon_avm_byteenable: select_pin(build),
            mon_avm_: Fitted::when(timed, ResponsePins::default),
            mon_tag: source_pin(build),
            monitor: TapOutput::new(build),
            bus_tap: BusTap::new(build, if timed { 2 } else { 1 }),
            beats: Beats::new(count_bits),
            selected: Selected::fitted(build),
            word_size: Parameter::new((build.bus.data_bits / 8).ilog2()),
            words_mask: Parameter::new((1_u32 << count_bits) - 1),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for AvalonTap<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, bus_tap, beats, begun);
        self.bus_tap.reset.next = self.reset.val();
        self.bus_tap.bus_clock.next = self.clock.val();
        self.read_detail.next = self.nothing.val();
        self.read_detail.next.abandoned = self.reset.val();
        for i in 0..self.mon_clk.count() {
            self.bus_tap.bus_clock.next = self.mon_clk[i].val();
            self.beats.clock.next = self.mon_clk[i].val();
            self.begun.clock.next = self.mon_clk[i].val();
            self.read_detail.next.abandoned = self.mon_rst[i].val();
        }
        self.write_detail.next = self.read_detail.val();
        TapOutput::<I, A>::link(&mut self.monitor, &mut self.bus_tap.monitor);

        self.words.next = self.mon_avm.burstcount.val();
        if !self.words.val().any() {
            self.words.next = 1.into();
        }
        self.read.next.happens = self.mon_avm.read.val() && !self.mon_avm.waitrequest.val();
        self.read.next.write = false;
        self.read.next.lock = false;
        self.read.next.address = self.mon_avm.address.val();
        self.read.next.source = 0.into();
        for i in 0..self.mon_tag.count() {
            self.read.next.source = self.mon_tag[i].val();
        }
        self.read_detail.next.offered = self.mon_avm.read.val();
        self.read_detail.next.units = self.words.val();
        self.read_detail.next.size = self.word_size.val();
        self.read_detail.next.more_answers = (self.words.val() - 1) & self.words_mask.val();

        self.writes.next = self.mon_avm.write.val() && !self.mon_avm.waitrequest.val();
        self.beats.reset.next = self.write_detail.val().abandoned;
        self.beats.moves.next = self.writes.val();
        self.beats.more.next = self.read_detail.val().more_answers;
        self.beats.alone.next = false;
        self.beats.bytes.next = 0.into();
        for i in 0..self.selected.count() {
            self.selected[i].selects.next = self.mon_avm_byteenable[i].val();
            self.beats.bytes.next = self.selected[i].bytes.val();
        }
        self.write.next = self.read.val();
        if self.beats.amid.val() {
            self.write.next = self.begun.q.val();
        }
        self.begun.d.next = self.write.val();
        self.write.next.happens = self.writes.val() && self.beats.last.val();
        self.write.next.write = true;
        self.write.next.lock = false;
        self.write_detail.next.offered = self.mon_avm.write.val() || self.beats.amid.val();
        self.write_detail.next.begun = self.writes.val() || self.beats.amid.val();
        self.write_detail.next.units = self.beats.total.val();

        self.bus_tap.first.next = self.read.val();
        for i in 0..self.mon_avm_.count() {
            self.read_detail.next.answered = self.mon_avm_[i].readdatavalid.val();
            self.write_detail.next.answered = self.mon_avm_[i].writeresponsevalid.val();
            self.bus_tap.second[i].next = self.write.val();
            self.bus_tap.details[1].next = self.write_detail.val();
        }
        for _shared in self.mon_avm_.count()..1 {
            if !self.mon_avm.read.val() {
                self.bus_tap.first.next = self.write.val();
                self.read_detail.next = self.write_detail.val();
            }
        }
        for i in 0..self.monitor.lanes.count() {
            self.bus_tap.details[i].next = self.read_detail.val();
            LaneOutput::<I, A>::link(
                &mut self.monitor.lanes[i],
                &mut self.bus_tap.monitor.lanes[i],
            );
        }
    }
}
