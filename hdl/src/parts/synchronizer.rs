//! Levels and words from one clock domain to another.

use rust_hdl::prelude::*;

/// Two registers in a row. Safe for one bit, or for a Gray code that comes straight from a register.
#[derive(LogicBlock, Settle, Default)]
pub struct Synchronizer<T: Synth> {
    /// The receiving clock.
    pub clock: Signal<In, Clock>,
    /// May change at any time. A value that lasts less than a clock may be missed.
    pub foreign: Signal<In, T>,
    /// `foreign`, two edges later.
    pub safe: Signal<Out, T>,
    metastable: DFF<T>,
    stable: DFF<T>,
}

impl<T: Synth> Logic for Synchronizer<T> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, metastable, stable);
        self.metastable.d.next = self.foreign.val();
        self.stable.d.next = self.metastable.q.val();
        self.safe.next = self.stable.q.val();
    }
}

/// Keeps a copy of a slowly changing word in another clock domain. The copy is never a mixture.
///
/// The word stands still in `offered` from a change of `sent` until `taken` has followed it.
#[derive(LogicBlock, Settle, Default)]
pub struct Relay<const W: usize> {
    /// The clock of `word` and `delivered`.
    pub clock: Signal<In, Clock>,
    /// A value that changes again before `delivered` may be skipped.
    pub word: Signal<In, Bits<W>>,
    /// `copy` equals `word`.
    pub delivered: Signal<Out, Bit>,
    /// The clock of `copy`.
    pub far_clock: Signal<In, Clock>,
    /// Follows three edges after `word` was offered. Zero at power-up.
    pub copy: Signal<Out, Bits<W>>,

    offered: DFF<Bits<W>>,
    sent: DFF<Bit>,
    sent_there: Synchronizer<Bit>,
    kept: DFF<Bits<W>>,
    taken: DFF<Bit>,
    taken_here: Synchronizer<Bit>,
}

impl<const W: usize> Logic for Relay<W> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, offered, sent);
        dff_setup!(self, far_clock, kept, taken);
        self.taken_here.clock.next = self.clock.val();
        self.taken_here.foreign.next = self.taken.q.val();
        self.sent_there.clock.next = self.far_clock.val();
        self.sent_there.foreign.next = self.sent.q.val();

        self.delivered.next = false;
        if self.taken_here.safe.val() == self.sent.q.val() {
            if self.offered.q.val() == self.word.val() {
                self.delivered.next = true;
            } else {
                self.offered.d.next = self.word.val();
                self.sent.d.next = !self.sent.q.val();
            }
        }

        if self.sent_there.safe.val() != self.taken.q.val() {
            self.kept.d.next = self.offered.q.val();
            self.taken.d.next = self.sent_there.safe.val();
        }
        self.copy.next = self.kept.q.val();
    }
}
