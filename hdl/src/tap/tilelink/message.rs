//! The beats of TileLink's messages.

use hsc_regmap::Build;
use rust_hdl::prelude::*;

use crate::bundle;
use crate::event::COST_BITS;
use crate::parts::Parameter;
use crate::tap::bus::{Beats, SOURCE_BITS, burst_bits};

bundle! {
    /// What channel A or D shows at one edge.
    pub struct Beat {
        valid: Bit,
        ready: Bit,
        opcode: Bits<3>,
        size: Bits<4>,
        source: Bits<SOURCE_BITS>,
    }
}

/// The beats that follow the first in a message with data. Combinational.
#[derive(LogicBlock, Settle, Default)]
pub struct Length {
    /// The message has two to this power of bytes.
    pub size: Signal<In, Bits<4>>,
    /// Zero if they fit the data bus.
    pub more: Signal<Out, Bits<COST_BITS>>,

    ones: Parameter<Bits<COST_BITS>>,
    word_size: Parameter<Bits<4>>,
}

impl Length {
    /// With the counter for such messages.
    pub fn new(build: &Build) -> (Self, Beats) {
        let word_size = (build.bus.data_bits / 8).ilog2();
        let most_size = (1_u32 << burst_bits(build)) - 1;
        let (ones, beats) = (Parameter::new(u16::MAX), most_size.saturating_sub(word_size));
        (Self { ones, word_size: Parameter::new(word_size), ..Self::default() }, Beats::new(beats))
    }
}

impl Logic for Length {
    #[hdl_gen]
    fn update(&mut self) {
        self.more.next = !(self.ones.val() << self.size.val()) >> self.word_size.val();
    }
}
