//! The B-Link tap as a block of its own.

use rust_hdl::prelude::*;

use super::{BLinkPins, BLinkTap};
use crate::event::{WIDEST_ADDRESS, WIDEST_ID, WideEvent};
use crate::settle::scheduled;
use crate::{Design, ports};

const ADDRESS_BITS: usize = hsc_regmap::blink::WORD_ADDRESS.width as usize;

/// The B-Link tap alone: packets in on `blink_clk`, events and a count of losses out on `clk`.
pub fn blink_tap() -> Box<dyn Design> {
    scheduled(Top { tap: BLinkTap::new(), ..Top::default() })
}

/// Turns a B-Link's packets into events. With no monitor, no command is pending and every loss counts.
#[derive(LogicBlock, Settle, Default)]
struct Top {
    /// The clock of every port but the link's.
    clk: Signal<In, Clock>,
    /// Active high. One clock of it is enough.
    rst: Signal<In, Bit>,
    /// The id of the node that is watched, which decides what is outgoing.
    local_node: Signal<In, Bits<8>>,
    /// The tap is out of reset, can pair responses, and has taken `local_node`.
    ready: Signal<Out, Bit>,
    /// High for one clock for each event. It never waits.
    ev_valid: Signal<Out, Bit>,
    /// The event: the ids `src` and `dst`, the word address `addr`, and nine bits of `type`.
    ev: Signal<Out, WideEvent>,
    /// How many more packets have given no event.
    dropped: Signal<Out, Bits<8>>,
    blink: BLinkPins,

    tap: BLinkTap<WIDEST_ID, ADDRESS_BITS>,
}
ports!(Top { clk, rst, local_node, ready, ev_valid, ev, dropped, blink });

impl Logic for Top {
    #[hdl_gen]
    fn update(&mut self) {
        self.tap.clk.next = self.clk.val();
        self.tap.rst.next = self.rst.val();
        self.tap.local_node.next = self.local_node.val();
        self.tap.order.next.pending = false;
        self.tap.order.next.counts_ahead = true;
        self.tap.order.next.counts_behind = true;
        BLinkPins::link(&mut self.blink, &mut self.tap.blink);
        self.ready.next = self.tap.ready.val();
        self.ev_valid.next = self.tap.ev_valid.val();
        self.ev.next.src = self.tap.ev.val().src;
        self.ev.next.dst = self.tap.ev.val().dst;
        self.ev.next.addr = bit_cast::<WIDEST_ADDRESS, ADDRESS_BITS>(self.tap.ev.val().addr);
        self.ev.next.type_ = self.tap.ev.val().type_;
        self.dropped.next = self.tap.dropped.val();
    }
}
