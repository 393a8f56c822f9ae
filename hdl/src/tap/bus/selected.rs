//! The bytes that a beat selects.

use hsc_regmap::Build;
use rust_hdl::prelude::*;

use crate::event::COST_BITS;
use crate::parts::Fitted;

/// The bytes of the widest data bus.
pub const MOST_SELECTS: usize = 128;

/// Counts the high bits of a byte mask. Combinational.
#[derive(LogicBlock, Settle, Default)]
pub struct Selected {
    /// A bit for each byte of the data bus.
    pub selects: Signal<In, Bits<MOST_SELECTS>>,
    /// How many are high.
    pub bytes: Signal<Out, Bits<COST_BITS>>,

    sum: Signal<Local, Bits<8>>,
    _width: usize,
}

impl Selected {
    /// One if the build measures bytes.
    pub fn fitted(build: &Build) -> Fitted<Self> {
        let _width = build.bus.data_bits as usize / 8;
        Fitted::when(build.metrics.has_bytes(), || Self { _width, ..Self::default() })
    }
}

impl Logic for Selected {
    #[hdl_gen]
    fn update(&mut self) {
        self.sum.next = 0.into();
        for select in 0..self._width {
            self.sum.next = self.sum.val() + self.selects.val().get_bit(select);
        }
        self.bytes.next = bit_cast::<COST_BITS, 8>(self.sum.val());
    }
}
