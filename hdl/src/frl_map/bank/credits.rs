//! How firmly each resident of a way holds its slot.

use hsc_regmap::Shape;
use rust_hdl::prelude::*;

use super::store::{Route, Store};
use crate::constants;

const BITS: usize = Shape::SAFE.ilog2() as usize + 1;

constants! {
    struct Rules {
        safe: 11 = Shape::SAFE,
        /// A resident has one of these bits, and a rich one all of the next.
        used: 11 = Shape::SAFE | Shape::SAFE >> 1,
        rich: 11 = Shape::RICH,
        gain: 11 = Shape::GAIN,
        minus_one: 11 = 2 * Shape::SAFE - 1,
        weak: 11 = Shape::SAFE - 1,
        new: 11 = Shape::SAFE - 1 + Shape::GAIN,
    }
}

/// A resident gains with each hit, and loses with each event that finds no entry in any way.
#[derive(LogicBlock, Settle, Default)]
pub struct Credits {
    pub clock: Signal<In, Clock>,
    pub route: Signal<In, Route>,
    /// In step 2: the slot is in use, but for what the access in step 3 does.
    pub in_use: Signal<Out, Bit>,
    /// In step 3, like all that follow: the resident is not to be displaced.
    pub safe: Signal<Out, Bit>,
    /// The access has the resident's key.
    pub hit: Signal<In, Bit>,
    /// It is an event that is looked up.
    pub asks: Signal<In, Bit>,
    /// It is such an event, and no way has its key.
    pub missed: Signal<In, Bit>,
    /// The resident goes.
    pub claim: Signal<In, Bit>,
    /// With `claim`: an event takes its place. One that was not looked up is the first to go again.
    pub fill: Signal<In, Bit>,

    store: Store<BITS>,
    credit: DFF<Bits<BITS>>,
    step: Signal<Local, Bits<BITS>>,
    rich: Signal<Local, Bit>,
    rule: Rules,
}

impl Credits {
    pub fn new(slot_bits: u32) -> Self {
        Self { store: Store::new(slot_bits), ..Self::default() }
    }
}

impl Logic for Credits {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, credit);
        clock!(self, clock, store);
        self.store.route.next = self.route.val();
        self.in_use.next = (self.store.waiting.val() & self.rule.used.val()).any();
        self.credit.d.next = self.store.arriving.val();
        self.safe.next = (self.credit.q.val() & self.rule.safe.val()).any();
        self.rich.next = (self.credit.q.val() & self.rule.rich.val()) == self.rule.rich.val();

        // The adder waits for no decision.
        self.step.next = self.rule.minus_one.val();
        if self.hit.val() {
            self.step.next = self.rule.gain.val();
        }
        self.store.result.next = self.credit.q.val();
        if (self.asks.val() && self.hit.val() && !self.rich.val())
            || (self.missed.val() && self.safe.val())
        {
            self.store.result.next = self.credit.q.val() + self.step.val();
        }
        if self.claim.val() {
            self.store.result.next = 0.into();
            if self.asks.val() {
                self.store.result.next = self.rule.new.val();
            } else if self.fill.val() {
                self.store.result.next = self.rule.weak.val();
            }
        }
    }
}
