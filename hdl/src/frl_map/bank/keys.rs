//! Comparing keys.

use rust_hdl::prelude::*;

use crate::parts::Parameter;
use crate::record::Key;

/// Whether two keys are one. Combinational.
#[derive(LogicBlock, Settle, Default)]
pub struct SameKey<const I: usize, const A: usize> {
    pub one: Signal<In, Key<I, A>>,
    pub other: Signal<In, Key<I, A>>,
    pub same: Signal<Out, Bit>,
}

impl<const I: usize, const A: usize> Logic for SameKey<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        self.same.next = self.one.val().src == self.other.val().src
            && self.one.val().dst == self.other.val().dst
            && self.one.val().kind == self.other.val().kind
            && self.one.val().base == self.other.val().base;
    }
}

/// Gives the key whose bit is high, with less depth than a choice by priority. Combinational.
#[derive(LogicBlock, Settle, Default)]
pub struct OneKey<const I: usize, const A: usize> {
    pub key: [Signal<In, Key<I, A>>; 8],
    /// Exactly one bit is high.
    pub which: Signal<In, Bits<8>>,
    pub chosen: Signal<Out, Key<I, A>>,

    term: Signal<Local, Key<I, A>>,
    nothing: Parameter<Key<I, A>>,
}

impl<const I: usize, const A: usize> Logic for OneKey<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        self.chosen.next = self.nothing.val();
        for i in 0..8 {
            self.term.next = self.nothing.val();
            if self.which.val().get_bit(i) {
                self.term.next = self.key[i].val();
            }
            self.chosen.next.src = self.chosen.val().src | self.term.val().src;
            self.chosen.next.dst = self.chosen.val().dst | self.term.val().dst;
            self.chosen.next.kind = self.chosen.val().kind | self.term.val().kind;
            self.chosen.next.base = self.chosen.val().base | self.term.val().base;
        }
    }
}

/// Keeps the keys of the accesses in a pipeline, and compares each with the three ahead of it.
#[derive(LogicBlock, Settle, Default)]
pub struct Recent<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    /// The key that is in step 0 in the next clock.
    pub key: Signal<In, Key<I, A>>,
    /// The key in each step. Those past step 3 may since have become residents.
    pub step: [Signal<Out, Key<I, A>>; 8],
    /// Bit n: the key in step 2 is that of the access that is n + 1 clocks ahead.
    pub repeats: Signal<Out, Bits<3>>,

    held: [DFF<Key<I, A>>; 8],
    compare: [SameKey<I, A>; 3],
    repeating: DFF<Bits<3>>,
    same: Signal<Local, Bits<3>>,
}

impl<const I: usize, const A: usize> Logic for Recent<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, repeating);
        self.held[0].d.next = self.key.val();
        for i in 0..7 {
            self.held[i + 1].d.next = self.held[i].q.val();
        }
        for i in 0..8 {
            self.held[i].clock.next = self.clock.val();
            self.step[i].next = self.held[i].q.val();
        }

        self.same.next = 0.into();
        for i in 0..3 {
            self.compare[i].one.next = self.held[1].q.val();
            self.compare[i].other.next = self.held[i + 2].q.val();
            self.same.next = self.same.val().replace_bit(i, self.compare[i].same.val());
        }
        self.repeating.d.next = self.same.val();
        self.repeats.next = self.repeating.q.val();
    }
}
