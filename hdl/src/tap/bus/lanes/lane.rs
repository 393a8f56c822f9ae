//! From one channel's transfers to samples on the monitor's clock.

use hsc_regmap::Build;
use rust_hdl::prelude::*;

use super::ledger::{Ledger, Note};
use crate::event::{COST_BITS, Sample};
use crate::parts::{Fitted, Parameter};
use crate::tap::bus::meter::{Meter, Plan, WAIT_BITS};
use crate::tap::bus::passage::Passage;
use crate::tap::bus::transfer::{Detail, EventMaker, Transfer};
use crate::tap::order::Order;

/// Takes transfers as a [`Channel`](crate::tap::bus::channel::Channel) does, and adds their cost.
#[derive(LogicBlock, Settle, Default)]
pub struct Lane<const I: usize, const A: usize> {
    /// The clock of `transfer` and `detail`.
    pub bus_clock: Signal<In, Clock>,
    /// Taken at each edge.
    pub transfer: Signal<In, Transfer>,
    /// Likewise.
    pub detail: Signal<In, Detail>,
    /// The clock of the other ports.
    pub clock: Signal<In, Clock>,
    /// The monitor's.
    pub order: Signal<In, Order>,
    /// This lane has come to the pending command. It waits there for `all_behind`.
    pub behind: Signal<Out, Bit>,
    /// Every lane has.
    pub all_behind: Signal<In, Bit>,
    /// Straight from a register.
    pub sample: Signal<Out, Sample<I, A>>,
    /// This clock's losses, if they count.
    pub lost: Signal<Out, Bits<8>>,
    /// Rises with the last sample that is ahead of the command, in all lanes together.
    pub passed: Signal<Out, Bit>,

    sampled: Fitted<DFF<Transfer>>,
    sampled_detail: Fitted<DFF<Detail>>,
    maker: EventMaker<I, A>,
    meter: Meter,
    passage: Passage<Note<I, A>>,
    ledger: Fitted<Ledger<I, A>>,
    /// Without a ledger, all is known of a transfer when it is taken.
    given: Fitted<DFF<Sample<I, A>>>,
    taken: Signal<Local, Transfer>,
    note: Signal<Local, Note<I, A>>,
    at_once: Signal<Local, Sample<I, A>>,
    has_bytes: Parameter<Bit>,
    has_latency: Parameter<Bit>,
    gathers: Parameter<Bit>,
    too_long_at: Parameter<Bits<5>>,
}

impl<const I: usize, const A: usize> Lane<I, A> {
    pub fn new(build: &Build) -> Self {
        let plan = Plan::of(build);
        Self {
            sampled: Fitted::when(!build.bus.own_clock, DFF::default),
            sampled_detail: Fitted::when(!build.bus.own_clock, DFF::default),
            maker: EventMaker::new(build.bus),
            meter: Meter::new(&plan),
            passage: Passage::new(build.bus, plan.tracks),
            ledger: Fitted::when(plan.tracks, || Ledger::new(plan.slots)),
            given: Fitted::when(!plan.tracks, DFF::default),
            has_bytes: Parameter::flag(build.metrics.has_bytes()),
            has_latency: Parameter::flag(build.metrics.has_latency()),
            gathers: Parameter::flag(plan.gathers),
            too_long_at: Parameter::new(COST_BITS),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for Lane<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        self.taken.next = self.transfer.val();
        self.meter.detail.next = self.detail.val();
        for i in 0..self.sampled.count() {
            self.sampled[i].clock.next = self.bus_clock.val();
            self.sampled[i].d.next = self.transfer.val();
            self.taken.next = self.sampled[i].q.val();
            self.sampled_detail[i].clock.next = self.bus_clock.val();
            self.sampled_detail[i].d.next = self.detail.val();
            self.meter.detail.next = self.sampled_detail[i].q.val();
        }
        self.maker.transfer.next = self.taken.val();
        self.meter.clock.next = self.bus_clock.val();
        self.meter.happens.next = self.taken.val().happens;
        self.meter.fits.next = self.maker.fits.val();
        self.meter.blocked.next = false;

        self.passage.bus_clock.next = self.bus_clock.val();
        self.passage.happens.next = self.taken.val().happens;
        self.passage.fits.next = self.maker.fits.val();
        self.passage.bus_word.next.asked = self.taken.val().happens && self.maker.fits.val();
        self.passage.bus_word.next.event = self.maker.event.val();
        self.passage.bus_word.next.reading = self.meter.reading.val();
        self.passage.clock.next = self.clock.val();
        self.passage.order.next = self.order.val();
        self.passage.pause.next = self.passage.behind.val() && !self.all_behind.val();
        self.behind.next = self.passage.behind.val();
        self.lost.next = self.passage.lost.val();
        self.note.next = self.passage.word.val();
        // Synthesis need not find out that a crossing's RAM holds only zeros there.
        self.note.next.event.dst = 0.into();
        if !self.gathers.val() {
            self.note.next.reading.elapsed = self.note.val().reading.waited;
        }
        self.note.next.asked = self.passage.valid.val() && self.note.val().asked;
        self.note.next.reading.step.ends =
            self.passage.valid.val() && self.note.val().reading.step.ends;

        for i in 0..self.ledger.count() {
            self.passage.also[i].next = self.meter.reading.val().step.ends;
            self.meter.blocked.next = self.passage.full[i].val();
            self.ledger[i].clock.next = self.clock.val();
            self.ledger[i].order.next = self.order.val();
            self.ledger[i].behind.next = self.all_behind.val();
            self.ledger[i].note.next = self.note.val();
            self.sample.next = self.ledger[i].sample.val();
            self.passed.next = self.ledger[i].passed.val();
        }

        self.at_once.next.valid = self.note.val().asked;
        self.at_once.next.event = self.note.val().event;
        self.at_once.next.cost.bytes = 0.into();
        self.at_once.next.cost.timed = false;
        self.at_once.next.cost.waited = 0.into();
        if self.has_bytes.val() {
            self.at_once.next.cost.bytes = self.note.val().reading.bytes;
        }
        if self.has_latency.val()
            && !self.note.val().reading.waited.get_bit(self.too_long_at.val().index())
        {
            self.at_once.next.cost.timed = true;
            self.at_once.next.cost.waited =
                bit_cast::<COST_BITS, WAIT_BITS>(self.note.val().reading.waited);
        }
        self.at_once.next.cost.latency = self.at_once.val().cost.waited;
        for i in 0..self.given.count() {
            self.given[i].clock.next = self.clock.val();
            self.given[i].d.next = self.at_once.val();
            self.sample.next = self.given[i].q.val();
            self.passed.next = self.all_behind.val();
        }
    }
}
