//! The type 0 configuration header. Its layout is PCI's, and no part of the register map.

use hsc_regmap::reg::SPAN;
use rust_hdl::prelude::*;

use super::Sample;
use crate::constants;
use crate::parts::Parameter;

/// The numbers by which an operating system knows the card.
///
/// The default, 1af4:10f0, is from a range that is open to experiments that stay in the lab.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PciIds {
    /// Who made the design.
    pub vendor: u16,
    /// Which design it is.
    pub device: u16,
    /// Who made the card.
    pub subsystem_vendor: u16,
    /// Which card it is.
    pub subsystem: u16,
}

impl PciIds {
    /// These ids, for the subsystem too.
    pub const fn new(vendor: u16, device: u16) -> Self {
        Self { vendor, device, subsystem_vendor: vendor, subsystem: device }
    }
}

impl Default for PciIds {
    fn default() -> Self {
        Self::new(0x1af4, 0x10f0)
    }
}

fn word(offset: u8) -> u8 {
    offset / 4
}

constants! {
    struct Layout {
        ids: 6 = word(0x00),
        command_and_status: 6 = word(0x04),
        class: 6 = word(0x08),
        bar: 6 = word(0x10),
        subsystem: 6 = word(0x2c),
        interrupt: 6 = word(0x3c),

        // Bit positions in the word of command and status.
        memory_enable: 5 = 1_u8,
        parity_response: 5 = 6_u8,
        serr_enable: 5 = 8_u8,
        interrupt_disable: 5 = 10_u8,
        interrupt_status: 5 = 16 + 3_u8,
        signalled_serr: 5 = 16 + 14_u8,
        detected_parity: 5 = 16 + 15_u8,

        /// The four command bits above.
        command_mask: 32 = 0x0542_u32,
        /// Medium DEVSEL#, and fast back-to-back capable.
        fixed_status: 32 = 0x0280_0000_u32,
        /// Signal processing controller, performance counters; revision 1.
        class_and_revision: 32 = 0x1101_0001_u32,
        /// The low bits read as zero: 32-bit memory, not prefetchable.
        bar_mask: 32 = !(SPAN - 1),
        /// INTA#.
        interrupt_pin: 32 = 0x0100_u32,
        line_mask: 32 = 0xff_u32,
        byte_0: 32 = 0x0000_00ff_u32,
        byte_1: 32 = 0x0000_ff00_u32,
        byte_2: 32 = 0x00ff_0000_u32,
        byte_3: 32 = 0xff00_0000_u32,
    }
}

/// `read_data` follows `register` in the same clock. A write takes its data and byte enables from
/// the sample, and is in force for an address phase that follows it at once.
#[derive(LogicBlock, Settle, Default)]
pub(super) struct ConfigurationSpace {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub sample: Signal<In, Sample>,
    pub register: Signal<In, Bits<6>>,
    pub write: Signal<In, Bit>,
    pub read_data: Signal<Out, Bits<32>>,
    pub interrupt: Signal<In, Bit>,
    pub parity_error: Signal<In, Bit>,
    pub system_error: Signal<In, Bit>,
    /// Memory is enabled, and the sample is an address in the BAR.
    pub in_bar: Signal<Out, Bit>,
    pub parity_response: Signal<Out, Bit>,
    pub serr_enable: Signal<Out, Bit>,
    pub inta: Signal<Out, Bit>,

    // Whole words under a mask: synthesis drops the bits that are always zero.
    command: DFF<Bits<32>>,
    base: DFF<Bits<32>>,
    line: DFF<Bits<32>>,
    detected_parity: DFF<Bit>,
    signalled_serr: DFF<Bit>,
    pending: DFF<Bit>,
    interrupting: DFF<Bit>,
    /// `reset` a clock later, which spares the pin this load. No cycle can be decoded sooner.
    clearing: DFF<Bit>,
    /// The bits that this clock writes.
    lanes: Signal<Local, Bits<32>>,
    /// Those of them that it writes with one.
    ones: Signal<Local, Bits<32>>,
    status: Signal<Local, Bits<32>>,
    ids: Parameter<Bits<32>>,
    subsystem_ids: Parameter<Bits<32>>,
    layout: Layout,
}

