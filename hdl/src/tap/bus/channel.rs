//! From one channel's transfers to events on the monitor's clock.

use hsc_regmap::WatchedBus;
use rust_hdl::prelude::*;

use super::passage::Passage;
use super::transfer::{EventMaker, Transfer};
use crate::event::Event;
use crate::parts::Fitted;
use crate::tap::order::Order;

/// Makes events of transfers. One whose source or address is too wide for the profile is dropped,
/// not aliased. The ports on the monitor's clock are those of [`Passage`].
///
/// On the monitor's clock it registers each transfer before looking at it. On another, a transfer
/// enters the crossing at its own edge, which may be that clock's last.
#[derive(LogicBlock, Settle, Default)]
pub struct Channel<const I: usize, const A: usize> {
    pub bus_clock: Signal<In, Clock>,
    pub transfer: Signal<In, Transfer>,
    pub clock: Signal<In, Clock>,
    pub order: Signal<In, Order>,
    pub valid: Signal<Out, Bit>,
    pub event: Signal<Out, Event<I, A>>,
    pub lost: Signal<Out, Bits<8>>,
    pub behind: Signal<Out, Bit>,
    pub pause: Signal<In, Bit>,

    sampled: Fitted<DFF<Transfer>>,
    maker: EventMaker<I, A>,
    passage: Passage<Event<I, A>>,
    taken: Signal<Local, Transfer>,
}

impl<const I: usize, const A: usize> Channel<I, A> {
    pub fn new(bus: WatchedBus) -> Self {
        Self {
            sampled: Fitted::when(!bus.own_clock, DFF::default),
            maker: EventMaker::new(bus),
            passage: Passage::new(bus, false),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for Channel<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        self.taken.next = self.transfer.val();
        for i in 0..self.sampled.count() {
            self.sampled[i].clock.next = self.bus_clock.val();
            self.sampled[i].d.next = self.transfer.val();
            self.taken.next = self.sampled[i].q.val();
        }
        self.maker.transfer.next = self.taken.val();

        self.passage.bus_clock.next = self.bus_clock.val();
        self.passage.happens.next = self.taken.val().happens;
        self.passage.fits.next = self.maker.fits.val();
        self.passage.bus_word.next = self.maker.event.val();
        self.passage.clock.next = self.clock.val();
        self.passage.order.next = self.order.val();
        self.passage.pause.next = self.pause.val();
        self.valid.next = self.passage.valid.val();
        self.event.next = self.passage.word.val();
        // Synthesis need not find out that a crossing's RAM holds only zeros there.
        self.event.next.dst = 0.into();
        self.lost.next = self.passage.lost.val();
        self.behind.next = self.passage.behind.val();
    }
}
