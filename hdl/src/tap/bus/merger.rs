//! From up to two events a clock to one.

use rust_hdl::prelude::*;

use crate::bundle;
use crate::event::Event;
use crate::parts::Fifo;

bundle! {
    /// The events of one clock.
    pub struct Pair<I, A> {
        has_read: Bit,
        has_write: Bit,
        read: Event<I, A>,
        write: Event<I, A>,
    }
}

/// Queues each clock's events together, and gives the read before the write.
///
/// It never waits for the monitor, so it holds events only while they come faster than one a clock.
#[derive(LogicBlock, Settle, Default)]
pub struct Merger<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub pair: Signal<In, Pair<I, A>>,
    /// The events of `pair` that find the queue full.
    pub dropped: Signal<Out, Bits<8>>,
    pub valid: Signal<Out, Bit>,
    pub event: Signal<Out, Event<I, A>>,

    queue: Fifo<Pair<I, A>>,
    /// The read at the head has left, and its write has not.
    half_done: DFF<Bit>,
    giving: DFF<Bit>,
    given: DFF<Event<I, A>>,
    read_is_next: Signal<Local, Bit>,
}

impl<const I: usize, const A: usize> Merger<I, A> {
    pub fn new(depth: u32) -> Self {
        Self { queue: Fifo::new(depth as usize), ..Self::default() }
    }
}

impl<const I: usize, const A: usize> Logic for Merger<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, half_done, giving, given);
        clock!(self, clock, queue);
        self.queue.reset.next = self.reset.val();
        self.queue.push.next = self.pair.val().has_read || self.pair.val().has_write;
        self.queue.tail.next = self.pair.val();
        self.dropped.next = 0.into();
        if self.queue.full.val() {
            self.dropped.next =
                self.dropped.val() + self.pair.val().has_read + self.pair.val().has_write;
        }

        self.read_is_next.next = self.queue.head.val().has_read && !self.half_done.q.val();
        self.queue.pop.next = !(self.read_is_next.val() && self.queue.head.val().has_write);
        self.half_done.d.next = self.queue.head_valid.val()
            && self.read_is_next.val()
            && self.queue.head.val().has_write
            && !self.reset.val();
        self.giving.d.next = self.queue.head_valid.val() && !self.reset.val();
        self.given.d.next = self.queue.head.val().write;
        if self.read_is_next.val() {
            self.given.d.next = self.queue.head.val().read;
        }
        self.valid.next = self.giving.q.val();
        self.event.next = self.given.q.val();
    }
}
