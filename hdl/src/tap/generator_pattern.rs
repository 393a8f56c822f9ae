//! The events that the traffic generator makes.

use hsc_regmap::{traffic, transaction};
use rust_hdl::prelude::*;

use crate::constants;
use crate::event::{WIDEST_ADDRESS, WIDEST_ID, WideEvent};

constants! {
    struct Recipe {
        seed: 32 = traffic::SEED,
        first_shift: 32 = traffic::SHIFTS[0],
        second_shift: 32 = traffic::SHIFTS[1],
        third_shift: 32 = traffic::SHIFTS[2],
        source: 5 = traffic::SOURCE.lsb,
        source_mask: 5 = traffic::SOURCE_MASK.lsb,
        class: 5 = traffic::CLASS.lsb,
        operation: 5 = traffic::OPERATION.lsb,
        cold_page: 5 = traffic::COLD_PAGE.lsb,
        word: 5 = traffic::WORD.lsb,
        first_own_class: 5 = traffic::FIRST_OWN_CLASS,
        shared_page: 12 = traffic::SHARED_PAGE,
        own_pages: 12 = traffic::OWN_PAGES,
        cold_pages: 12 = traffic::COLD_PAGES,
        cold_node: 8 = traffic::COLD_NODE,
        read: 9 = transaction::READ | transaction::REQUEST | transaction::OUTGOING,
        write: 9 = transaction::WRITE | transaction::REQUEST | transaction::OUTGOING,
    }
}

/// Shows one event of [`hsc_regmap::traffic`] after another.
#[derive(LogicBlock, Settle, Default)]
pub struct Pattern {
    pub clock: Signal<In, Clock>,
    pub rewind: Signal<In, Bit>,
    pub advance: Signal<In, Bit>,
    pub event: Signal<Out, WideEvent>,

    state: DFF<Bits<32>>,
    mixed: Signal<Local, Bits<32>>,
    source: Signal<Local, Bits<2>>,
    page_class: Signal<Local, Bits<5>>,
    page: Signal<Local, Bits<12>>,
    cold_page: Signal<Local, Bits<3>>,
    word: Signal<Local, Bits<10>>,
    recipe: Recipe,
}

impl Logic for Pattern {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, state);
        self.mixed.next =
            self.state.q.val() ^ (self.state.q.val() << self.recipe.first_shift.val());
        self.mixed.next = self.mixed.val() ^ (self.mixed.val() >> self.recipe.second_shift.val());
        self.mixed.next = self.mixed.val() ^ (self.mixed.val() << self.recipe.third_shift.val());
        if self.advance.val() {
            self.state.d.next = self.mixed.val();
        }
        if self.rewind.val() {
            self.state.d.next = self.recipe.seed.val();
        }

        self.source.next = self.state.q.val().get_bits::<2>(self.recipe.source.val().index())
            & self.state.q.val().get_bits::<2>(self.recipe.source_mask.val().index());
        self.page_class.next = self.state.q.val().get_bits::<5>(self.recipe.class.val().index());
        self.cold_page.next = self.state.q.val().get_bits::<3>(self.recipe.cold_page.val().index());
        self.word.next = self.state.q.val().get_bits::<10>(self.recipe.word.val().index());

        self.event.next.src = bit_cast::<WIDEST_ID, 2>(self.source.val());
        self.event.next.dst = 0.into();
        self.event.next.type_ = self.recipe.read.val();
        if !self.page_class.val().any() {
            self.event.next.dst = self.recipe.cold_node.val();
            self.page.next = self.recipe.cold_pages.val() | bit_cast::<12, 3>(self.cold_page.val());
        } else if self.page_class.val() < self.recipe.first_own_class.val() {
            self.page.next = self.recipe.shared_page.val();
        } else {
            self.page.next = self.recipe.own_pages.val() | bit_cast::<12, 2>(self.source.val());
            if !self.state.q.val().get_bits::<2>(self.recipe.operation.val().index()).any() {
                self.event.next.type_ = self.recipe.write.val();
            }
        }
        self.event.next.addr = (bit_cast::<WIDEST_ADDRESS, 12>(self.page.val()) << 10)
            | bit_cast::<WIDEST_ADDRESS, 10>(self.word.val());
    }
}
