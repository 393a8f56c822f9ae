//! The bus state machine: claims a transaction and paces its data phases.

use rust_hdl::prelude::*;

use super::Sample;
use crate::constants;
use crate::register_bus::{ADDRESS_BITS, READ_LATENCY};

// A word of a burst read takes two clocks more than the register bus. PCI allows eight.
const _: () = assert!(READ_LATENCY >= 1 && READ_LATENCY + 2 < 8);

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum State {
    /// No transaction is ours. An address phase is decoded here, a clock after it was on the bus.
    Idle,
    /// Asks for a word.
    Fetch,
    /// Waits for the register bus to answer.
    Wait,
    /// TRDY# is low.
    Data,
    /// The last word has moved. STOP# stays low until the master raises FRAME#.
    Stopping,
}

constants! {
    struct Known {
        memory_read: 4 = 0x6_u8,
        memory_write: 4 = 0x7_u8,
        configuration_read: 4 = 0xa_u8,
        configuration_write: 4 = 0xb_u8,
        read_multiple: 4 = 0xc_u8,
        read_line: 4 = 0xe_u8,
        write_and_invalidate: 4 = 0xf_u8,
        read_wait: 3 = READ_LATENCY as u8 - 1,
    }
}

/// With edge 0 the address phase, the master sees DEVSEL# at edge 2, and TRDY# at edge 2 for a
/// write, 3 for a configuration read and 6 for a memory read. Later words take one clock to write
/// and five to read. It never reads ahead, retries or aborts.
#[derive(LogicBlock, Settle, Default)]
pub(super) struct Sequencer {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// Straight from the pin.
    pub frame_n: Signal<In, Bit>,
    /// Straight from the pin.
    pub irdy_n: Signal<In, Bit>,
    pub sample: Signal<In, Sample>,
    /// Memory is enabled, and the sample is an address in the BAR.
    pub in_bar: Signal<In, Bit>,
    /// The sample's parity is wrong: it may have been meant for another register or device.
    pub distrust: Signal<In, Bit>,

    /// The word that is read or written in this clock, in the BAR or in the header.
    pub word: Signal<Out, Bits<ADDRESS_BITS>>,
    /// The sample is write data that this target took.
    pub received: Signal<Out, Bit>,
    pub memory_read: Signal<Out, Bit>,
    pub memory_write: Signal<Out, Bit>,
    pub memory_data: Signal<In, Bits<32>>,
    pub header_write: Signal<Out, Bit>,
    pub header_data: Signal<In, Bits<32>>,

    pub devsel_n: Signal<Out, Bit>,
    pub trdy_n: Signal<Out, Bit>,
    pub stop_n: Signal<Out, Bit>,
    /// Drives the three above.
    pub control_oe: Signal<Out, Bit>,
    pub ad_o: Signal<Out, Bits<32>>,
    pub ad_oe: Signal<Out, Bit>,

    state: DFF<State>,
    /// The word of the next request. A write's request comes a clock after its data phase.
    address: DFF<Bits<ADDRESS_BITS>>,
    writing: DFF<Bit>,
    to_header: DFF<Bit>,
    /// Only one word may move: a configuration cycle, or a burst order that is not linear.
    single: DFF<Bit>,
    countdown: DFF<Bits<3>>,
    took: DFF<Bit>,
    // These three hold the pins' own levels, so that no gate follows them. They mean nothing
    // unless `driving`.
    devsel_level: DFF<Bit>,
    trdy_level: DFF<Bit>,
    stop_level: DFF<Bit>,
    driving: DFF<Bit>,
    data: DFF<Bits<32>>,
    driving_data: DFF<Bit>,

    command: Signal<Local, Bits<4>>,
    first_word: Signal<Local, Bits<ADDRESS_BITS>>,
    linear: Signal<Local, Bit>,
    memory_hit: Signal<Local, Bit>,
    header_hit: Signal<Local, Bit>,
    /// In a write, the word after the one on the bus is the BAR's last.
    end_is_next: Signal<Local, Bit>,
    known: Known,
}

