//! A static counter and its three control registers.

use hsc_regmap::reg::stat_control;
use rust_hdl::prelude::*;

use super::matcher::Fired;
use crate::constants;
use crate::record::COUNT_BITS;

constants! {
    struct Places {
        source: 5 = stat_control::SOURCE.lsb,
        global: 5 = stat_control::GLOBAL.lsb,
        valid: 5 = stat_control::VALID.lsb,
    }
}

/// Names an event entry or a global event. `fires` follows `fired` one clock later.
#[derive(LogicBlock, Settle, Default)]
struct Control {
    clock: Signal<In, Clock>,
    reset: Signal<In, Bit>,
    load: Signal<In, Bit>,
    word: Signal<In, Bits<32>>,
    fired: Signal<In, Fired>,
    fires: Signal<Out, Bit>,

    valid: DFF<Bit>,
    is_global: DFF<Bit>,
    source: DFF<Bits<4>>,
    named: DFF<Bit>,
    at: Places,
}

impl Logic for Control {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, valid, is_global, source, named);
        self.fires.next = self.named.q.val();
        if self.is_global.q.val() {
            self.named.d.next = self.fired.val().global.valid
                && self.fired.val().global.number == self.source.q.val();
        } else {
            self.named.d.next = self.fired.val().entry.valid
                && self.fired.val().entry.number == self.source.q.val();
        }
        if self.load.val() {
            self.valid.d.next = self.word.val().get_bit(self.at.valid.val().index());
            self.is_global.d.next = self.word.val().get_bit(self.at.global.val().index());
            self.source.d.next = self.word.val().get_bits::<4>(self.at.source.val().index());
        }
        if self.reset.val() {
            self.valid.d.next = false;
        }
        if self.reset.val() || !self.valid.q.val() {
            self.named.d.next = false;
        }
    }
}

/// Two clocks after `fired`, `count` has it and `overflowed` is high if it was the 65535th.
#[derive(LogicBlock, Settle, Default)]
pub struct Counter {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub load_enable: Signal<In, Bit>,
    pub load_disable: Signal<In, Bit>,
    pub load_count: Signal<In, Bit>,
    pub word: Signal<In, Bits<32>>,
    pub fired: Signal<In, Fired>,
    /// Only while no event is under way.
    pub clear: Signal<In, Bit>,
    pub count: Signal<Out, Bits<COUNT_BITS>>,
    pub on: Signal<Out, Bit>,
    pub overflowed: Signal<Out, Bit>,

    /// Enable, disable and count.
    control: [Control; 3],
    value: DFF<Bits<COUNT_BITS>>,
    off: DFF<Bit>,
    wrapped: DFF<Bit>,
    at: Places,
}

impl Logic for Counter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, value, off, wrapped);
        for i in 0..3 {
            self.control[i].clock.next = self.clock.val();
            self.control[i].reset.next = self.reset.val();
            self.control[i].word.next = self.word.val();
            self.control[i].fired.next = self.fired.val();
        }
        self.control[0].load.next = self.load_enable.val();
        self.control[1].load.next = self.load_disable.val();
        self.control[2].load.next = self.load_count.val();
        self.count.next = self.value.q.val();
        self.on.next = !self.off.q.val();
        self.overflowed.next = self.wrapped.q.val();

        self.wrapped.d.next = false;
        if self.control[2].fires.val() && !self.off.q.val() {
            self.value.d.next = self.value.q.val() + 1;
            // The count is never 65535, so its upper bits are all ones only at 65534.
            if self.value.q.val().get_bits::<15>(1).all() {
                self.value.d.next = 0.into();
                self.wrapped.d.next = true;
            }
        }
        if self.load_enable.val() {
            self.off.d.next = self.word.val().get_bit(self.at.valid.val().index());
        } else if self.control[1].fires.val() {
            self.off.d.next = true;
        } else if self.control[0].fires.val() {
            self.off.d.next = false;
        }

        if self.clear.val() || self.reset.val() {
            self.value.d.next = 0.into();
        }
        if self.reset.val() {
            self.off.d.next = false;
            self.wrapped.d.next = false;
        }
    }
}
