//! The AXI4-Lite control port.

use rust_hdl::prelude::*;

use super::awaited::Awaited;
use crate::register_bus::{ADDRESS_BITS, RegisterPort, Request};
use crate::socket::plug;

const BYTE_ADDRESS_BITS: usize = ADDRESS_BITS + 2;

/// The control port, a 32-bit AXI4-Lite subordinate. Every response is OKAY.
#[derive(LogicInterface, SettlePorts, Default)]
pub struct AxiLitePins {
    pub awvalid: Signal<In, Bit>,
    pub awready: Signal<Out, Bit>,
    /// A byte address.
    pub awaddr: Signal<In, Bits<BYTE_ADDRESS_BITS>>,
    pub wvalid: Signal<In, Bit>,
    pub wready: Signal<Out, Bit>,
    pub wdata: Signal<In, Bits<32>>,
    /// Bit n is high if byte n is written.
    pub wstrb: Signal<In, Bits<4>>,
    pub bvalid: Signal<Out, Bit>,
    pub bready: Signal<In, Bit>,
    pub bresp: Signal<Out, Bits<2>>,
    pub arvalid: Signal<In, Bit>,
    pub arready: Signal<Out, Bit>,
    /// A byte address.
    pub araddr: Signal<In, Bits<BYTE_ADDRESS_BITS>>,
    pub rvalid: Signal<Out, Bit>,
    pub rready: Signal<In, Bit>,
    pub rdata: Signal<Out, Bits<32>>,
    pub rresp: Signal<Out, Bits<2>>,
}

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    Idle,
    TakeWrite,
    Written,
    TakeRead,
    Reading,
    Answer,
}

/// Serves one access at a time, reads and writes in turn. No output depends on an input without a
/// clock in between, as AXI demands.
#[derive(LogicBlock, Settle, Default)]
pub struct AxiLitePort {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub s_axil: AxiLitePins,
    /// A level, high while an enabled cause stands.
    pub irq: Signal<Out, Bit>,
    pub monitor: RegisterPort,

    phase: DFF<Phase>,
    wrote_last: DFF<Bit>,
    asked: DFF<Request>,
    awaited: Awaited,
    answer: DFF<Bits<32>>,
}
plug!(AxiLitePort: RegisterPort { s_axil, irq });

impl Logic for AxiLitePort {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase, wrote_last, asked, answer);
        clock!(self, clock, awaited);
        self.irq.next = self.monitor.interrupt.val();
        self.monitor.request.next = self.asked.q.val();
        self.s_axil.awready.next = self.phase.q.val() == Phase::TakeWrite;
        self.s_axil.wready.next = self.phase.q.val() == Phase::TakeWrite;
        self.s_axil.bvalid.next = self.phase.q.val() == Phase::Written;
        self.s_axil.bresp.next = 0.into();
        self.s_axil.arready.next = self.phase.q.val() == Phase::TakeRead;
        self.s_axil.rvalid.next = self.phase.q.val() == Phase::Answer;
        self.s_axil.rdata.next = self.answer.q.val();
        self.s_axil.rresp.next = 0.into();

        self.asked.d.next.write = self.phase.q.val() == Phase::TakeWrite;
        self.asked.d.next.read = self.phase.q.val() == Phase::TakeRead;
        self.awaited.reset.next = self.reset.val();
        self.awaited.read.next = self.asked.q.val().read;
        match self.phase.q.val() {
            Phase::Idle => {
                if self.s_axil.awvalid.val()
                    && self.s_axil.wvalid.val()
                    && !(self.s_axil.arvalid.val() && self.wrote_last.q.val())
                {
                    self.phase.d.next = Phase::TakeWrite;
                } else if self.s_axil.arvalid.val() {
                    self.phase.d.next = Phase::TakeRead;
                }
            }
            Phase::TakeWrite => {
                self.asked.d.next.address = self.s_axil.awaddr.val().get_bits::<ADDRESS_BITS>(2);
                self.asked.d.next.write_data = self.s_axil.wdata.val();
                self.asked.d.next.byte_enable = self.s_axil.wstrb.val();
                self.wrote_last.d.next = true;
                self.phase.d.next = Phase::Written;
            }
            Phase::Written => {
                if self.s_axil.bready.val() {
                    self.phase.d.next = Phase::Idle;
                }
            }
            Phase::TakeRead => {
                self.asked.d.next.address = self.s_axil.araddr.val().get_bits::<ADDRESS_BITS>(2);
                self.wrote_last.d.next = false;
                self.phase.d.next = Phase::Reading;
            }
            Phase::Reading => {
                self.answer.d.next = self.monitor.read_data.val();
                if self.awaited.due.val() {
                    self.phase.d.next = Phase::Answer;
                }
            }
            Phase::Answer => {
                if self.s_axil.rready.val() {
                    self.phase.d.next = Phase::Idle;
                }
            }
        }

        if self.reset.val() {
            self.phase.d.next = Phase::Idle;
            self.asked.d.next.write = false;
            self.asked.d.next.read = false;
        }
    }
}
