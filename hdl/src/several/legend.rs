//! The registers that list the taps and their names.

use hsc_regmap::reg::{system, system_names, system_tap};
use rust_hdl::prelude::*;

use super::list::{NamedTap, Taps};
use crate::parts::Parameter;
use crate::register_bus::{ADDRESS_BITS, Page, Request};

const PAGE_BYTES: u32 = 1024;

/// A page of constant registers.
#[derive(LogicBlock, Settle, Default)]
pub struct Legend {
    /// The monitor's.
    pub clock: Signal<In, Clock>,
    /// The register bus's.
    pub request: Signal<In, Request>,
    /// Likewise.
    pub read_data: Signal<Out, Bits<32>>,

    page: Page,
    address: Vec<Parameter<Bits<ADDRESS_BITS>>>,
    word: Vec<Parameter<Bits<32>>>,
    value: Signal<Local, Bits<32>>,
}

impl Legend {
    /// One for each page that `system`, `system_tap` and `system_names` need.
    pub fn of(taps: &Taps) -> Vec<Self> {
        let text: Vec<u8> = taps.list.iter().flat_map(NamedTap::text).collect();
        let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &it| word << 8 | u32::from(it));
        let names = text.chunks(4).map(word);
        let sizes =
            system::TAPS.put(taps.list.len() as u32) | system::NAME_WORDS.put(names.len() as u32);
        let mut registers = vec![(system::OFFSET, sizes)];
        registers.extend((system_tap::OFFSET..).step_by(4).zip(taps.list.iter().map(tap_word)));
        registers.extend((system_names::OFFSET..).step_by(4).zip(names));
        let pages = registers.chunk_by(|one, other| one.0 / PAGE_BYTES == other.0 / PAGE_BYTES);
        pages.map(Self::page).collect()
    }

    fn page(registers: &[(u32, u32)]) -> Self {
        Self {
            page: Page::at(registers[0].0),
            address: registers.iter().map(|(offset, _)| Parameter::new(offset / 4)).collect(),
            word: registers.iter().map(|&(_, word)| Parameter::new(word)).collect(),
            ..Self::default()
        }
    }
}

fn tap_word(tap: &NamedTap) -> u32 {
    system_tap::TAP.put(tap.tap as u32)
        | system_tap::OWN_CLOCK.put(tap.bus.own_clock.into())
        | system_tap::FIRST_SOURCE.put(tap.first_source)
        | system_tap::LAST_SOURCE.put(*tap.sources().end() as u32)
}

impl Logic for Legend {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, page);
        self.page.request.next = self.request.val();
        self.read_data.next = self.page.read_data.val();
        self.value.next = 0.into();
        for i in 0..self.word.len() {
            if self.page.access.val().address == self.address[i].val() {
                self.value.next = self.value.val() | self.word[i].val();
            }
        }
        self.page.value.next = self.value.val();
    }
}
