//! From the bus's clock to the monitor's, whether or not they differ.

use hsc_regmap::WatchedBus;
use rust_hdl::prelude::*;

use crate::parts::Fitted;
use crate::tap::crossing::CrossingOf;
use crate::tap::order::{LossGate, Order};

/// Brings one channel's words to the monitor, and gives the pending command its place among them.
///
/// On the monitor's clock it is combinational, and expects what the pins said a clock earlier.
#[derive(LogicBlock, Settle, Default)]
pub struct Passage<T: Synth> {
    /// The clock of the next five ports.
    pub bus_clock: Signal<In, Clock>,
    /// There is a transfer, which gives a word or a loss.
    pub happens: Signal<In, Bit>,
    /// With `happens`: it has an event. Otherwise it is a loss.
    pub fits: Signal<In, Bit>,
    /// Read when it is carried.
    pub bus_word: Signal<In, T>,
    /// Carries `bus_word` with or without a transfer.
    pub also: Fitted<Signal<In, Bit>>,
    /// Nothing is carried at this edge.
    pub full: Fitted<Signal<Out, Bit>>,

    /// The clock of the other ports.
    pub clock: Signal<In, Clock>,
    /// The monitor's.
    pub order: Signal<In, Order>,
    /// High for one clock for each word.
    pub valid: Signal<Out, Bit>,
    /// Not promised without `valid`.
    pub word: Signal<Out, T>,
    /// This clock's losses, if they count.
    pub lost: Signal<Out, Bits<8>>,
    /// The words ahead of the pending command have left in earlier clocks.
    pub behind: Signal<Out, Bit>,
    /// Keeps the next word in the crossing.
    pub pause: Signal<In, Bit>,

    crossing: Fitted<CrossingOf<T>>,
    gate: LossGate,
}

impl<T: Synth> Passage<T> {
    /// `also` and `full` are the `extras`.
    pub fn new(bus: WatchedBus, extras: bool) -> Self {
        Self {
            also: Fitted::when(extras, Signal::default),
            full: Fitted::when(extras, Signal::default),
            crossing: Fitted::when(bus.own_clock, || CrossingOf::with_extras(extras)),
            ..Self::default()
        }
    }
}

impl<T: Synth> Logic for Passage<T> {
    #[hdl_gen]
    fn update(&mut self) {
        self.valid.next = self.happens.val() && self.fits.val();
        for j in 0..self.also.count() {
            self.valid.next = (self.happens.val() && self.fits.val()) || self.also[j].val();
            self.full[j].next = false;
        }
        self.word.next = self.bus_word.val();
        // A command is pending two clocks after its write, when the next transfer has come here.
        self.behind.next = self.order.val().pending;
        self.gate.order.next = self.order.val();
        self.gate.behind.next = self.order.val().pending;
        self.gate.dropped.next = 0.into();
        if self.happens.val() && !self.fits.val() {
            self.gate.dropped.next = 1.into();
        }
        for i in 0..self.crossing.count() {
            self.crossing[i].bus_clock.next = self.bus_clock.val();
            self.crossing[i].seen.next = self.happens.val();
            self.crossing[i].spoiled.next = !self.fits.val();
            self.crossing[i].bus_event.next = self.bus_word.val();
            for j in 0..self.also.count() {
                self.crossing[i].also[j].next = self.also[j].val();
                self.full[j].next = self.crossing[i].full[j].val();
            }
            self.crossing[i].clock.next = self.clock.val();
            // It empties itself. A reset would wait for a stopped clock, and then miss transfers.
            self.crossing[i].reset.next = false;
            self.crossing[i].pending.next = self.order.val().pending;
            self.crossing[i].pause.next = self.pause.val();
            self.behind.next = self.crossing[i].behind.val();
            self.valid.next = self.crossing[i].valid.val();
            self.gate.dropped.next = self.crossing[i].dropped.val();
            self.gate.behind.next = self.crossing[i].dropped_behind.val();
            self.word.next = self.crossing[i].event.val();
        }
        self.lost.next = self.gate.lost.val();
    }
}
