//! The AXI4-Lite control port.

use rust_hdl::prelude::*;

use crate::ports;
use crate::register_bus::{ADDRESS_BITS, READ_LATENCY, Request};

const BYTE_ADDRESS_BITS: usize = ADDRESS_BITS + 2;

/// A 32-bit subordinate. Every response is OKAY.
#[derive(LogicInterface, SettlePorts, Default)]
pub struct AxiLitePins {
    pub awvalid: Signal<In, Bit>,
    pub awready: Signal<Out, Bit>,
    pub awaddr: Signal<In, Bits<BYTE_ADDRESS_BITS>>,
    pub wvalid: Signal<In, Bit>,
    pub wready: Signal<Out, Bit>,
    pub wdata: Signal<In, Bits<32>>,
    pub wstrb: Signal<In, Bits<4>>,
    pub bvalid: Signal<Out, Bit>,
    pub bready: Signal<In, Bit>,
    pub bresp: Signal<Out, Bits<2>>,
    pub arvalid: Signal<In, Bit>,
    pub arready: Signal<Out, Bit>,
    pub araddr: Signal<In, Bits<BYTE_ADDRESS_BITS>>,
    pub rvalid: Signal<Out, Bit>,
    pub rready: Signal<In, Bit>,
    pub rdata: Signal<Out, Bits<32>>,
    pub rresp: Signal<Out, Bits<2>>,
}
ports!(AxiLitePins {
    awvalid,
    awready,
    awaddr,
    wvalid,
    wready,
    wdata,
    wstrb,
    bvalid,
    bready,
    bresp,
    arvalid,
    arready,
    araddr,
    rvalid,
    rready,
    rdata,
    rresp,
});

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
    pub pins: AxiLitePins,
    pub request: Signal<Out, Request>,
    pub read_data: Signal<In, Bits<32>>,

    phase: DFF<Phase>,
    wrote_last: DFF<Bit>,
    asked: DFF<Request>,
    /// The read's place on its way through the monitor.
    awaited: DFF<Bits<READ_LATENCY>>,
    answer: DFF<Bits<32>>,
}

impl Logic for AxiLitePort {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase, wrote_last, asked, awaited, answer);
        self.request.next = self.asked.q.val();
        self.pins.awready.next = self.phase.q.val() == Phase::TakeWrite;
        self.pins.wready.next = self.phase.q.val() == Phase::TakeWrite;
        self.pins.bvalid.next = self.phase.q.val() == Phase::Written;
        self.pins.bresp.next = 0.into();
        self.pins.arready.next = self.phase.q.val() == Phase::TakeRead;
        self.pins.rvalid.next = self.phase.q.val() == Phase::Answer;
        self.pins.rdata.next = self.answer.q.val();
        self.pins.rresp.next = 0.into();

        self.asked.d.next.write = self.phase.q.val() == Phase::TakeWrite;
        self.asked.d.next.read = self.phase.q.val() == Phase::TakeRead;
        self.awaited.d.next = (self.awaited.q.val() << 1).replace_bit(0, self.asked.q.val().read);
        match self.phase.q.val() {
            Phase::Idle => {
                if self.pins.awvalid.val()
                    && self.pins.wvalid.val()
                    && !(self.pins.arvalid.val() && self.wrote_last.q.val())
                {
                    self.phase.d.next = Phase::TakeWrite;
                } else if self.pins.arvalid.val() {
                    self.phase.d.next = Phase::TakeRead;
                }
            }
            Phase::TakeWrite => {
                self.asked.d.next.address = self.pins.awaddr.val().get_bits::<ADDRESS_BITS>(2);
                self.asked.d.next.write_data = self.pins.wdata.val();
                self.asked.d.next.byte_enable = self.pins.wstrb.val();
                self.wrote_last.d.next = true;
                self.phase.d.next = Phase::Written;
            }
            Phase::Written => {
                if self.pins.bready.val() {
                    self.phase.d.next = Phase::Idle;
                }
            }
            Phase::TakeRead => {
                self.asked.d.next.address = self.pins.araddr.val().get_bits::<ADDRESS_BITS>(2);
                self.wrote_last.d.next = false;
                self.phase.d.next = Phase::Reading;
            }
            Phase::Reading => {
                self.answer.d.next = self.read_data.val();
                // The bit is about to leave the register.
                if self.awaited.q.val().any() && !(self.awaited.q.val() << 1).any() {
                    self.phase.d.next = Phase::Answer;
                }
            }
            Phase::Answer => {
                if self.pins.rready.val() {
                    self.phase.d.next = Phase::Idle;
                }
            }
        }

        if self.reset.val() {
            self.phase.d.next = Phase::Idle;
            self.asked.d.next.write = false;
            self.asked.d.next.read = false;
            self.awaited.d.next = 0.into();
        }
    }
}