impl ConfigurationSpace {
    pub(super) fn new(ids: PciIds) -> Self {
        let pair = |low: u16, high: u16| Parameter::new(u32::from(high) << 16 | u32::from(low));
        Self {
            ids: pair(ids.vendor, ids.device),
            subsystem_ids: pair(ids.subsystem_vendor, ids.subsystem),
            ..Self::default()
        }
    }
}

impl Logic for ConfigurationSpace {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, command, base, line, detected_parity, signalled_serr);
        dff_setup!(self, clock, pending, interrupting, clearing);
        self.in_bar.next = self.command.q.val().get_bit(self.layout.memory_enable.val().index())
            && (self.sample.val().ad & self.layout.bar_mask.val()) == self.base.q.val();
        self.parity_response.next =
            self.command.q.val().get_bit(self.layout.parity_response.val().index());
        self.serr_enable.next = self.command.q.val().get_bit(self.layout.serr_enable.val().index());
        self.inta.next = self.interrupting.q.val();
        self.pending.d.next = self.interrupt.val();
        self.interrupting.d.next = self.interrupt.val()
            && !self.command.q.val().get_bit(self.layout.interrupt_disable.val().index());

        self.lanes.next = 0.into();
        if self.write.val() {
            if !self.sample.val().cbe_n.get_bit(0) {
                self.lanes.next = self.layout.byte_0.val();
            }
            if !self.sample.val().cbe_n.get_bit(1) {
                self.lanes.next = self.lanes.val() | self.layout.byte_1.val();
            }
            if !self.sample.val().cbe_n.get_bit(2) {
                self.lanes.next = self.lanes.val() | self.layout.byte_2.val();
            }
            if !self.sample.val().cbe_n.get_bit(3) {
                self.lanes.next = self.lanes.val() | self.layout.byte_3.val();
            }
        }
        self.ones.next = self.sample.val().ad & self.lanes.val();

        self.status.next = self.layout.fixed_status.val();
        self.status.next = self
            .status
            .val()
            .replace_bit(self.layout.interrupt_status.val().index(), self.pending.q.val());
        self.status.next = self
            .status
            .val()
            .replace_bit(self.layout.signalled_serr.val().index(), self.signalled_serr.q.val());
        self.status.next = self
            .status
            .val()
            .replace_bit(self.layout.detected_parity.val().index(), self.detected_parity.q.val());

        self.read_data.next = 0.into();
        if self.register.val() == self.layout.ids.val() {
            self.read_data.next = self.ids.val();
        } else if self.register.val() == self.layout.command_and_status.val() {
            self.read_data.next = self.command.q.val() | self.status.val();
            self.command.d.next = ((self.command.q.val() & !self.lanes.val()) | self.ones.val())
                & self.layout.command_mask.val();
            if self.ones.val().get_bit(self.layout.signalled_serr.val().index()) {
                self.signalled_serr.d.next = false;
            }
            if self.ones.val().get_bit(self.layout.detected_parity.val().index()) {
                self.detected_parity.d.next = false;
            }
        } else if self.register.val() == self.layout.class.val() {
            self.read_data.next = self.layout.class_and_revision.val();
        } else if self.register.val() == self.layout.bar.val() {
            self.read_data.next = self.base.q.val();
            self.base.d.next = ((self.base.q.val() & !self.lanes.val()) | self.ones.val())
                & self.layout.bar_mask.val();
        } else if self.register.val() == self.layout.subsystem.val() {
            self.read_data.next = self.subsystem_ids.val();
        } else if self.register.val() == self.layout.interrupt.val() {
            self.read_data.next = self.line.q.val() | self.layout.interrupt_pin.val();
            self.line.d.next = ((self.line.q.val() & !self.lanes.val()) | self.ones.val())
                & self.layout.line_mask.val();
        }

        // After the write, so that an error in the clock that clears its bit is not lost.
        if self.parity_error.val() {
            self.detected_parity.d.next = true;
        }
        if self.system_error.val() {
            self.signalled_serr.d.next = true;
        }

        self.clearing.d.next = self.reset.val();
        if self.clearing.q.val() {
            self.command.d.next = 0.into();
            self.base.d.next = 0.into();
            self.line.d.next = 0.into();
            self.detected_parity.d.next = false;
            self.signalled_serr.d.next = false;
            self.pending.d.next = false;
        }
        if self.reset.val() || self.clearing.q.val() {
            self.interrupting.d.next = false;
        }
    }
}
