//! The B-Link tap in a monitor.

use hsc_regmap::reg::{local_node, tap_status};
use rust_hdl::prelude::*;

use super::{BLinkPins, BLinkTap};
use crate::constants;
use crate::register_bus::{Page, Setting};
use crate::socket::plug;
use crate::tap::interface::TapOutput;

constants! {
    struct Map {
        node: 5 = local_node::NODE.lsb,
        status: 15 = tap_status::OFFSET / 4,
        ready: 32 = tap_status::READY.mask(),
    }
}

/// The tap with its registers, `local_node` and `tap_status`.
#[derive(LogicBlock, Settle, Default)]
pub struct BLinkPlug<const I: usize, const A: usize> {
    clock: Signal<In, Clock>,
    reset: Signal<In, Bit>,
    blink: BLinkPins,
    monitor: TapOutput<I, A>,

    /// `reset` a clock later, as the monitor takes it. On a PCI card it comes straight from a pin.
    clearing: DFF<Bit>,
    blink_tap: BLinkTap<I, A>,
    page: Page,
    node: Setting,
    map: Map,
}
plug!(BLinkPlug<I, A>: TapOutput<I, A> { blink });

impl<const I: usize, const A: usize> BLinkPlug<I, A> {
    pub fn new() -> Self {
        Self {
            blink_tap: BLinkTap::new(),
            page: Page::at(local_node::OFFSET),
            node: Setting::new(local_node::REGISTER),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for BLinkPlug<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, clearing);
        self.clearing.d.next = self.reset.val();
        self.blink_tap.clk.next = self.clock.val();
        self.blink_tap.rst.next = self.clearing.q.val();
        BLinkPins::link(&mut self.blink, &mut self.blink_tap.blink);
        self.monitor.valid.next = self.blink_tap.ev_valid.val();
        self.monitor.event.next = self.blink_tap.ev.val();
        self.monitor.fits.next = true;
        self.monitor.dropped.next = self.blink_tap.dropped.val();
        self.blink_tap.order.next = self.monitor.order.val();
        self.monitor.passed.next = self.blink_tap.passed.val();

        clock!(self, clock, page, node);
        self.page.request.next = self.monitor.request.val();
        self.monitor.read_data.next = self.page.read_data.val();
        self.node.reset.next = self.clearing.q.val();
        self.node.access.next = self.page.access.val();
        self.blink_tap.local_node.next =
            self.node.word.val().get_bits::<8>(self.map.node.val().index());
        self.page.value.next = self.node.value.val();
        if self.page.access.val().address == self.map.status.val() && self.blink_tap.ready.val() {
            self.page.value.next = self.map.ready.val();
        }
    }
}
