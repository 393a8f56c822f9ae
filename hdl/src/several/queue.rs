//! Where one tap's events wait for their turn.

use rust_hdl::prelude::*;

use crate::bundle;
use crate::parts::Fifo;
use crate::tap::Order;

bundle! {
    /// What a tap says in one clock, beside its word.
    pub struct Offer {
        valid: Bit,
        /// Its own losses, which count.
        dropped: Bits<8>,
        /// With this clock's word, it has given all that is ahead of the pending command.
        passed: Bit,
    }
}

bundle! {
    /// One tap's events of one clock.
    pub struct Share {
        seen: Bits<16>,
        lost: Bits<16>,
    }
}

/// Keeps the words that count, and holds those behind a command until it has passed every tap.
///
/// Each word is stored with the parity of the commands that came before it.
#[derive(LogicBlock, Settle, Default)]
pub struct Queue<T: Synth> {
    /// The monitor's.
    pub clock: Signal<In, Clock>,
    /// Empties it.
    pub reset: Signal<In, Bit>,
    /// The monitor's.
    pub order: Signal<In, Order>,
    /// Read in every clock.
    pub offer: Signal<In, Offer>,
    /// Read with `offer.valid`.
    pub word: Signal<In, T>,
    /// The parity of the commands that have passed every tap.
    pub era: Signal<In, Bit>,
    /// `head` may leave.
    pub wants: Signal<Out, Bit>,
    /// The oldest word.
    pub head: Signal<Out, T>,
    /// With `wants`: it leaves at this edge.
    pub has_turn: Signal<In, Bit>,
    /// All that is ahead of the pending command left in earlier clocks.
    pub drained: Signal<Out, Bit>,
    /// The events of two clocks before.
    pub share: Signal<Out, Share>,

    words: Fifo<T>,
    eras: Fifo<Bit>,
    behind: DFF<Bit>,
    own_era: DFF<Bit>,
    was_drained: DFF<Bit>,
    tally: DFF<Share>,
    /// The offer of the clock before, if it counts.
    entering: DFF<Bit>,
    entering_word: DFF<T>,
    entering_era: DFF<Bit>,
    dropped: DFF<Bits<8>>,
    /// The last word ahead of the command has entered.
    closed: DFF<Bit>,
}

impl<T: Synth> Queue<T> {
    pub fn new(depth: u32) -> Self {
        Self {
            words: Fifo::new(depth as usize),
            eras: Fifo::new(depth as usize),
            ..Self::default()
        }
    }
}

impl<T: Synth> Logic for Queue<T> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, behind, own_era, was_drained, tally);
        clock!(self, clock, words, eras);
        dff_setup!(self, clock, entering, entering_word, entering_era, dropped, closed);
        self.behind.d.next = self.offer.val().passed && self.order.val().pending;
        self.closed.d.next = self.behind.q.val() && self.order.val().pending;
        if self.offer.val().passed && self.order.val().pending && !self.behind.q.val() {
            self.own_era.d.next = !self.own_era.q.val();
        }
        // `behind` outlasts the command by a clock, in which both sides count alike.
        self.entering.d.next = self.offer.val().valid
            && ((self.behind.q.val() && self.order.val().counts_behind)
                || (!self.behind.q.val() && self.order.val().counts_ahead));
        self.entering_word.d.next = self.word.val();
        self.entering_era.d.next = self.own_era.q.val();
        self.dropped.d.next = self.offer.val().dropped;

        self.words.reset.next = self.reset.val();
        self.words.push.next = self.entering.q.val();
        self.words.tail.next = self.entering_word.q.val();
        self.eras.reset.next = self.reset.val();
        self.eras.push.next = self.entering.q.val();
        self.eras.tail.next = self.entering_era.q.val();
        self.head.next = self.words.head.val();
        self.wants.next = self.eras.head_valid.val() && self.eras.head.val() == self.era.val();
        self.words.pop.next = self.has_turn.val() && self.wants.val();
        self.eras.pop.next = self.has_turn.val() && self.wants.val();

        self.was_drained.d.next = self.closed.q.val()
            && self.order.val().pending
            && (self.was_drained.q.val()
                || !self.eras.level.val().any()
                || (self.eras.head_valid.val() && !self.wants.val()));
        self.drained.next = self.was_drained.q.val();

        self.tally.d.next.seen = bit_cast::<16, 8>(self.dropped.q.val()) + self.entering.q.val();
        self.tally.d.next.lost = bit_cast::<16, 8>(self.dropped.q.val())
            + (self.entering.q.val() && self.words.full.val());
        self.share.next = self.tally.q.val();

        if self.reset.val() {
            self.behind.d.next = false;
            self.own_era.d.next = false;
            self.was_drained.d.next = false;
            self.closed.d.next = false;
            self.entering.d.next = false;
            self.dropped.d.next = 0.into();
            self.tally.d.next.seen = 0.into();
            self.tally.d.next.lost = 0.into();
        }
    }
}
