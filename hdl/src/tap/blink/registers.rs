//! The B-Link tap's page of registers.

use hsc_regmap::reg::{local_node, tap_status};
use rust_hdl::prelude::*;

use crate::constants;
use crate::monitor::page::Page;
use crate::monitor::setting::Setting;
use crate::register_bus::Request;

constants! {
    struct Map {
        node: 5 = local_node::NODE.lsb,
        status: 15 = tap_status::OFFSET / 4,
        ready: 32 = tap_status::READY.mask(),
    }
}

/// `local_node` and `tap_status`.
#[derive(LogicBlock, Settle, Default)]
pub struct BLinkRegisters {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub request: Signal<In, Request>,
    pub read_data: Signal<Out, Bits<32>>,
    pub local_node: Signal<Out, Bits<8>>,
    pub ready: Signal<In, Bit>,

    page: Page,
    node: Setting,
    map: Map,
}

impl BLinkRegisters {
    pub fn new() -> Self {
        Self {
            page: Page::at(local_node::OFFSET),
            node: Setting::new(local_node::REGISTER),
            ..Self::default()
        }
    }
}

impl Logic for BLinkRegisters {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, page, node);
        self.page.request.next = self.request.val();
        self.read_data.next = self.page.read_data.val();
        self.node.reset.next = self.reset.val();
        self.node.access.next = self.page.access.val();
        self.local_node.next = self.node.word.val().get_bits::<8>(self.map.node.val().index());
        self.page.value.next = self.node.value.val();
        if self.page.access.val().address == self.map.status.val() && self.ready.val() {
            self.page.value.next = self.map.ready.val();
        }
    }
}
