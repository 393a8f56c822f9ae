//! What a transaction asks for: its command, its address and the words that it reads.

use rust_hdl::prelude::*;

use super::Sample;
use crate::register_bus::{ADDRESS_BITS, READ_LATENCY};
use crate::{bundle, constants};

// A word of a burst read takes two clocks more than the register bus. PCI allows eight.
const _: () = assert!(READ_LATENCY >= 1 && READ_LATENCY + 2 < 8);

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

bundle! {
    /// Where the sequencer is. All of it comes from registers.
    pub(super) struct Progress {
        /// No transaction is ours.
        idle: Bit,
        /// It asks for a word to read.
        fetching: Bit,
        /// It waits for the register bus to answer.
        waiting: Bit,
        /// The sample is write data that it took.
        received: Bit,
    }
}

bundle! {
    /// All that the sequencer needs to know besides the pins.
    pub(super) struct Outlook {
        /// While idle: the sample is an address phase that is meant for this target.
        addressed: Bit,
        /// That transaction is a write, or the one under way is.
        writing: Bit,
        /// The word to read is in `ad_o` from the next clock.
        fetched: Bit,
        /// Another word may follow the next one that TRDY# falls for.
        more: Bit,
    }
}

/// Decodes an address phase a clock after it was on the bus, and follows its words. It sees no pin.
#[derive(LogicBlock, Settle, Default)]
pub(super) struct Transaction {
    pub clock: Signal<In, Clock>,
    pub sample: Signal<In, Sample>,
    /// Memory is enabled, and the sample is an address in the BAR.
    pub in_bar: Signal<In, Bit>,
    pub progress: Signal<In, Progress>,
    /// In the same clock.
    pub outlook: Signal<Out, Outlook>,

    /// The word that is read or written in this clock, in the BAR or in the header.
    pub word: Signal<Out, Bits<ADDRESS_BITS>>,
    pub memory_read: Signal<Out, Bit>,
    pub memory_write: Signal<Out, Bit>,
    pub memory_data: Signal<In, Bits<32>>,
    pub header_write: Signal<Out, Bit>,
    pub header_data: Signal<In, Bits<32>>,
    pub ad_o: Signal<Out, Bits<32>>,

    /// The word of the next request. A write's request comes a clock after its data phase.
    address: DFF<Bits<ADDRESS_BITS>>,
    writing: DFF<Bit>,
    to_header: DFF<Bit>,
    /// Only one word may move: a configuration cycle, or a burst order that is not linear.
    single: DFF<Bit>,
    countdown: DFF<Bits<3>>,
    data: DFF<Bits<32>>,

    command: Signal<Local, Bits<4>>,
    first_word: Signal<Local, Bits<ADDRESS_BITS>>,
    linear: Signal<Local, Bit>,
    memory_hit: Signal<Local, Bit>,
    header_hit: Signal<Local, Bit>,
    known: Known,
}

impl Logic for Transaction {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, address, writing, to_header, single, countdown, data);
        self.ad_o.next = self.data.q.val();
        self.word.next = self.address.q.val();
        self.memory_read.next = self.progress.val().fetching && !self.to_header.q.val();
        self.memory_write.next = self.progress.val().received
            && !self.to_header.q.val()
            && !self.sample.val().cbe_n.all();
        self.header_write.next = self.progress.val().received && self.to_header.q.val();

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
        self.outlook.next.addressed =
            self.sample.val().address_phase && (self.memory_hit.val() || self.header_hit.val());
        self.outlook.next.writing = self.writing.q.val();
        self.outlook.next.fetched = false;

        // In a write. The complement of an address is the number of words after it.
        self.outlook.next.more = (!self.address.q.val()) != 1;
        if self.progress.val().received {
            self.outlook.next.more = (!self.address.q.val()) != 2;
        }
        if self.progress.val().received || self.progress.val().fetching {
            self.address.d.next = self.address.q.val() + 1;
        }

        if self.progress.val().idle {
            // Whatever is loaded here is used only after a claim, so the claim, which is late in
            // the clock, need not reach it.
            self.address.d.next = self.first_word.val();
            self.writing.d.next = self.command.val().get_bit(0);
            self.to_header.d.next = self.header_hit.val();
            self.single.d.next = self.header_hit.val() || !self.linear.val();
            self.outlook.next.writing = self.command.val().get_bit(0);
            self.outlook.next.more =
                self.memory_hit.val() && self.linear.val() && !self.first_word.val().all();
        } else if self.progress.val().fetching {
            self.countdown.d.next = self.known.read_wait.val();
            self.outlook.next.more = false;
            if self.to_header.q.val() {
                self.data.d.next = self.header_data.val();
                self.outlook.next.fetched = true;
            }
        } else if self.progress.val().waiting {
            self.countdown.d.next = self.countdown.q.val() - 1;
            // The address has wrapped if this word is the BAR's last.
            self.outlook.next.more = !self.single.q.val() && self.address.q.val().any();
            if !self.countdown.q.val().any() {
                self.data.d.next = self.memory_data.val();
                self.outlook.next.fetched = true;
            }
        }
    }
}
