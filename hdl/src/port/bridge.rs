//! From UARTBone requests to the register bus.

use hsc_regmap::{Build, uart};
use rust_hdl::prelude::*;

use super::checksum::Checksum;
use super::receiver::Receiver;
use super::transmitter::Transmitter;
use crate::constants;
use crate::parts::Interval;
use crate::register_bus::{ADDRESS_BITS, READ_LATENCY, RegisterPort};
use crate::socket::plug;

/// A serial line, named as the monitor sees it. `rx` need not be synchronous.
#[derive(LogicInterface, SettlePorts, Default)]
pub struct UartPins {
    /// From the host. High when idle.
    pub rx: Signal<In, Bit>,
    /// To the host. High when idle.
    pub tx: Signal<Out, Bit>,
}

constants! {
    struct Protocol {
        write: 8 = uart::WRITE,
        read: 8 = uart::READ,
        write_fixed: 8 = uart::WRITE_FIXED,
        read_fixed: 8 = uart::READ_FIXED,
        write_checked: 8 = uart::WRITE_CHECKED,
        read_checked: 8 = uart::READ_CHECKED,
        /// The bits of a word address that are zero throughout the map.
        beyond: 32 = u32::MAX << ADDRESS_BITS,
        latency: 2 = READ_LATENCY as u8,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    Command,
    Count,
    Address,
    /// Turns to the next word, if there is one.
    Choose,
    Data,
    Store,
    Fetch,
    Reply,
    Advance,
    /// Takes the checksum that follows a word.
    Check,
    /// Sends the checksum that ends a reply.
    Seal,
}

/// Serves one request at a time. Bytes that arrive during a reply are ignored.
#[derive(LogicBlock, Settle, Default)]
pub struct UartBridge {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub uart: UartPins,
    pub monitor: RegisterPort,

    receiver: Receiver,
    transmitter: Transmitter,
    checksum: Checksum,
    silence: Interval,
    phase: DFF<Phase>,
    is_read: DFF<Bit>,
    is_write: DFF<Bit>,
    is_checked: DFF<Bit>,
    increments: DFF<Bit>,
    words_left: DFF<Bits<8>>,
    address: DFF<Bits<32>>,
    word: DFF<Bits<32>>,
    /// The bytes of a word so far, or the clocks since a read's request.
    step: DFF<Bits<2>>,
    reading: DFF<Bit>,
    writing: DFF<Bit>,
    in_map: Signal<Local, Bit>,
    /// Inside a request, where a byte is due.
    listening: Signal<Local, Bit>,
    waiting: Signal<Local, Bit>,
    sending: Signal<Local, Bit>,
    outgoing: Signal<Local, Bits<8>>,
    summing: Signal<Local, Bit>,
    damaged: Signal<Local, Bit>,
    protocol: Protocol,
}
plug!(UartBridge: RegisterPort { uart });

impl UartBridge {
    pub fn new(build: &Build) -> Self {
        let silence = build.clock_hz / 1000 * uart::SILENCE_MS;
        Self {
            receiver: Receiver::new(build.clocks_per_bit()),
            transmitter: Transmitter::new(build.clocks_per_bit()),
            silence: Interval::new(silence, silence),
            ..Self::default()
        }
    }
}

impl Logic for UartBridge {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase, is_read, is_write, increments, words_left, address, word);
        dff_setup!(self, clock, is_checked, step, reading, writing);
        clock!(self, clock, receiver, transmitter, checksum, silence);
        self.receiver.reset.next = self.reset.val();
        self.receiver.line.next = self.uart.rx.val();
        self.transmitter.reset.next = self.reset.val();
        self.listening.next = self.phase.q.val() == Phase::Count
            || self.phase.q.val() == Phase::Address
            || self.phase.q.val() == Phase::Data
            || self.phase.q.val() == Phase::Check;
        self.sending.next = self.phase.q.val() == Phase::Reply || self.phase.q.val() == Phase::Seal;
        self.outgoing.next = self.word.q.val().get_bits::<8>(24);
        // A sum that takes its own lowest byte moves down by a byte, so it sends itself.
        if self.phase.q.val() == Phase::Seal {
            self.outgoing.next = self.checksum.sum.val().get_bits::<8>(0);
        }
        self.transmitter.valid.next = self.sending.val();
        self.transmitter.data.next = self.outgoing.val();
        self.uart.tx.next = self.transmitter.line.val();

        self.checksum.restart.next = self.phase.q.val() == Phase::Command;
        self.checksum.valid.next = self.receiver.valid.val()
            && (self.listening.val() || self.phase.q.val() == Phase::Command);
        self.checksum.data.next = self.receiver.data.val();
        if self.sending.val() {
            self.checksum.valid.next = self.transmitter.ready.val();
            self.checksum.data.next = self.outgoing.val();
        }
        self.summing.next = self.is_checked.q.val() && self.checksum.busy.val();
        self.damaged.next = self.is_checked.q.val() && self.checksum.sum.val().any();

        self.monitor.request.next.read = self.reading.q.val();
        self.monitor.request.next.write = self.writing.q.val();
        self.monitor.request.next.address = bit_cast::<ADDRESS_BITS, 32>(self.address.q.val());
        self.monitor.request.next.write_data = self.word.q.val();
        self.monitor.request.next.byte_enable = 0xf.into();
        self.in_map.next = !(self.address.q.val() & self.protocol.beyond.val()).any();

        self.reading.d.next = false;
        self.writing.d.next = false;
        match self.phase.q.val() {
            Phase::Command => {
                self.step.d.next = 0.into();
                self.is_read.d.next = self.receiver.data.val() == self.protocol.read.val()
                    || self.receiver.data.val() == self.protocol.read_fixed.val()
                    || self.receiver.data.val() == self.protocol.read_checked.val();
                self.is_write.d.next = self.receiver.data.val() == self.protocol.write.val()
                    || self.receiver.data.val() == self.protocol.write_fixed.val()
                    || self.receiver.data.val() == self.protocol.write_checked.val();
                self.is_checked.d.next = self.receiver.data.val()
                    == self.protocol.read_checked.val()
                    || self.receiver.data.val() == self.protocol.write_checked.val();
                self.increments.d.next = self.receiver.data.val() != self.protocol.read_fixed.val()
                    && self.receiver.data.val() != self.protocol.write_fixed.val();
                if self.receiver.valid.val() {
                    self.phase.d.next = Phase::Count;
                }
            }
            Phase::Count => {
                self.words_left.d.next = self.receiver.data.val();
                if self.receiver.valid.val() {
                    self.phase.d.next = Phase::Address;
                }
            }
            Phase::Address => {
                if self.receiver.valid.val() {
                    self.address.d.next =
                        (self.address.q.val() << 8) | bit_cast::<32, 8>(self.receiver.data.val());
                    self.step.d.next = self.step.q.val() + 1;
                    if self.step.q.val().all() {
                        self.phase.d.next = Phase::Choose;
                    }
                }
            }
            Phase::Choose => {
                if self.summing.val() {
                    self.phase.d.next = Phase::Choose;
                } else if self.words_left.q.val().any() && self.is_write.q.val() {
                    self.phase.d.next = Phase::Data;
                } else if self.words_left.q.val().any() && self.is_read.q.val() {
                    // With no request the bus answers zero, which is what lies outside the map.
                    self.reading.d.next = self.in_map.val();
                    self.phase.d.next = Phase::Fetch;
                } else if self.is_checked.q.val() {
                    self.phase.d.next = Phase::Seal;
                } else {
                    self.phase.d.next = Phase::Command;
                }
            }
            Phase::Data => {
                if self.receiver.valid.val() {
                    self.word.d.next =
                        (self.word.q.val() << 8) | bit_cast::<32, 8>(self.receiver.data.val());
                    self.step.d.next = self.step.q.val() + 1;
                    if self.step.q.val().all() {
                        self.phase.d.next = Phase::Store;
                        if self.is_checked.q.val() {
                            self.phase.d.next = Phase::Check;
                        }
                    }
                }
            }
            Phase::Check => {
                if self.receiver.valid.val() {
                    self.step.d.next = self.step.q.val() + 1;
                    if self.step.q.val().all() {
                        self.phase.d.next = Phase::Store;
                    }
                }
            }
            Phase::Store => {
                if !self.summing.val() {
                    self.writing.d.next = self.in_map.val() && !self.damaged.val();
                    self.phase.d.next = Phase::Advance;
                }
            }
            Phase::Fetch => {
                self.word.d.next = self.monitor.read_data.val();
                self.step.d.next = self.step.q.val() + 1;
                if self.step.q.val() == self.protocol.latency.val() {
                    self.step.d.next = 0.into();
                    self.phase.d.next = Phase::Reply;
                }
            }
            Phase::Reply => {
                if self.transmitter.ready.val() {
                    self.word.d.next = self.word.q.val() << 8;
                    self.step.d.next = self.step.q.val() + 1;
                    if self.step.q.val().all() {
                        self.phase.d.next = Phase::Advance;
                    }
                }
            }
            Phase::Advance => {
                self.address.d.next = self.address.q.val() + self.increments.q.val();
                self.words_left.d.next = self.words_left.q.val() - 1;
                self.phase.d.next = Phase::Choose;
            }
            Phase::Seal => {
                if self.transmitter.ready.val() {
                    self.step.d.next = self.step.q.val() + 1;
                    if self.step.q.val().all() {
                        self.phase.d.next = Phase::Command;
                    }
                }
            }
        }

        self.waiting.next = self.listening.val() && !self.receiver.valid.val();
        self.silence.restart.next = !self.waiting.val();
        if self.reset.val() || (self.waiting.val() && self.silence.due.val()) {
            self.phase.d.next = Phase::Command;
            self.reading.d.next = false;
            self.writing.d.next = false;
        }
    }
}
