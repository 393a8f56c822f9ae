//! The four totals of the counting law, and what FRL_stat has missed.

use hsc_regmap::reg::{self, snapshot};
use hsc_regmap::{Build, code};
use rust_hdl::prelude::*;

use crate::parts::Parameter;
use crate::register_bus::{ADDRESS_BITS, Access};
use crate::{bundle, constants};

const HIGH_BITS: usize = code::TOTAL_BITS as usize - 32;

bundle! {
    /// The events of one clock.
    pub struct Increase {
        counted: Bits<16>,
        filtered: Bits<16>,
        /// The sum of those two, which a counter of one event a clock has without an adder.
        judged: Bits<16>,
        lost: Bits<16>,
        /// Read only with FRL_stat beside another counter.
        static_lost: Bits<16>,
    }
}

/// A total, and its copy that the host reads.
#[derive(LogicBlock, Settle, Default)]
pub struct Total {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// Is in the total two clocks later.
    pub add: Signal<In, Bits<16>>,
    /// Makes the copy at this edge.
    pub copy: Signal<In, Bit>,
    /// A register's word address.
    pub address: Signal<In, Bits<ADDRESS_BITS>>,
    /// The word of the copy that lies there, or zero.
    pub value: Signal<Out, Bits<32>>,

    step: DFF<Bits<16>>,
    low: DFF<Bits<32>>,
    high: DFF<Bits<HIGH_BITS>>,
    copied_low: DFF<Bits<32>>,
    copied_high: DFF<Bits<HIGH_BITS>>,
    sum: Signal<Local, Bits<32>>,
    low_address: Parameter<Bits<ADDRESS_BITS>>,
    start_low: Parameter<Bits<32>>,
    start_high: Parameter<Bits<HIGH_BITS>>,
}

impl Total {
    pub fn new(offset: u32, start: u64) -> Self {
        Self {
            low_address: Parameter::new(offset / 4),
            start_low: Parameter::new(start as u32),
            start_high: Parameter::new((start >> 32) & ((1 << HIGH_BITS) - 1)),
            ..Self::default()
        }
    }
}

impl Logic for Total {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, step, low, high, copied_low, copied_high);
        self.step.d.next = self.add.val();
        self.sum.next = self.low.q.val() + bit_cast::<32, 16>(self.step.q.val());
        self.low.d.next = self.sum.val();
        if self.low.q.val().get_bit(31) && !self.sum.val().get_bit(31) {
            self.high.d.next = self.high.q.val() + 1;
        }
        if self.copy.val() {
            self.copied_low.d.next = self.low.q.val();
            self.copied_high.d.next = self.high.q.val();
        }

        self.value.next = 0.into();
        if self.address.val() == self.low_address.val() {
            self.value.next = self.copied_low.q.val();
        } else if self.address.val() == self.low_address.val() + 1 {
            self.value.next = bit_cast::<32, HIGH_BITS>(self.copied_high.q.val());
        }

        if self.reset.val() {
            self.step.d.next = 0.into();
            self.low.d.next = self.start_low.val();
            self.high.d.next = self.start_high.val();
            self.copied_low.d.next = 0.into();
            self.copied_high.d.next = 0.into();
        }
    }
}

constants! {
    struct Map {
        snapshot: 15 = snapshot::OFFSET / 4,
        key: 32 = snapshot::KEY.put(code::KEY),
        sequence_at: 5 = snapshot::SEQUENCE.lsb,
    }
}

/// Adds each event to `seen` and to one other total in the same clock, and copies all in the
/// same clock, so every snapshot keeps the law.
#[derive(LogicBlock, Settle, Default)]
pub struct Totals {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub increase: Signal<In, Increase>,
    pub access: Signal<In, Access>,
    pub value: Signal<Out, Bits<32>>,
    /// The totals are copied at this edge.
    pub copy: Signal<Out, Bit>,

    sequence: DFF<Bits<8>>,
    /// Seen, counted, filtered, lost, and perhaps `static_lost`.
    total: Vec<Total>,
    asked: Signal<Local, Bits<8>>,
    map: Map,
}

impl Totals {
    pub fn new(build: &Build, has_static_lost: bool) -> Self {
        let mut total = vec![
            Total::new(reg::seen::OFFSET, build.totals_start),
            Total::new(reg::counted::OFFSET, build.totals_start),
            Total::new(reg::filtered::OFFSET, 0),
            Total::new(reg::lost::OFFSET, 0),
        ];
        total.extend(has_static_lost.then(|| Total::new(reg::static_lost::OFFSET, 0)));
        Self { total, ..Self::default() }
    }
}

impl Logic for Totals {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, sequence);
        self.asked.next = self.access.val().data.get_bits::<8>(self.map.sequence_at.val().index());
        self.copy.next = false;
        self.value.next = 0.into();
        if self.access.val().address == self.map.snapshot.val() {
            self.value.next = self.map.key.val()
                | (bit_cast::<32, 8>(self.sequence.q.val()) << self.map.sequence_at.val());
            if self.access.val().keyed {
                self.copy.next = self.asked.val() != self.sequence.q.val();
                self.sequence.d.next = self.asked.val();
            }
        }

        self.total[0].add.next = self.increase.val().lost + self.increase.val().judged;
        self.total[1].add.next = self.increase.val().counted;
        self.total[2].add.next = self.increase.val().filtered;
        self.total[3].add.next = self.increase.val().lost;
        for i in 4..self.total.len() {
            self.total[i].add.next = self.increase.val().static_lost;
        }
        for i in 0..self.total.len() {
            self.total[i].clock.next = self.clock.val();
            self.total[i].reset.next = self.reset.val();
            self.total[i].copy.next = self.copy.val();
            self.total[i].address.next = self.access.val().address;
            self.value.next = self.value.val() | self.total[i].value.val();
        }

        if self.reset.val() {
            self.sequence.d.next = 0.into();
        }
    }
}