impl Logic for Sequencer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, state, address, writing, to_header, single, countdown, took);
        dff_setup!(self, clock, devsel_level, trdy_level, stop_level, driving, data, driving_data);
        self.devsel_n.next = self.devsel_level.q.val();
        self.trdy_n.next = self.trdy_level.q.val();
        self.stop_n.next = self.stop_level.q.val();
        self.control_oe.next = self.driving.q.val();
        self.ad_o.next = self.data.q.val();
        self.ad_oe.next = self.driving_data.q.val();

        self.word.next = self.address.q.val();
        self.received.next = self.took.q.val();
        self.memory_read.next = self.state.q.val() == State::Fetch && !self.to_header.q.val();
        self.memory_write.next =
            self.took.q.val() && !self.to_header.q.val() && !self.sample.val().cbe_n.all();
        self.header_write.next = self.took.q.val() && self.to_header.q.val();

        self.command.next = self.sample.val().cbe_n;
        self.first_word.next = self.sample.val().ad.get_bits::<ADDRESS_BITS>(2);
        self.linear.next = !self.sample.val().ad.get_bits::<2>(0).any();
        self.memory_hit.next = self.in_bar.val()
            && (self.command.val() == self.known.memory_read.val()
                || self.command.val() == self.known.memory_write.val()
                || self.command.val() == self.known.read_multiple.val()
                || self.command.val() == self.known.read_line.val()
                || self.command.val() == self.known.write_and_invalidate.val());
        // Type 0 has the low bits of a linear burst, and AD[10:8] is the function.
        self.header_hit.next = self.sample.val().idsel
            && self.linear.val()
            && !self.sample.val().ad.get_bits::<3>(8).any()
            && (self.command.val() == self.known.configuration_read.val()
                || self.command.val() == self.known.configuration_write.val());

        // The complement of an address is the number of words after it.
        self.end_is_next.next = (!self.address.q.val()) == 1;
        if self.took.q.val() {
            self.end_is_next.next = (!self.address.q.val()) == 2;
        }
        if self.took.q.val() || self.state.q.val() == State::Fetch {
            self.address.d.next = self.address.q.val() + 1;
        }
        self.took.d.next = false;

        match self.state.q.val() {
            State::Idle => {
                // Whatever is loaded here is used only after a claim, so the claim, which is
                // late in the clock, need not reach it.
                self.address.d.next = self.first_word.val();
                self.writing.d.next = self.command.val().get_bit(0);
                self.to_header.d.next = self.header_hit.val();
                self.single.d.next = self.header_hit.val() || !self.linear.val();
                // The first clock here has driven the control lines high.
                self.driving.d.next = false;
                self.devsel_level.d.next = true;
                self.trdy_level.d.next = true;
                self.stop_level.d.next = true;
                if self.sample.val().address_phase
                    && (self.memory_hit.val() || self.header_hit.val())
                    && !self.distrust.val()
                {
                    self.driving.d.next = true;
                    self.devsel_level.d.next = false;
                    if self.command.val().get_bit(0) {
                        self.state.d.next = State::Data;
                        self.trdy_level.d.next = false;
                        self.stop_level.d.next = self.frame_n.val()
                            || (self.memory_hit.val()
                                && self.linear.val()
                                && !self.first_word.val().all());
                    } else {
                        self.state.d.next = State::Fetch;
                        self.driving_data.d.next = true;
                    }
                }
            }
            State::Fetch => {
                self.state.d.next = State::Wait;
                self.countdown.d.next = self.known.read_wait.val();
                if self.to_header.q.val() {
                    self.state.d.next = State::Data;
                    self.data.d.next = self.header_data.val();
                    self.trdy_level.d.next = false;
                    self.stop_level.d.next = self.frame_n.val();
                }
            }
            State::Wait => {
                self.countdown.d.next = self.countdown.q.val() - 1;
                if !self.countdown.q.val().any() {
                    self.state.d.next = State::Data;
                    self.data.d.next = self.memory_data.val();
                    self.trdy_level.d.next = false;
                    // The address has wrapped if this word is the BAR's last.
                    self.stop_level.d.next =
                        self.frame_n.val() || (!self.single.q.val() && self.address.q.val().any());
                }
            }
            State::Data => {
                self.took.d.next = !self.irdy_n.val() && self.writing.q.val();
                if !self.irdy_n.val() {
                    if !self.stop_level.q.val() {
                        self.state.d.next = State::Stopping;
                        self.trdy_level.d.next = true;
                    } else if self.writing.q.val() {
                        self.stop_level.d.next = !self.end_is_next.val();
                    } else {
                        self.state.d.next = State::Fetch;
                        self.trdy_level.d.next = true;
                    }
                }
            }
            _ => {}
        }

        // FRAME# is high only with IRDY# low, so IRDY# need not be asked; and a master that
        // vanishes leaves the bus free. An encoding that is no state ends here too.
        if self.frame_n.val()
            && self.state.q.val() != State::Idle
            && self.state.q.val() != State::Fetch
            && self.state.q.val() != State::Wait
        {
            self.state.d.next = State::Idle;
            self.devsel_level.d.next = true;
            self.trdy_level.d.next = true;
            self.stop_level.d.next = true;
            self.driving_data.d.next = false;
        }

        if self.reset.val() {
            self.state.d.next = State::Idle;
            self.took.d.next = false;
            self.driving.d.next = false;
            self.driving_data.d.next = false;
        }
    }
}
