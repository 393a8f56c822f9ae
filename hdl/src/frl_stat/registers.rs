//! FRL_stat's page of the register map.

use hsc_regmap::Profile;
use hsc_regmap::reg::{
    stat_live, stat_overflow, stat_overflow_seen, stat_page, stat_timer_event, stat_timer_period,
};
use rust_hdl::prelude::*;

use super::ENTRIES;
use super::tables::{Load, Tables};
use crate::constants;
use crate::register_bus::{Access, Page, RegisterTarget, Setting};

constants! {
    struct Map {
        live: 15 = stat_live::OFFSET / 4,
        index: 15 = ENTRIES as u16 - 1,
        overflow: 15 = stat_overflow::OFFSET / 4,
        first: 16 = 1_u8,
    }
}

constants! {
    struct Places {
        timer_event: 5 = stat_timer_event::NUMBER.lsb,
        index: 5 = stat_overflow::INDEX.lsb,
        timer_overrun: 5 = stat_overflow::TIMER_OVERRUN.lsb,
        overflows: 5 = stat_overflow::OVERFLOWS.lsb,
        overflows_seen: 5 = stat_overflow_seen::OVERFLOWS.lsb,
    }
}

/// The tables, the live counters, the timer's settings and the overflow interrupt.
#[derive(LogicBlock, Settle, Default)]
pub struct Registers {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub bus: RegisterTarget,
    /// Protects the tables and the timer.
    pub locked: Signal<In, Bit>,
    pub load: Signal<Out, Load>,
    pub look: Signal<Out, Bits<ENTRIES>>,
    pub live: Signal<In, Bits<32>>,
    pub timer_period: Signal<Out, Bits<32>>,
    pub timer_event: Signal<Out, Bits<4>>,
    pub timer_overrun: Signal<In, Bit>,
    /// The record of `counter`'s overflow leaves in this clock.
    pub overflow: Signal<In, Bit>,
    pub counter: Signal<In, Bits<4>>,
    /// The counter that overflowed last.
    pub overflow_index: Signal<Out, Bits<4>>,

    page: Page,
    tables: Tables,
    period: Setting,
    event: Setting,
    seen: Setting,
    looking: DFF<Bits<ENTRIES>>,
    live_answer: DFF<Bits<32>>,
    overflows: DFF<Bits<16>>,
    index: DFF<Bits<4>>,
    raised: DFF<Bit>,
    unlocked: Signal<Local, Access>,
    value: Signal<Local, Bits<32>>,
    map: Map,
    at: Places,
}

impl Registers {
    pub fn new(profile: Profile) -> Self {
        Self {
            page: Page::at(stat_page::OFFSET),
            tables: Tables::new(profile),
            period: Setting::new(stat_timer_period::REGISTER),
            event: Setting::new(stat_timer_event::REGISTER),
            seen: Setting::new(stat_overflow_seen::REGISTER),
            ..Self::default()
        }
    }
}

impl Logic for Registers {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, looking, live_answer, overflows, index, raised);
        clock!(self, clock, page, tables, period, event, seen);
        self.page.request.next = self.bus.request.val();
        self.unlocked.next = self.page.access.val();
        self.unlocked.next.write =
            self.page.access.val().write && self.page.access.val().mask.all() && !self.locked.val();

        self.tables.reset.next = self.reset.val();
        self.tables.access.next = self.unlocked.val();
        self.load.next = self.tables.load.val();
        self.period.reset.next = self.reset.val();
        self.period.access.next = self.unlocked.val();
        self.timer_period.next = self.period.word.val();
        self.event.reset.next = self.reset.val();
        self.event.access.next = self.unlocked.val();
        self.timer_event.next =
            self.event.word.val().get_bits::<4>(self.at.timer_event.val().index());

        self.looking.d.next = 0.into();
        if self.unlocked.val().read
            && (self.unlocked.val().address & !self.map.index.val()) == self.map.live.val()
        {
            self.looking.d.next =
                self.map.first.val() << self.unlocked.val().address.get_bits::<4>(0);
        }
        self.look.next = self.looking.q.val();
        self.live_answer.d.next = self.live.val();

        self.seen.reset.next = self.reset.val();
        self.seen.access.next = self.page.access.val();
        if self.overflow.val() {
            self.overflows.d.next = self.overflows.q.val() + 1;
            self.index.d.next = self.counter.val();
        }
        self.raised.d.next = self.overflows.q.val()
            != self.seen.word.val().get_bits::<16>(self.at.overflows_seen.val().index());
        self.bus.interrupt.next = self.raised.q.val();
        self.overflow_index.next = self.index.q.val();

        self.value.next = self.period.value.val() | self.event.value.val() | self.seen.value.val();
        if self.unlocked.val().address == self.map.overflow.val() {
            self.value.next = ((bit_cast::<32, 16>(self.overflows.q.val())
                << self.at.overflows.val())
                | (bit_cast::<32, 4>(self.index.q.val()) << self.at.index.val()))
            .replace_bit(self.at.timer_overrun.val().index(), self.timer_overrun.val());
        }
        self.page.value.next = self.value.val();
        self.bus.read_data.next =
            self.page.read_data.val() | self.tables.read_data.val() | self.live_answer.q.val();

        if self.reset.val() {
            self.overflows.d.next = 0.into();
            self.index.d.next = 0.into();
            self.raised.d.next = false;
        }
    }
}
