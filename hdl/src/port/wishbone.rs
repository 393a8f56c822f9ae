//! The Wishbone control port.

use rust_hdl::prelude::*;

use crate::ports;
use crate::register_bus::{ADDRESS_BITS, READ_LATENCY, Request};

/// A 32-bit slave whose address counts words. A classic master leaves `stall` open.
#[derive(LogicInterface, SettlePorts, Default)]
pub struct WishbonePortPins {
    pub cyc: Signal<In, Bit>,
    pub stb: Signal<In, Bit>,
    pub we: Signal<In, Bit>,
    pub adr: Signal<In, Bits<ADDRESS_BITS>>,
    pub sel: Signal<In, Bits<4>>,
    pub dat_w: Signal<In, Bits<32>>,
    pub dat_r: Signal<Out, Bits<32>>,
    pub ack: Signal<Out, Bit>,
    pub stall: Signal<Out, Bit>,
}
ports!(WishbonePortPins { cyc, stb, we, adr, sel, dat_w, dat_r, ack, stall });

/// Stalls from a request until the end of its ACK. A classic master holds its request for just that
/// long, so both kinds are served alike.
#[derive(LogicBlock, Settle, Default)]
pub struct WishbonePort {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub pins: WishbonePortPins,
    pub request: Signal<Out, Request>,
    pub read_data: Signal<In, Bits<32>>,

    busy: DFF<Bit>,
    asked: DFF<Request>,
    /// The read's place on its way through the monitor.
    awaited: DFF<Bits<READ_LATENCY>>,
    answer: DFF<Bits<32>>,
    done: DFF<Bit>,
    taking: Signal<Local, Bit>,
}

impl Logic for WishbonePort {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, busy, asked, awaited, answer, done);
        self.request.next = self.asked.q.val();
        self.pins.stall.next = self.busy.q.val();
        self.pins.ack.next = self.done.q.val() && self.pins.cyc.val();
        self.pins.dat_r.next = self.answer.q.val();

        self.taking.next =
            self.pins.cyc.val() && self.pins.stb.val() && !self.busy.q.val() && !self.reset.val();
        self.asked.d.next.write = self.taking.val() && self.pins.we.val();
        self.asked.d.next.read = self.taking.val() && !self.pins.we.val();
        if self.taking.val() {
            self.asked.d.next.address = self.pins.adr.val();
            self.asked.d.next.write_data = self.pins.dat_w.val();
            self.asked.d.next.byte_enable = self.pins.sel.val();
        }
        self.awaited.d.next = (self.awaited.q.val() << 1).replace_bit(0, self.asked.q.val().read);
        self.answer.d.next = self.read_data.val();
        self.done.d.next = (self.taking.val() && self.pins.we.val())
            || (self.awaited.q.val().any() && !(self.awaited.q.val() << 1).any());
        self.busy.d.next = self.taking.val() || (self.busy.q.val() && !self.done.q.val());

        // A master that drops CYC has given the access up, and must get no late ACK.
        if self.reset.val() || !self.pins.cyc.val() {
            self.busy.d.next = false;
            self.awaited.d.next = 0.into();
            self.done.d.next = false;
        }
    }
}
