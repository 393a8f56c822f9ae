//! The Wishbone control port.

use rust_hdl::prelude::*;

use super::awaited::Awaited;
use crate::register_bus::{ADDRESS_BITS, RegisterPort, Request};
use crate::socket::plug;

/// The control port, a 32-bit Wishbone slave whose address counts words. A classic master leaves
/// `stall` open.
#[derive(LogicInterface, SettlePorts, Default)]
pub struct WishbonePortPins {
    pub cyc: Signal<In, Bit>,
    pub stb: Signal<In, Bit>,
    pub we: Signal<In, Bit>,
    pub adr: Signal<In, Bits<ADDRESS_BITS>>,
    /// Bit n is high if byte n is written.
    pub sel: Signal<In, Bits<4>>,
    /// To the monitor.
    pub dat_w: Signal<In, Bits<32>>,
    /// From the monitor, with `ack`.
    pub dat_r: Signal<Out, Bits<32>>,
    pub ack: Signal<Out, Bit>,
    pub stall: Signal<Out, Bit>,
}

/// Stalls from a request until the end of its ACK. A classic master holds its request for just that
/// long, so both kinds are served alike.
#[derive(LogicBlock, Settle, Default)]
pub struct WishbonePort {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub s_wb: WishbonePortPins,
    /// A level, high while an enabled cause stands.
    pub irq: Signal<Out, Bit>,
    pub monitor: RegisterPort,

    busy: DFF<Bit>,
    asked: DFF<Request>,
    awaited: Awaited,
    answer: DFF<Bits<32>>,
    done: DFF<Bit>,
    taking: Signal<Local, Bit>,
}
plug!(WishbonePort: RegisterPort { s_wb, irq });

impl Logic for WishbonePort {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, busy, asked, answer, done);
        clock!(self, clock, awaited);
        self.irq.next = self.monitor.interrupt.val();
        self.monitor.request.next = self.asked.q.val();
        self.s_wb.stall.next = self.busy.q.val();
        self.s_wb.ack.next = self.done.q.val() && self.s_wb.cyc.val();
        self.s_wb.dat_r.next = self.answer.q.val();

        self.taking.next =
            self.s_wb.cyc.val() && self.s_wb.stb.val() && !self.busy.q.val() && !self.reset.val();
        self.asked.d.next.write = self.taking.val() && self.s_wb.we.val();
        self.asked.d.next.read = self.taking.val() && !self.s_wb.we.val();
        if self.taking.val() {
            self.asked.d.next.address = self.s_wb.adr.val();
            self.asked.d.next.write_data = self.s_wb.dat_w.val();
            self.asked.d.next.byte_enable = self.s_wb.sel.val();
        }
        self.awaited.read.next = self.asked.q.val().read;
        self.answer.d.next = self.monitor.read_data.val();
        self.done.d.next = (self.taking.val() && self.s_wb.we.val()) || self.awaited.due.val();
        self.busy.d.next = self.taking.val() || (self.busy.q.val() && !self.done.q.val());

        // A master that drops CYC has given the access up, and must get no late ACK.
        self.awaited.reset.next = self.reset.val() || !self.s_wb.cyc.val();
        if self.reset.val() || !self.s_wb.cyc.val() {
            self.busy.d.next = false;
            self.done.d.next = false;
        }
    }
}
