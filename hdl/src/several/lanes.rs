//! FRL_map's two lanes, shared by several taps.

use rust_hdl::prelude::*;

use super::funnel::Funnel;
use super::queue::{Offer, Share};
use crate::event::Sample;
use crate::tap::{LaneInput, LaneOutput};

/// Gives a read and a write in each clock, from whichever taps have the turn.
#[derive(LogicBlock, Settle, Default)]
pub struct SharedLanes<const I: usize, const A: usize> {
    /// The monitor's.
    pub clock: Signal<In, Clock>,
    /// Empties the queues.
    pub reset: Signal<In, Bit>,
    /// One for each tap.
    pub taps: Vec<LaneInput<I, A>>,
    /// Likewise: its transfers, two clocks later.
    pub shares: Vec<Signal<Out, Share>>,
    /// A transfer that finds its queue full is among `dropped`.
    pub monitor: LaneOutput<I, A>,

    reads: Funnel<Sample<I, A>>,
    writes: Funnel<Sample<I, A>>,
    offer: Signal<Local, Offer>,
    sample: Signal<Local, Sample<I, A>>,
    share: Signal<Local, Share>,
    written: Signal<Local, Share>,
}

impl<const I: usize, const A: usize> SharedLanes<I, A> {
    /// With two queues of each of these depths.
    pub fn new(depths: &[u32]) -> Self {
        Self {
            taps: depths.iter().map(|_| LaneInput::default()).collect(),
            shares: depths.iter().map(|_| Signal::default()).collect(),
            reads: Funnel::new(depths),
            writes: Funnel::new(depths),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for SharedLanes<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, reads, writes);
        self.reads.reset.next = self.reset.val();
        self.reads.order.next = self.monitor.order.val();
        self.reads.refusing.next = false;
        self.reads.all_ready.next = self.reads.ready.val() && self.writes.ready.val();
        self.writes.reset.next = self.reset.val();
        self.writes.order.next = self.monitor.order.val();
        self.writes.refusing.next = false;
        self.writes.all_ready.next = self.reads.ready.val() && self.writes.ready.val();

        for i in 0..self.taps.len() {
            self.taps[i].order.next = self.monitor.order.val();
            self.offer.next.passed = self.taps[i].passed.val();
            self.offer.next.dropped = self.taps[i].dropped.val();
            self.sample.next = self.taps[i].first.val();
            self.offer.next.valid = self.sample.val().valid;
            self.reads.offers[i].next = self.offer.val();
            self.reads.words[i].next = self.sample.val();
            self.offer.next.dropped = 0.into();
            self.sample.next = self.taps[i].second.val();
            self.offer.next.valid = self.sample.val().valid;
            self.writes.offers[i].next = self.offer.val();
            self.writes.words[i].next = self.sample.val();

            self.share.next = self.reads.shares[i].val();
            self.written.next = self.writes.shares[i].val();
            self.share.next.seen = self.share.val().seen + self.written.val().seen;
            self.share.next.lost = self.share.val().lost + self.written.val().lost;
            self.shares[i].next = self.share.val();
        }

        self.monitor.first.next = self.reads.word.val();
        self.monitor.first.next.valid = self.reads.valid.val();
        self.monitor.second.next = self.writes.word.val();
        self.monitor.second.next.valid = self.writes.valid.val();
        self.monitor.dropped.next = self.reads.dropped.val() + self.writes.dropped.val();
        self.monitor.passed.next = self.reads.passed.val();
    }
}
