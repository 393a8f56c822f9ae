//! The B-Link interface: SCI packets on a 64-bit bus become events.

mod framer;
mod pairing;
mod plug;
mod stragglers;
mod top;

use rust_hdl::prelude::*;

use self::framer::Framer;
use self::pairing::Pairing;
pub use self::plug::BLinkPlug;
use self::stragglers::Stragglers;
pub use self::top::blink_tap;
use super::crossing::Crossing;
use super::order::{LossGate, Order};
use crate::event::Event;
use crate::parts::{Relay, Synchronizer};

/// The watched link. All of it is input.
#[derive(LogicInterface, SettlePorts, Default)]
pub struct BLinkPins {
    /// The link's clock, which may be unrelated to the monitor's.
    pub clk: Signal<In, Clock>,
    /// `data` holds a word of a packet.
    pub valid: Signal<In, Bit>,
    /// With `valid`: the word is its packet's first.
    pub first: Signal<In, Bit>,
    /// One word of a packet.
    pub data: Signal<In, Bits<64>>,
}

/// Keeps only `I` bits of an id and `A` of an address. A packet that needs more is dropped.
#[derive(LogicBlock, Settle, Default)]
pub struct BLinkTap<const I: usize, const A: usize> {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub local_node: Signal<In, Bits<8>>,
    /// The tap is out of reset, can pair responses, and has taken `local_node`.
    pub ready: Signal<Out, Bit>,
    pub ev_valid: Signal<Out, Bit>,
    pub ev: Signal<Out, Event<I, A>>,
    pub dropped: Signal<Out, Bits<8>>,
    pub blink: BLinkPins,
    pub order: Signal<In, Order>,
    /// The packets that ended before the pending command have left.
    pub passed: Signal<Out, Bit>,

    framer: Framer<I, A>,
    pairing: Pairing<I, A>,
    crossing: Crossing<I, A>,
    stragglers: Stragglers,
    gate: LossGate,
    node: Relay<8>,
    table_ready: Synchronizer<Bit>,
}

impl<const I: usize, const A: usize> BLinkTap<I, A> {
    pub fn new() -> Self {
        Self { pairing: Pairing::new(), crossing: Crossing::new(), ..Self::default() }
    }
}

impl<const I: usize, const A: usize> Logic for BLinkTap<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clk, crossing, stragglers, node, table_ready);
        self.node.far_clock.next = self.blink.clk.val();
        self.node.word.next = self.local_node.val();

        self.framer.clock.next = self.blink.clk.val();
        self.framer.reset.next = self.crossing.bus_reset.val();
        self.framer.valid.next = self.blink.valid.val();
        self.framer.first.next = self.blink.first.val();
        self.framer.data.next = self.blink.data.val();

        self.pairing.clock.next = self.blink.clk.val();
        self.pairing.reset.next = self.crossing.bus_reset.val();
        self.pairing.local_node.next = self.node.copy.val();
        self.pairing.ended.next = self.framer.ended.val();
        self.pairing.whole.next = self.framer.whole.val();
        self.pairing.header.next = self.framer.header.val();

        self.crossing.bus_clock.next = self.blink.clk.val();
        self.crossing.reset.next = self.rst.val();
        self.crossing.seen.next = self.pairing.seen.val();
        self.crossing.spoiled.next = self.pairing.spoiled.val();
        self.crossing.bus_event.next = self.pairing.event.val();
        self.crossing.pending.next = self.stragglers.gathered.val();
        self.crossing.pause.next = false;
        self.passed.next = self.crossing.behind.val();
        self.ev.next = self.crossing.event.val();

        self.stragglers.link_clock.next = self.blink.clk.val();
        self.stragglers.on_the_way.next =
            bit_cast::<3, 2>(self.framer.holds.val()).replace_bit(2, self.pairing.seen.val());
        self.stragglers.running.next = self.crossing.running.val();
        self.stragglers.pending.next = self.order.val().pending;
        self.stragglers.crossed.next = self.crossing.valid.val();
        self.stragglers.crossed_losses.next = self.crossing.dropped.val();
        self.ev_valid.next = self.stragglers.valid.val();
        self.gate.order.next = self.order.val();
        self.gate.dropped.next = self.stragglers.dropped.val();
        self.gate.behind.next = self.crossing.dropped_behind.val();
        self.dropped.next = self.gate.lost.val();

        self.table_ready.foreign.next = self.pairing.ready.val();
        self.ready.next =
            self.crossing.running.val() && self.table_ready.safe.val() && self.node.delivered.val();
    }
}
