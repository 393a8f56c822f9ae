//! The tap for TileLink UL and UH.

mod answers;
mod message;
mod requests;

use hsc_regmap::Build;
use rust_hdl::prelude::*;

use self::answers::Answers;
use self::message::Beat;
use self::requests::Requests;
use super::bus::{ADDRESS_BITS, BusTap, Detail, MOST_SELECTS, SOURCE_BITS, burst_bits, select_pin};
use super::interface::{LaneOutput, TapOutput};
use crate::parts::{Fitted, Narrow};
use crate::socket::plug;

/// What channels A and D both have.
#[derive(LogicInterface, SettlePorts, Default)]
struct ChannelPins {
    /// A beat is offered.
    valid: Signal<In, Bit>,
    /// It is taken.
    ready: Signal<In, Bit>,
    /// The kind of its message.
    opcode: Signal<In, Bits<3>>,
    /// The message is about two to this power of bytes.
    size: Narrow<4>,
    /// The request's id.
    source: Narrow<SOURCE_BITS>,
}

/// Counts each request on a TileLink bus's channel A, and times it to its last beat on channel D.
#[derive(LogicBlock, Settle, Default)]
pub struct TileLinkTap<const I: usize, const A: usize> {
    clock: Signal<In, Clock>,
    reset: Signal<In, Bit>,
    /// The watched bus's clock.
    mon_clk: Fitted<Signal<In, Clock>>,
    /// Its reset: synchronous and active high.
    mon_rst: Fitted<Signal<In, Bit>>,
    mon_tl_a: ChannelPins,
    /// The request's address.
    mon_tl_a_address: Narrow<ADDRESS_BITS>,
    /// The bytes that a beat of PutPartialData writes.
    mon_tl_a_mask: Fitted<Narrow<MOST_SELECTS>>,
    mon_tl_d: Fitted<ChannelPins>,
    monitor: TapOutput<I, A>,

    bus_tap: BusTap<I, A>,
    requests: Requests,
    answers: Fitted<Answers>,
    bus_reset: Signal<Local, Bit>,
    answer: Signal<Local, Beat>,
    detail: Signal<Local, Detail>,
}
plug!(TileLinkTap<I, A>: TapOutput<I, A> {
    mon_clk, mon_rst, mon_tl_a, mon_tl_a_address, mon_tl_a_mask, mon_tl_d
});

impl<const I: usize, const A: usize> TileLinkTap<I, A> {
    pub fn new(build: &Build) -> Self {
        let timed = build.metrics.has_latency();
        let channel = || ChannelPins {
            size: Narrow::new(burst_bits(build)),
            source: Narrow::new(build.bus.id_bits),
            ..ChannelPins::default()
        };
        Self {
            mon_clk: Fitted::when(build.bus.own_clock, Signal::default),
            mon_rst: Fitted::when(build.bus.own_clock, Signal::default),
            mon_tl_a: channel(),
            mon_tl_a_address: Narrow::new(build.bus.address_bits),
            mon_tl_a_mask: select_pin(build),
            mon_tl_d: Fitted::when(timed, channel),
            monitor: TapOutput::new(build),
            bus_tap: BusTap::new(build, 1),
            requests: Requests::new(build),
            answers: Fitted::when(timed, || Answers::new(build)),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for TileLinkTap<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, bus_tap, requests);
        self.bus_tap.reset.next = self.reset.val();
        self.bus_tap.bus_clock.next = self.clock.val();
        self.bus_reset.next = self.reset.val();
        for i in 0..self.mon_clk.count() {
            self.bus_tap.bus_clock.next = self.mon_clk[i].val();
            self.requests.clock.next = self.mon_clk[i].val();
            self.bus_reset.next = self.mon_rst[i].val();
        }
        TapOutput::<I, A>::link(&mut self.monitor, &mut self.bus_tap.monitor);

        self.requests.reset.next = self.bus_reset.val();
        self.requests.beat.next.valid = self.mon_tl_a.valid.val();
        self.requests.beat.next.ready = self.mon_tl_a.ready.val();
        self.requests.beat.next.opcode = self.mon_tl_a.opcode.val();
        self.requests.beat.next.size = self.mon_tl_a.size.val();
        self.requests.beat.next.source = self.mon_tl_a.source.val();
        self.requests.address.next = self.mon_tl_a_address.val();
        for i in 0..self.mon_tl_a_mask.count() {
            self.requests.mask[i].next = self.mon_tl_a_mask[i].val();
        }
        self.bus_tap.first.next = self.requests.transfer.val();
        self.detail.next = self.requests.detail.val();

        for i in 0..self.answers.count() {
            self.answers[i].clock.next = self.clock.val();
            for j in 0..self.mon_clk.count() {
                self.answers[i].clock.next = self.mon_clk[j].val();
            }
            self.answers[i].reset.next = self.bus_reset.val();
            self.answer.next.valid = self.mon_tl_d[i].valid.val();
            self.answer.next.ready = self.mon_tl_d[i].ready.val();
            self.answer.next.opcode = self.mon_tl_d[i].opcode.val();
            self.answer.next.size = self.mon_tl_d[i].size.val();
            self.answer.next.source = self.mon_tl_d[i].source.val();
            self.answers[i].beat.next = self.answer.val();
            self.answers[i].gathering.next = self.requests.gathering.val();
            self.answers[i].gathered_source.next = self.requests.gathered_source.val();
            self.detail.next.answered = self.answers[i].answered.val();
            self.detail.next.answer_id = self.mon_tl_d[i].source.val();
            self.detail.next.outrun = self.answers[i].outrun.val();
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
