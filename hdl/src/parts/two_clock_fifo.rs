//! A queue between two clock domains.

use rust_hdl::prelude::*;

use super::{Parameter, Ram, Synchronizer};

/// A first-word-fall-through FIFO whose pointers cross as Gray codes.
///
/// The two resets must overlap as those of a [`ResetBridge`](super::ResetBridge) do, with the
/// reader on its near side.
#[derive(LogicBlock, Settle, Default)]
pub struct TwoClockFifo<T: Synth> {
    /// The clock of `write_reset`, `push`, `tail` and `full`.
    pub write_clock: Signal<In, Clock>,
    /// Clears the writer's pointer at the next edge.
    pub write_reset: Signal<In, Bit>,
    /// Takes `tail` at this edge, unless `full`.
    pub push: Signal<In, Bit>,
    /// Read only with `push`.
    pub tail: Signal<In, T>,
    /// Rises with the push that fills it, and falls two clocks after the reader has made room.
    pub full: Signal<Out, Bit>,
    /// The clock of the other ports.
    pub read_clock: Signal<In, Clock>,
    /// Clears the reader's pointer and `head_valid` at the next edge.
    pub read_reset: Signal<In, Bit>,
    /// Removes `head` at this edge, if `head_valid`.
    pub pop: Signal<In, Bit>,
    /// The oldest word. Not promised without `head_valid`.
    pub head: Signal<Out, T>,
    /// Rises three edges after a push into an empty queue, and stays high until a pop.
    pub head_valid: Signal<Out, Bit>,
    /// The words that the reader knows to have been pushed, as a Gray code.
    pub arrived: Signal<Out, Bits<16>>,
    /// The words that have reached `head`, in the same code.
    pub reached: Signal<Out, Bits<16>>,

    ram: Ram<T>,
    write_pointer: DFF<Bits<16>>,
    write_gray: DFF<Bits<16>>,
    written: Synchronizer<Bits<16>>,
    read_pointer: DFF<Bits<16>>,
    read_gray: DFF<Bits<16>>,
    freed: Synchronizer<Bits<16>>,
    /// The RAM's output holds a word.
    fetched: DFF<Bit>,
    pushing: Signal<Local, Bit>,
    fetching: Signal<Local, Bit>,
    next_write: Signal<Local, Bits<16>>,
    next_read: Signal<Local, Bits<16>>,
    /// Keeps one bit more than an address, so that synthesis drops the rest.
    wrap: Parameter<Bits<16>>,
    /// The bits in which two Gray pointers differ when they are a whole RAM apart.
    lap: Parameter<Bits<16>>,
}

impl<T: Synth> TwoClockFifo<T> {
    /// A FIFO of `depth` words, a power of two from 2 to 32768, and one more at its head.
    pub fn new(depth: usize) -> Self {
        Self {
            ram: Ram::new(depth),
            wrap: Parameter::new(2 * depth - 1),
            lap: Parameter::new(depth + depth / 2),
            ..Self::default()
        }
    }
}

impl<T: Synth> Logic for TwoClockFifo<T> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, write_clock, write_pointer, write_gray);
        self.freed.clock.next = self.write_clock.val();
        self.freed.foreign.next = self.read_gray.q.val();
        self.full.next = (self.write_gray.q.val() ^ self.freed.safe.val()) == self.lap.val();
        self.pushing.next = self.push.val() && !self.full.val();
        self.next_write.next = (self.write_pointer.q.val() + 1) & self.wrap.val();
        self.ram.write_clock.next = self.write_clock.val();
        self.ram.write_enable.next = self.pushing.val();
        self.ram.write_address.next = self.write_pointer.q.val();
        self.ram.write_data.next = self.tail.val();
        if self.pushing.val() {
            self.write_pointer.d.next = self.next_write.val();
            self.write_gray.d.next = self.next_write.val() ^ (self.next_write.val() >> 1);
        }
        if self.write_reset.val() {
            self.write_pointer.d.next = 0.into();
            self.write_gray.d.next = 0.into();
        }

        dff_setup!(self, read_clock, read_pointer, read_gray, fetched);
        self.written.clock.next = self.read_clock.val();
        self.written.foreign.next = self.write_gray.q.val();
        self.fetching.next = self.written.safe.val() != self.read_gray.q.val()
            && (self.pop.val() || !self.fetched.q.val());
        self.next_read.next = (self.read_pointer.q.val() + 1) & self.wrap.val();
        self.ram.read_clock.next = self.read_clock.val();
        self.ram.read_enable.next = self.fetching.val();
        self.ram.read_address.next = self.read_pointer.q.val();
        self.head.next = self.ram.read_data.val();
        self.head_valid.next = self.fetched.q.val();
        self.arrived.next = self.written.safe.val();
        self.reached.next = self.read_gray.q.val();
        self.fetched.d.next = self.fetching.val() || (self.fetched.q.val() && !self.pop.val());
        if self.fetching.val() {
            self.read_pointer.d.next = self.next_read.val();
            self.read_gray.d.next = self.next_read.val() ^ (self.next_read.val() >> 1);
        }
        if self.read_reset.val() {
            self.read_pointer.d.next = 0.into();
            self.read_gray.d.next = 0.into();
            self.fetched.d.next = false;
        }
    }
}
