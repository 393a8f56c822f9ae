//! A word for each id.

use rust_hdl::prelude::*;

use crate::event::WIDEST_ID;
use crate::parts::{Parameter, Ram};

/// A RAM that is cleared in one clock, and whose reads see the write at the same edge.
#[derive(LogicBlock, Settle, Default)]
pub struct IdTable<T: Synth> {
    /// Everything happens at its rising edge.
    pub clock: Signal<In, Clock>,
    /// Makes every word zero at this edge, whatever is written.
    pub clear: Signal<In, Bit>,
    /// Writes at this edge.
    pub write: Signal<In, Bit>,
    /// Read only with `write`.
    pub write_id: Signal<In, Bits<WIDEST_ID>>,
    /// Likewise.
    pub write_word: Signal<In, T>,
    /// Read at every edge.
    pub id: Signal<In, Bits<WIDEST_ID>>,
    /// That id's, in the next clock.
    pub word: Signal<Out, T>,

    ram: Ram<T>,
    /// For each id: it was written since the last `clear`.
    written: Vec<DFF<Bit>>,
    in_ram: DFF<Bit>,
    in_latest: DFF<Bit>,
    latest: DFF<T>,
    zero: Parameter<T>,
}

impl<T: Synth> IdTable<T> {
    /// For the ids below `ids`, a power of two.
    pub fn new(ids: usize) -> Self {
        let written = (0..ids).map(|_| DFF::default()).collect();
        Self { ram: Ram::new(ids.max(2)), written, ..Self::default() }
    }
}

impl<T: Synth> Logic for IdTable<T> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, in_ram, in_latest, latest);
        self.ram.write_clock.next = self.clock.val();
        self.ram.write_enable.next = self.write.val();
        self.ram.write_address.next = bit_cast::<16, WIDEST_ID>(self.write_id.val());
        self.ram.write_data.next = self.write_word.val();
        self.ram.read_clock.next = self.clock.val();
        self.ram.read_enable.next = true;
        self.ram.read_address.next = bit_cast::<16, WIDEST_ID>(self.id.val());

        self.latest.d.next = self.write_word.val();
        self.in_latest.d.next =
            self.write.val() && self.write_id.val() == self.id.val() && !self.clear.val();
        self.in_ram.d.next = false;
        for i in 0..self.written.len() {
            self.written[i].clock.next = self.clock.val();
            self.written[i].d.next = !self.clear.val()
                && (self.written[i].q.val()
                    || (self.write.val() && self.write_id.val().index() == i));
            if self.id.val().index() == i {
                self.in_ram.d.next = self.written[i].q.val() && !self.clear.val();
            }
        }

        self.word.next = self.zero.val();
        if self.in_latest.q.val() {
            self.word.next = self.latest.q.val();
        } else if self.in_ram.q.val() {
            self.word.next = self.ram.read_data.val();
        }
    }
}
