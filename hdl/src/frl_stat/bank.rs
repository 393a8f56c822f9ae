//! The sixteen counters.

use hsc_regmap::reg::stat_live;
use rust_hdl::prelude::*;

use super::ENTRIES;
use super::counter::Counter;
use super::matcher::Fired;
use super::tables::Load;
use crate::constants;
use crate::record::COUNT_BITS;

constants! {
    struct Places {
        count: 5 = stat_live::COUNT.lsb,
        on: 5 = stat_live::ON.lsb,
    }
}

/// Both ways of reading a counter answer in the same clock.
#[derive(LogicBlock, Settle, Default)]
pub struct Bank {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub load: Signal<In, Load>,
    pub fired: Signal<In, Fired>,
    pub overflowed: Signal<Out, Bits<ENTRIES>>,
    /// The counter that is read at `taken` and cleared, if any.
    pub take: Signal<In, Bits<ENTRIES>>,
    pub taken: Signal<Out, Bits<COUNT_BITS>>,
    /// The counter that is read at `live`, if any.
    pub look: Signal<In, Bits<ENTRIES>>,
    /// A word of `stat_live`.
    pub live: Signal<Out, Bits<32>>,

    counters: [Counter; ENTRIES],
    count: Signal<Local, Bits<COUNT_BITS>>,
    on: Signal<Local, Bit>,
    at: Places,
}

impl Logic for Bank {
    #[hdl_gen]
    fn update(&mut self) {
        self.overflowed.next = 0.into();
        self.taken.next = 0.into();
        self.count.next = 0.into();
        self.on.next = false;
        for i in 0..ENTRIES {
            self.counters[i].clock.next = self.clock.val();
            self.counters[i].reset.next = self.reset.val();
            self.counters[i].load_enable.next = self.load.val().enable.get_bit(i);
            self.counters[i].load_disable.next = self.load.val().stop.get_bit(i);
            self.counters[i].load_count.next = self.load.val().count.get_bit(i);
            self.counters[i].word.next = self.load.val().word;
            self.counters[i].fired.next = self.fired.val();
            self.counters[i].clear.next = self.take.val().get_bit(i);
            self.overflowed.next =
                self.overflowed.val().replace_bit(i, self.counters[i].overflowed.val());
            if self.take.val().get_bit(i) {
                self.taken.next = self.taken.val() | self.counters[i].count.val();
            }
            if self.look.val().get_bit(i) {
                self.count.next = self.count.val() | self.counters[i].count.val();
                self.on.next = self.on.val() || self.counters[i].on.val();
            }
        }
        self.live.next = (bit_cast::<32, COUNT_BITS>(self.count.val()) << self.at.count.val())
            .replace_bit(self.at.on.val().index(), self.on.val());
    }
}
