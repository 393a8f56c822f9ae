//! A queue in one clock domain.

use rust_hdl::prelude::*;

use super::{Parameter, Ram};

/// A first-word-fall-through FIFO in RAM, with a register after the RAM.
///
/// A word pushed in one clock is at `head` three clocks later, and words then leave at one a
/// clock.
#[derive(LogicBlock, Settle, Default)]
pub struct Fifo<T: Synth> {
    /// Everything happens at its rising edge.
    pub clock: Signal<In, Clock>,
    /// Empties it at the next edge, whatever is pushed.
    pub reset: Signal<In, Bit>,
    /// Takes `tail` at this edge, unless `full`.
    pub push: Signal<In, Bit>,
    /// Read only with `push`.
    pub tail: Signal<In, T>,
    /// `level` is the depth. A pop makes room only from the next clock.
    pub full: Signal<Out, Bit>,
    /// Removes `head` at this edge, if `head_valid`.
    pub pop: Signal<In, Bit>,
    /// The oldest word. Not promised without `head_valid`.
    pub head: Signal<Out, T>,
    /// Stays high until a pop. It may be low while `level` is not zero.
    pub head_valid: Signal<Out, Bit>,
    /// The words pushed and not yet popped.
    pub level: Signal<Out, Bits<16>>,

    ram: Ram<T>,
    write_pointer: DFF<Bits<16>>,
    read_pointer: DFF<Bits<16>>,
    held: DFF<Bits<16>>,
    /// The RAM's output holds a word.
    fetched: DFF<Bit>,
    front: DFF<T>,
    front_valid: DFF<Bit>,
    pushing: Signal<Local, Bit>,
    popping: Signal<Local, Bit>,
    advancing: Signal<Local, Bit>,
    fetching: Signal<Local, Bit>,
    depth: Parameter<Bits<16>>,
    /// Keeps one bit more than an address, so that synthesis drops the rest.
    wrap: Parameter<Bits<16>>,
}

impl<T: Synth> Fifo<T> {
    /// A FIFO of `depth` words, a power of two from 4 to 32768.
    pub fn new(depth: usize) -> Self {
        Self {
            ram: Ram::new(depth),
            depth: Parameter::new(depth),
            wrap: Parameter::new(2 * depth - 1),
            ..Self::default()
        }
    }
}

impl<T: Synth> Logic for Fifo<T> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, write_pointer, read_pointer, held, fetched, front, front_valid);
        self.level.next = self.held.q.val();
        self.full.next = (self.held.q.val() & self.depth.val()).any();
        self.head.next = self.front.q.val();
        self.head_valid.next = self.front_valid.q.val();

        self.pushing.next = self.push.val() && !self.full.val();
        self.popping.next = self.pop.val() && self.front_valid.q.val();
        self.advancing.next = self.pop.val() || !self.front_valid.q.val();
        self.fetching.next = self.write_pointer.q.val() != self.read_pointer.q.val()
            && (self.advancing.val() || !self.fetched.q.val());

        self.ram.write_clock.next = self.clock.val();
        self.ram.write_enable.next = self.pushing.val();
        self.ram.write_address.next = self.write_pointer.q.val();
        self.ram.write_data.next = self.tail.val();
        self.ram.read_clock.next = self.clock.val();
        self.ram.read_enable.next = self.advancing.val() || !self.fetched.q.val();
        self.ram.read_address.next = self.read_pointer.q.val();

        if self.pushing.val() {
            self.write_pointer.d.next = (self.write_pointer.q.val() + 1) & self.wrap.val();
        }
        if self.advancing.val() {
            self.front.d.next = self.ram.read_data.val();
            self.front_valid.d.next = self.fetched.q.val();
            self.fetched.d.next = false;
        }
        if self.fetching.val() {
            self.read_pointer.d.next = (self.read_pointer.q.val() + 1) & self.wrap.val();
            self.fetched.d.next = true;
        }
        if self.pushing.val() && !self.popping.val() {
            self.held.d.next = (self.held.q.val() + 1) & self.wrap.val();
        } else if self.popping.val() && !self.pushing.val() {
            self.held.d.next = (self.held.q.val() - 1) & self.wrap.val();
        }

        if self.reset.val() {
            self.write_pointer.d.next = 0.into();
            self.read_pointer.d.next = 0.into();
            self.held.d.next = 0.into();
            self.fetched.d.next = false;
            self.front_valid.d.next = false;
        }
    }
}
