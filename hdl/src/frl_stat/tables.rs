//! The host's view of FRL_stat's tables.

use hsc_regmap::Profile;
use hsc_regmap::reg::{
    stat_count, stat_disable, stat_enable, stat_event, stat_page, stat_page_high,
};
use rust_hdl::prelude::*;

use super::ENTRIES;
use crate::parts::{Parameter, Ram};
use crate::register_bus::{ADDRESS_BITS, Access};
use crate::{bundle, constants};

const TABLES: usize = 6;

bundle! {
    /// A word for one entry: at most one bit of the six selects is high.
    pub struct Load {
        page: Bits<ENTRIES>,
        page_high: Bits<ENTRIES>,
        event: Bits<ENTRIES>,
        enable: Bits<ENTRIES>,
        stop: Bits<ENTRIES>,
        count: Bits<ENTRIES>,
        /// Without the bits that the profile lacks.
        word: Bits<32>,
    }
}

constants! {
    struct Fixed {
        first: 16 = 1_u8,
        index: 15 = ENTRIES as u16 - 1,
    }
}

/// Decodes writes to the tables, and reads them back from a copy in RAM: a multiplexer over the
/// entries themselves would be half as large as the monitor.
#[derive(LogicBlock, Settle, Default)]
pub struct Tables {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub access: Signal<In, Access>,
    /// Two clocks after `access`, or zero.
    pub read_data: Signal<Out, Bits<32>>,
    /// One clock after `access`.
    pub load: Signal<Out, Load>,

    copy: Ram<Bits<32>>,
    /// The entries written since the reset, which leaves the RAM alone.
    written: [DFF<Bits<ENTRIES>>; TABLES],
    select: [DFF<Bits<ENTRIES>>; TABLES],
    word: DFF<Bits<32>>,
    found: DFF<Bit>,
    answer: DFF<Bits<32>>,
    entry: Signal<Local, Bits<ENTRIES>>,
    kept: Signal<Local, Bits<32>>,
    in_tables: Signal<Local, Bit>,
    base: [Parameter<Bits<ADDRESS_BITS>>; TABLES],
    fields: [Parameter<Bits<32>>; TABLES],
    /// The VALID bit, or nothing where a table has none.
    valid: [Parameter<Bits<32>>; TABLES],
    fixed: Fixed,
}

impl Tables {
    pub fn new(profile: Profile) -> Self {
        let node = stat_page::NODE.put((1 << profile.static_node_bits) - 1);
        let high_bits =
            profile.static_address_bits - stat_event::LOWER.width - stat_page::PAGE.width;
        let whole = |register: hsc_regmap::Register| (register.offset, register.mask());
        let tables = [
            (stat_page::OFFSET, stat_page::REGISTER.mask() & !stat_page::NODE.mask() | node),
            (stat_page_high::OFFSET, ((1_u64 << high_bits) - 1) as u32),
            whole(stat_event::REGISTER),
            whole(stat_enable::REGISTER),
            whole(stat_disable::REGISTER),
            whole(stat_count::REGISTER),
        ];
        let valid =
            |offset| if offset == stat_page_high::OFFSET { 0 } else { stat_page::VALID.mask() };
        Self {
            copy: Ram::new((TABLES * ENTRIES).next_power_of_two()),
            base: tables.map(|(offset, _)| Parameter::new(offset / 4)),
            fields: tables.map(|(_, fields)| Parameter::new(fields)),
            valid: tables.map(|(offset, _)| Parameter::new(valid(offset))),
            ..Self::default()
        }
    }
}

impl Logic for Tables {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, word, found, answer);
        self.entry.next = self.fixed.first.val() << self.access.val().address.get_bits::<4>(0);
        self.kept.next = 0.into();
        self.in_tables.next = false;
        self.found.d.next = false;
        for table in 0..TABLES {
            self.select[table].clock.next = self.clock.val();
            self.select[table].d.next = 0.into();
            self.written[table].clock.next = self.clock.val();
            self.written[table].d.next = self.written[table].q.val();
            if (self.access.val().address & !self.fixed.index.val()) == self.base[table].val() {
                self.in_tables.next = true;
                self.found.d.next = self.access.val().read
                    && (self.written[table].q.val() & self.entry.val()).any();
                if (self.access.val().data & self.valid[table].val()) == self.valid[table].val() {
                    self.kept.next = self.access.val().data & self.fields[table].val();
                }
                if self.access.val().write {
                    self.select[table].d.next = self.entry.val();
                    self.written[table].d.next = self.written[table].q.val() | self.entry.val();
                }
            }
            if self.reset.val() {
                self.select[table].d.next = 0.into();
                self.written[table].d.next = 0.into();
            }
        }

        self.word.d.next = self.kept.val();
        self.load.next.word = self.word.q.val();
        self.load.next.page = self.select[0].q.val();
        self.load.next.page_high = self.select[1].q.val();
        self.load.next.event = self.select[2].q.val();
        self.load.next.enable = self.select[3].q.val();
        self.load.next.stop = self.select[4].q.val();
        self.load.next.count = self.select[5].q.val();

        self.copy.write_clock.next = self.clock.val();
        self.copy.write_enable.next = self.access.val().write && self.in_tables.val();
        self.copy.write_address.next = bit_cast::<16, ADDRESS_BITS>(self.access.val().address);
        self.copy.write_data.next = self.kept.val();
        self.copy.read_clock.next = self.clock.val();
        self.copy.read_enable.next = true;
        self.copy.read_address.next = bit_cast::<16, ADDRESS_BITS>(self.access.val().address);
        self.answer.d.next = 0.into();
        if self.found.q.val() {
            self.answer.d.next = self.copy.read_data.val();
        }
        self.read_data.next = self.answer.q.val();
    }
}
