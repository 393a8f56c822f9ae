//! FRL_map's mode, and the registers that show it.

use hsc_regmap::Build;
use hsc_regmap::map::{LEAST_RANGE_LOG2, MOST_RANGE_LOG2};
use hsc_regmap::reg::{init, map_capability, map_mode, map_settings};
use rust_hdl::prelude::*;

use crate::counter::Settings;
use crate::event::TYPE_BITS;
use crate::parts::Parameter;
use crate::register_bus::{Access, Setting};
use crate::{bundle, constants};

bundle! {
    /// What the last `init` has set, but for the range.
    pub struct Choices {
        /// The monitor is enabled, whichever counter counts.
        enabled: Bit,
        selected: Bit,
        types: Bits<TYPE_BITS>,
        split: Bit,
        window: Bit,
        start: Bits<2>,
        stop: Bits<2>,
    }
}

const _: () = assert!(LEAST_RANGE_LOG2 == 2 && MOST_RANGE_LOG2 == 30);

constants! {
    struct Map {
        capability: 15 = map_capability::OFFSET / 4,
        settings: 15 = map_settings::OFFSET / 4,
        least: 5 = LEAST_RANGE_LOG2,
        most: 5 = MOST_RANGE_LOG2,
        range: 32 = map_mode::RANGE_LOG2.mask(),
    }
}

constants! {
    struct Places {
        types: 5 = init::TRANSACT_TYPE.lsb,
        range: 5 = map_mode::RANGE_LOG2.lsb,
        select: 5 = map_mode::SELECT.lsb,
        window: 5 = map_mode::WINDOW.lsb,
        start: 5 = map_mode::START.lsb,
        stop: 5 = map_mode::STOP.lsb,
        running: 5 = map_settings::RUNNING.lsb,
    }
}

/// The `map_` registers.
#[derive(LogicBlock, Settle, Default)]
pub struct Options<const A: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub access: Signal<In, Access>,
    pub value: Signal<Out, Bits<32>>,
    /// Takes `enable`, `settings` and `map_mode`.
    pub init: Signal<In, Bit>,
    pub enable: Signal<In, Bit>,
    pub settings: Signal<In, Settings>,
    /// With `init`: the table holds nothing, so the range may change.
    pub empty: Signal<In, Bit>,
    /// Only shown.
    pub running: Signal<In, Bit>,
    /// From the clock after `init`.
    pub choices: Signal<Out, Choices>,
    /// Likewise: a range has two to this power of bytes.
    pub range_log2: Signal<Out, Bits<5>>,
    /// A clock later: the bits of a word address that a key keeps.
    pub kept: Signal<Out, Bits<A>>,

    staged: Setting,
    applied: DFF<Bits<32>>,
    range: DFF<Bits<5>>,
    enabled: DFF<Bit>,
    types: DFF<Bits<TYPE_BITS>>,
    split: DFF<Bit>,
    /// The bits of a word address inside a range.
    inside: DFF<Bits<28>>,
    asked: Signal<Local, Bits<5>>,
    below: Signal<Local, Bits<30>>,
    capability: Parameter<Bits<32>>,
    alone: Parameter<Bit>,
    map: Map,
    at: Places,
}

impl<const A: usize> Options<A> {
    pub fn new(build: &Build) -> Self {
        Self {
            staged: Setting::new(map_mode::REGISTER),
            capability: Parameter::new(build.map_capability()),
            alone: Parameter::flag(!build.monitors.has_dynamic()),
            ..Self::default()
        }
    }
}

impl<const A: usize> Logic for Options<A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, applied, range, enabled, types, split, inside);
        clock!(self, clock, staged);
        self.staged.reset.next = self.reset.val();
        self.staged.access.next = self.access.val();
        self.asked.next = self.staged.word.val().get_bits::<5>(self.at.range.val().index());
        // A comparison would become a carry chain, and slow.
        if !(self.asked.val() >> 1).any() {
            self.asked.next = self.map.least.val();
        } else if self.asked.val().all() {
            self.asked.next = self.map.most.val();
        }
        if self.init.val() {
            self.applied.d.next = self.staged.word.val() & !self.map.range.val();
            self.enabled.d.next = self.enable.val();
            self.split.d.next = self.settings.val().split;
            self.types.d.next =
                self.settings.val().word.get_bits::<TYPE_BITS>(self.at.types.val().index());
            if self.empty.val() {
                self.range.d.next = self.asked.val();
            }
        }
        if self.reset.val() {
            self.applied.d.next = 0.into();
            self.range.d.next = 0.into();
            self.enabled.d.next = false;
        }

        self.choices.next.enabled = self.enabled.q.val();
        self.choices.next.selected =
            self.alone.val() || self.applied.q.val().get_bit(self.at.select.val().index());
        self.choices.next.types = self.types.q.val();
        self.choices.next.split = self.split.q.val();
        self.choices.next.window = self.applied.q.val().get_bit(self.at.window.val().index());
        self.choices.next.start = self.applied.q.val().get_bits::<2>(self.at.start.val().index());
        self.choices.next.stop = self.applied.q.val().get_bits::<2>(self.at.stop.val().index());
        self.range_log2.next = self.range.q.val();
        self.below.next = 0.into();
        self.below.next = !(!self.below.val() << self.range.q.val());
        self.inside.d.next = self.below.val().get_bits::<28>(2);
        self.kept.next = !bit_cast::<A, 28>(self.inside.q.val());

        self.value.next = self.staged.value.val();
        if self.access.val().address == self.map.capability.val() {
            self.value.next = self.capability.val();
        } else if self.access.val().address == self.map.settings.val() {
            self.value.next = (self.applied.q.val()
                | (bit_cast::<32, 5>(self.range.q.val()) << self.at.range.val()))
            .replace_bit(self.at.running.val().index(), self.running.val());
        }
    }
}
