//! The checksum of the bytes on a serial line.

use hsc_regmap::uart::POLYNOMIAL;
use rust_hdl::prelude::*;

use crate::constants;

constants! {
    struct Crc {
        polynomial: 32 = POLYNOMIAL,
        start: 32 = u32::MAX,
    }
}

/// Takes a bit in each clock: a byte lasts eighty clocks or more, and a bit at a time is smallest.
#[derive(LogicBlock, Settle, Default)]
pub struct Checksum {
    pub clock: Signal<In, Clock>,
    /// Forgets all earlier bytes, but not one that comes in this clock.
    pub restart: Signal<In, Bit>,
    pub valid: Signal<In, Bit>,
    pub data: Signal<In, Bits<8>>,
    /// The last byte is not all in `sum` yet.
    pub busy: Signal<Out, Bit>,
    pub sum: Signal<Out, Bits<32>>,

    remainder: DFF<Bits<32>>,
    /// The bits that are left, below a one that marks their end.
    queue: DFF<Bits<9>>,
    shifting: Signal<Local, Bit>,
    crc: Crc,
}

impl Logic for Checksum {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, remainder, queue);
        self.shifting.next = self.queue.q.val().get_bits::<8>(1).any();
        self.busy.next = self.shifting.val();
        self.sum.next = self.remainder.q.val();

        if self.shifting.val() {
            self.queue.d.next = self.queue.q.val() >> 1;
            self.remainder.d.next = self.remainder.q.val() >> 1;
            if self.remainder.q.val().get_bit(0) != self.queue.q.val().get_bit(0) {
                self.remainder.d.next = (self.remainder.q.val() >> 1) ^ self.crc.polynomial.val();
            }
        }
        if self.restart.val() {
            self.remainder.d.next = self.crc.start.val();
        }
        if self.valid.val() {
            self.queue.d.next = bit_cast::<9, 8>(self.data.val()) | 0x100;
        }
    }
}
