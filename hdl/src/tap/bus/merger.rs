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
    /// `pair` came after the pending command.
    pub behind: Signal<In, Bit>,
    /// The events of `pair` that find the queue full.
    pub dropped: Signal<Out, Bits<8>>,
    pub valid: Signal<Out, Bit>,
    pub event: Signal<Out, Event<I, A>>,
    /// The events ahead of the command have left in earlier clocks.
    pub passed: Signal<Out, Bit>,

    queue: Fifo<Pair<I, A>>,
    /// The read at the head has left, and its write has not.
    half_done: DFF<Bit>,
    was_behind: DFF<Bit>,
    left_ahead: DFF<Bits<16>>,
    /// The pairs in the queue that are ahead of the command.
    ahead: Signal<Local, Bits<16>>,
    read_is_next: Signal<Local, Bit>,
    popping: Signal<Local, Bit>,
}

impl<const I: usize, const A: usize> Merger<I, A> {
    pub fn new(depth: u32) -> Self {
        Self { queue: Fifo::new(depth as usize), ..Self::default() }
    }
}

impl<const I: usize, const A: usize> Logic for Merger<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, half_done, was_behind, left_ahead);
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
        self.popping.next = !(self.read_is_next.val() && self.queue.head.val().has_write);
        self.queue.pop.next = self.popping.val();
        self.half_done.d.next = self.queue.head_valid.val()
            && self.read_is_next.val()
            && self.queue.head.val().has_write
            && !self.reset.val();
        self.valid.next = self.queue.head_valid.val();
        self.event.next = self.queue.head.val().write;
        if self.read_is_next.val() {
            self.event.next = self.queue.head.val().read;
        }

        self.was_behind.d.next = self.behind.val();
        self.ahead.next = self.queue.level.val();
        if self.was_behind.q.val() {
            self.ahead.next = self.left_ahead.q.val();
        }
        self.left_ahead.d.next = self.ahead.val();
        if self.ahead.val().any() && self.queue.head_valid.val() && self.popping.val() {
            self.left_ahead.d.next = self.ahead.val() - 1;
        }
        self.passed.next = self.behind.val() && !self.ahead.val().any();
    }
}
