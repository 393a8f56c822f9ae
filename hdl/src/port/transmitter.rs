//! From bytes to a serial line.

use hsc_regmap::uart::FRAME_BITS;
use rust_hdl::prelude::*;

use crate::parts::{Interval, Parameter};

/// Sends an 8N1 frame for each clock in which `valid` and `ready` are both high.
#[derive(LogicBlock, Settle, Default)]
pub struct Transmitter {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub valid: Signal<In, Bit>,
    pub data: Signal<In, Bits<8>>,
    pub ready: Signal<Out, Bit>,
    pub line: Signal<Out, Bit>,

    bit_end: Interval,
    /// The frame, inverted, so that registers which power up as zero leave the line idle.
    lows: DFF<Bits<9>>,
    bits_left: DFF<Bits<4>>,
    frame_bits: Parameter<Bits<4>>,
}

impl Transmitter {
    pub fn new(clocks_per_bit: u32) -> Self {
        Self {
            bit_end: Interval::new(clocks_per_bit, clocks_per_bit),
            frame_bits: Parameter::new(FRAME_BITS),
            ..Self::default()
        }
    }
}

impl Logic for Transmitter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, lows, bits_left);
        clock!(self, clock, bit_end);
        self.line.next = !self.lows.q.val().get_bit(0);
        self.ready.next = !self.bits_left.q.val().any();
        self.bit_end.restart.next = !self.bits_left.q.val().any();

        if self.bits_left.q.val().any() {
            if self.bit_end.due.val() {
                self.lows.d.next = self.lows.q.val() >> 1;
                self.bits_left.d.next = self.bits_left.q.val() - 1;
            }
        } else if self.valid.val() {
            self.lows.d.next = (bit_cast::<9, 8>(!self.data.val()) << 1) | 1;
            self.bits_left.d.next = self.frame_bits.val();
        }

        if self.reset.val() {
            self.lows.d.next = 0.into();
            self.bits_left.d.next = 0.into();
        }
    }
}
