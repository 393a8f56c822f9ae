//! A number for each id.

use rust_hdl::prelude::*;

use crate::event::WIDEST_ID;
use crate::parts::Ram;

/// An id may have one fewer than two to this power of transfers in flight.
pub const NUMBER_BITS: usize = 12;

/// A RAM that is cleared in one clock, and whose reads see the write at the same edge.
#[derive(LogicBlock, Settle, Default)]
pub struct IdTable {
    /// Everything happens at its rising edge.
    pub clock: Signal<In, Clock>,
    /// Makes every number zero at this edge, whatever is written.
    pub clear: Signal<In, Bit>,
    /// Writes at this edge.
    pub write: Signal<In, Bit>,
    /// Read only with `write`.
    pub write_id: Signal<In, Bits<WIDEST_ID>>,
    /// Likewise.
    pub write_number: Signal<In, Bits<NUMBER_BITS>>,
    /// Read at every edge.
    pub id: Signal<In, Bits<WIDEST_ID>>,
    /// That id's, in the next clock.
    pub number: Signal<Out, Bits<NUMBER_BITS>>,

    ram: Ram<Bits<NUMBER_BITS>>,
    /// For each id: it was written since the last `clear`.
    written: Vec<DFF<Bit>>,
    in_ram: DFF<Bit>,
    in_latest: DFF<Bit>,
    latest: DFF<Bits<NUMBER_BITS>>,
}

impl IdTable {
    /// For the ids below `ids`, a power of two.
    pub fn new(ids: usize) -> Self {
        let written = (0..ids).map(|_| DFF::default()).collect();
        Self { ram: Ram::new(ids.max(2)), written, ..Self::default() }
    }
}

impl Logic for IdTable {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, in_ram, in_latest, latest);
        self.ram.write_clock.next = self.clock.val();
        self.ram.write_enable.next = self.write.val();
        self.ram.write_address.next = bit_cast::<16, WIDEST_ID>(self.write_id.val());
        self.ram.write_data.next = self.write_number.val();
        self.ram.read_clock.next = self.clock.val();
        self.ram.read_enable.next = true;
        self.ram.read_address.next = bit_cast::<16, WIDEST_ID>(self.id.val());

        self.latest.d.next = self.write_number.val();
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

        self.number.next = 0.into();
        if self.in_latest.q.val() {
            self.number.next = self.latest.q.val();
        } else if self.in_ram.q.val() {
            self.number.next = self.ram.read_data.val();
        }
    }
}
