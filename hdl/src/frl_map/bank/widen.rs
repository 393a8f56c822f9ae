//! From a fine entry's tally to a coarse one's.

use hsc_regmap::Metrics;
use rust_hdl::prelude::*;

use crate::frl_map::token::{
    COARSE_COUNT, COARSE_SUM, CoarseTally, FINE_COUNT, FINE_SUM, FineTally,
};
use crate::parts::Parameter;

/// Gives the same numbers with more bits, or zeros. Combinational.
#[derive(LogicBlock, Settle, Default)]
pub struct Widen {
    pub fine: Signal<In, FineTally>,
    /// Otherwise the result is zeros.
    pub wanted: Signal<In, Bit>,
    pub coarse: Signal<Out, CoarseTally>,

    has_bytes: Parameter<Bit>,
    has_latency: Parameter<Bit>,
}

impl Widen {
    /// What is not among `metrics` is zero too, so that synthesis drops it from a RAM.
    pub fn new(metrics: Metrics) -> Self {
        Self {
            has_bytes: Parameter::flag(metrics.has_bytes()),
            has_latency: Parameter::flag(metrics.has_latency()),
            ..Self::default()
        }
    }
}

impl Logic for Widen {
    #[hdl_gen]
    fn update(&mut self) {
        self.coarse.next.count = 0.into();
        self.coarse.next.bytes = 0.into();
        self.coarse.next.timed = 0.into();
        self.coarse.next.latency = 0.into();
        self.coarse.next.waited = 0.into();
        self.coarse.next.longest = 0.into();
        if self.wanted.val() {
            self.coarse.next.count = bit_cast::<COARSE_COUNT, FINE_COUNT>(self.fine.val().count);
        }
        if self.wanted.val() && self.has_bytes.val() {
            self.coarse.next.bytes = bit_cast::<COARSE_SUM, FINE_SUM>(self.fine.val().bytes);
        }
        if self.wanted.val() && self.has_latency.val() {
            self.coarse.next.timed = bit_cast::<COARSE_COUNT, FINE_COUNT>(self.fine.val().timed);
            self.coarse.next.latency = bit_cast::<COARSE_SUM, FINE_SUM>(self.fine.val().latency);
            self.coarse.next.waited = bit_cast::<COARSE_SUM, FINE_SUM>(self.fine.val().waited);
            self.coarse.next.longest = self.fine.val().longest;
        }
    }
}
