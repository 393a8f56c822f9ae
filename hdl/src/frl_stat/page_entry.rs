//! One entry of the page table.

use hsc_regmap::reg::stat_page;
use rust_hdl::prelude::*;

use crate::parts::Parameter;
use crate::{bundle, constants};

pub const PAGE_BITS: usize = stat_page::PAGE.width as usize;
const NODE_BITS: usize = stat_page::NODE.width as usize;

bundle! {
    /// A 4 KiB page of a node's memory.
    pub struct PageName {
        node: Bits<NODE_BITS>,
        low: Bits<PAGE_BITS>,
        high: Bits<32>,
    }
}

constants! {
    struct Places {
        page: 5 = stat_page::PAGE.lsb,
        node: 5 = stat_page::NODE.lsb,
        valid: 5 = stat_page::VALID.lsb,
    }
}

/// `matches` follows `probe` one clock later.
#[derive(LogicBlock, Settle, Default)]
pub struct PageEntry {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub load: Signal<In, Bit>,
    pub load_high: Signal<In, Bit>,
    pub word: Signal<In, Bits<32>>,
    pub probe: Signal<In, PageName>,
    pub matches: Signal<Out, Bit>,

    valid: DFF<Bit>,
    page: DFF<PageName>,
    matched: DFF<Bit>,
    has_high: Parameter<Bit>,
    at: Places,
}

impl PageEntry {
    /// `has_high` is for addresses of more than 32 bits.
    pub fn new(has_high: bool) -> Self {
        Self { has_high: Parameter::flag(has_high), ..Self::default() }
    }
}

impl Logic for PageEntry {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, valid, page, matched);
        self.matched.d.next = self.valid.q.val() && self.page.q.val() == self.probe.val();
        self.matches.next = self.matched.q.val();
        if self.load.val() {
            self.valid.d.next = self.word.val().get_bit(self.at.valid.val().index());
            self.page.d.next.node =
                self.word.val().get_bits::<NODE_BITS>(self.at.node.val().index());
            self.page.d.next.low =
                self.word.val().get_bits::<PAGE_BITS>(self.at.page.val().index());
        }
        if self.load_high.val() {
            self.page.d.next.high = self.word.val();
        }
        if self.reset.val() {
            self.valid.d.next = false;
        }
        if self.reset.val() || !self.has_high.val() {
            self.page.d.next.high = 0.into();
        }
    }
}
