//! From a word a clock of each tap to one in all.

use rust_hdl::prelude::*;

use super::list::Taps;
use super::queue::{Offer, Queue, Share};
use crate::parts::Lowest;
use crate::tap::Order;

const TAPS: usize = Taps::MOST;

/// Takes a word from each waiting tap in turn, one a clock. It never waits for the monitor.
#[derive(LogicBlock, Settle, Default)]
pub struct Funnel<T: Synth> {
    /// The monitor's.
    pub clock: Signal<In, Clock>,
    /// Empties the queues.
    pub reset: Signal<In, Bit>,
    /// The monitor's.
    pub order: Signal<In, Order>,
    /// One for each tap.
    pub offers: Vec<Signal<In, Offer>>,
    /// Likewise.
    pub words: Vec<Signal<In, T>>,
    /// Likewise: its events, two clocks later.
    pub shares: Vec<Signal<Out, Share>>,
    /// High for one clock for each word.
    pub valid: Signal<Out, Bit>,
    /// Straight from a register. Not promised without `valid`.
    pub word: Signal<Out, T>,
    /// The monitor loses this clock's word. That is in its tap's share, and not in `dropped`.
    pub refusing: Signal<In, Bit>,
    /// What the taps and the queues lost three clocks before.
    pub dropped: Signal<Out, Bits<8>>,
    /// Every queue has come to the pending command.
    pub ready: Signal<Out, Bit>,
    /// So has every funnel that feeds the same counter.
    pub all_ready: Signal<In, Bit>,
    /// The words ahead of the command have left, and none behind it.
    pub passed: Signal<Out, Bit>,

    queues: Vec<Queue<T>>,
    era: DFF<Bit>,
    released: DFF<Bit>,
    /// The tap that gave `given`, as one high bit.
    giver: DFF<Bits<TAPS>>,
    given: DFF<T>,
    refused: DFF<Bits<TAPS>>,
    /// The tap that may give a word in this clock, as one high bit. It had one in the last.
    turn: DFF<Bits<TAPS>>,
    losses: DFF<Bits<8>>,
    first: Lowest<TAPS>,
    first_later: Lowest<TAPS>,
    wanting: Signal<Local, Bits<TAPS>>,
    is_later: Signal<Local, Bit>,
    /// The taps after that one.
    later: Signal<Local, Bits<TAPS>>,
    share: Signal<Local, Share>,
    lost: Signal<Local, Bits<16>>,
}

impl<T: Synth> Funnel<T> {
    /// With a queue of each of these depths.
    pub fn new(depths: &[u32]) -> Self {
        Self {
            offers: depths.iter().map(|_| Signal::default()).collect(),
            words: depths.iter().map(|_| Signal::default()).collect(),
            shares: depths.iter().map(|_| Signal::default()).collect(),
            queues: depths.iter().map(|&depth| Queue::new(depth)).collect(),
            ..Self::default()
        }
    }
}

impl<T: Synth> Logic for Funnel<T> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, era, released, giver, given, refused, turn, losses);
        self.wanting.next = 0.into();
        self.lost.next = 0.into();
        self.ready.next = true;
        for i in 0..self.queues.len() {
            self.queues[i].clock.next = self.clock.val();
            self.queues[i].reset.next = self.reset.val();
            self.queues[i].order.next = self.order.val();
            self.queues[i].offer.next = self.offers[i].val();
            self.queues[i].word.next = self.words[i].val();
            self.queues[i].era.next = self.era.q.val();
            self.wanting.next = self.wanting.val().replace_bit(i, self.queues[i].wants.val());
            self.ready.next = self.ready.val() && self.queues[i].drained.val();
            self.share.next = self.queues[i].share.val();
            self.lost.next = self.lost.val() + self.share.val().lost;
            self.share.next.lost = self.share.val().lost + self.refused.q.val().get_bit(i);
            self.shares[i].next = self.share.val();
        }
        self.losses.d.next = bit_cast::<8, 16>(self.lost.val());
        self.dropped.next = self.losses.q.val();

        self.giver.d.next = self.turn.q.val() & self.wanting.val();
        self.given.d.next = self.queues[0].head.val();
        self.is_later.next = false;
        self.later.next = 0.into();
        for i in 0..self.queues.len() {
            self.queues[i].has_turn.next = self.turn.q.val().get_bit(i);
            if self.turn.q.val().get_bit(i) {
                self.given.d.next = self.queues[i].head.val();
            }
            self.later.next = self.later.val().replace_bit(i, self.is_later.val());
            self.is_later.next = self.is_later.val() || self.turn.q.val().get_bit(i);
        }
        // A tap keeps the turn only while no other wants it, so none is wasted that another needs.
        self.first.all.next = self.wanting.val();
        self.first_later.all.next = self.wanting.val() & self.later.val();
        self.turn.d.next = self.first.first.val();
        if (self.wanting.val() & self.later.val()).any() {
            self.turn.d.next = self.first_later.first.val();
        }
        self.valid.next = self.giver.q.val().any();
        self.word.next = self.given.q.val();
        self.refused.d.next = 0.into();
        if self.refusing.val() {
            self.refused.d.next = self.giver.q.val();
        }

        self.released.d.next = self.all_ready.val() && self.order.val().pending;
        if self.all_ready.val() && self.order.val().pending && !self.released.q.val() {
            self.era.d.next = !self.era.q.val();
        }
        self.passed.next = self.released.q.val() && self.order.val().pending;

        if self.reset.val() {
            self.era.d.next = false;
            self.released.d.next = false;
            self.giver.d.next = 0.into();
            self.refused.d.next = 0.into();
            self.losses.d.next = 0.into();
        }
    }
}
