//! From a sample to a token.

use hsc_regmap::{Build, Shape};
use rust_hdl::prelude::*;

use super::options::Choices;
use super::token::Token;
use super::trim::Trim;
use super::watch::Marks;
use crate::event::Sample;
use crate::kind::KindOf;
use crate::parts::Parameter;
use crate::type_mask::TypeMask;

/// Looks at a sample in the clock after it came, and gives its token two clocks after that.
#[derive(LogicBlock, Settle, Default)]
pub struct Lane<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    /// Drops the samples on their way.
    pub reset: Signal<In, Bit>,
    pub sample: Signal<In, Sample<I, A>>,
    /// Those of the sample's own clock.
    pub choices: Signal<In, Choices>,
    /// A clock later, like the next three.
    pub kept: Signal<In, Bits<A>>,
    pub marks: Signal<In, Marks<A>>,
    pub source: Signal<Out, Bits<8>>,
    pub ignored: Signal<In, Bit>,
    /// Two clocks later, like the next three: the event is at the address that starts the counting.
    pub starts: Signal<Out, Bit>,
    /// It is at the one that stops it.
    pub stops: Signal<Out, Bit>,
    pub running: Signal<In, Bit>,
    /// There is an event, which may be counted.
    pub event_is_next: Signal<Out, Bit>,
    /// An event is on its way to `token` or `filtered`.
    pub busy: Signal<Out, Bit>,
    pub token: Signal<Out, Token<I, A>>,
    /// In place of a token.
    pub filtered: Signal<Out, Bit>,

    taken: DFF<Sample<I, A>>,
    chosen: DFF<Choices>,
    type_mask: TypeMask,
    kind_of: KindOf,
    made: DFF<Token<I, A>>,
    wanted: DFF<Bit>,
    early: DFF<Bit>,
    late: DFF<Bit>,
    at_start: DFF<Bit>,
    at_stop: DFF<Bit>,
    given: DFF<Token<I, A>>,
    left_out: DFF<Bit>,
    counts: Signal<Local, Bit>,
    trim: Trim<I, A>,
    has_bytes: Parameter<Bit>,
    has_latency: Parameter<Bit>,
}

impl<const I: usize, const A: usize> Lane<I, A> {
    pub fn new(build: &Build) -> Self {
        Self {
            trim: Trim::new(&Shape::of(build), 0),
            has_bytes: Parameter::flag(build.metrics.has_bytes()),
            has_latency: Parameter::flag(build.metrics.has_latency()),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for Lane<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, taken, chosen, made, wanted, early, late, at_start, at_stop);
        dff_setup!(self, clock, given, left_out);
        self.taken.d.next = self.sample.val();
        self.taken.d.next.valid =
            self.sample.val().valid && self.choices.val().enabled && self.choices.val().selected;
        self.trim.whole.next.src = self.sample.val().event.src;
        self.trim.whole.next.dst = self.sample.val().event.dst;
        self.trim.whole.next.kind = 0.into();
        self.trim.whole.next.base = self.sample.val().event.addr;
        self.taken.d.next.event.src = self.trim.trimmed.val().src;
        self.taken.d.next.event.dst = self.trim.trimmed.val().dst;
        self.taken.d.next.event.addr = self.trim.trimmed.val().base;
        if !self.has_bytes.val() {
            self.taken.d.next.cost.bytes = 0.into();
        }
        if !self.has_latency.val() {
            self.taken.d.next.cost.timed = false;
            self.taken.d.next.cost.latency = 0.into();
            self.taken.d.next.cost.waited = 0.into();
        }
        self.chosen.d.next = self.choices.val();

        self.source.next = bit_cast::<8, I>(self.taken.q.val().event.src);
        self.type_mask.mask.next = self.chosen.q.val().types;
        self.type_mask.transaction.next = self.taken.q.val().event.type_;
        self.wanted.d.next = self.type_mask.passes.val() && !self.ignored.val();
        self.early.d.next =
            self.chosen.q.val().window && self.taken.q.val().event.addr < self.marks.val().first;
        self.late.d.next =
            self.chosen.q.val().window && self.taken.q.val().event.addr > self.marks.val().last;
        self.at_start.d.next =
            self.taken.q.val().valid && self.taken.q.val().event.addr == self.marks.val().start;
        self.at_stop.d.next =
            self.taken.q.val().valid && self.taken.q.val().event.addr == self.marks.val().stop;
        self.made.d.next.valid = self.taken.q.val().valid;
        self.made.d.next.cost = self.taken.q.val().cost;
        self.made.d.next.key.src = self.taken.q.val().event.src;
        self.made.d.next.key.dst = self.taken.q.val().event.dst;
        self.made.d.next.key.base = self.taken.q.val().event.addr & self.kept.val();
        self.kind_of.transaction.next = self.taken.q.val().event.type_;
        self.kind_of.split.next = self.chosen.q.val().split;
        self.made.d.next.key.kind = self.kind_of.kind.val();

        self.starts.next = self.at_start.q.val();
        self.stops.next = self.at_stop.q.val();
        self.event_is_next.next = self.made.q.val().valid;
        self.counts.next =
            self.running.val() && self.wanted.q.val() && !self.early.q.val() && !self.late.q.val();
        self.given.d.next = self.made.q.val();
        self.given.d.next.valid = self.made.q.val().valid && self.counts.val();
        self.left_out.d.next = self.made.q.val().valid && !self.counts.val();
        self.token.next = self.given.q.val();
        self.filtered.next = self.left_out.q.val();
        self.busy.next = self.taken.q.val().valid
            || self.made.q.val().valid
            || self.given.q.val().valid
            || self.left_out.q.val();

        if self.reset.val() {
            self.taken.d.next.valid = false;
            self.made.d.next.valid = false;
            self.given.d.next.valid = false;
            self.left_out.d.next = false;
        }
    }
}
