//! PCI_Target: a 32-bit, 33 MHz conventional PCI target in front of the register bus.

mod configuration;
mod parity;
mod pins;
mod sequencer;
mod transaction;
mod with_loader;

use rust_hdl::prelude::*;

use self::configuration::ConfigurationSpace;
use self::parity::Parity;
use self::sequencer::Sequencer;
use self::transaction::Transaction;
use crate::register_bus::RegisterPort;
use crate::settle::scheduled;
use crate::socket::plug;
use crate::{Design, bundle, ports};

pub use configuration::PciIds;
#[doc(hidden)]
pub use pins::PciPins;
pub use with_loader::pci_target_with_loader;

bundle! {
    /// The bus as the last rising edge found it. Decoding works on this, and not on the pins,
    /// which have only 7 ns of the clock.
    struct Sample {
        ad: Bits<32>,
        cbe_n: Bits<4>,
        idsel: Bit,
        frame_n: Bit,
        /// FRAME# had just fallen, which it does in an address phase and at no other time.
        address_phase: Bit,
    }
}

/// The target, with one memory BAR that spans the register map.
///
/// Every output comes from a register, but for one gate: `reset` (active high) floats them all
/// without a clock. It clears the state at the next rising edge.
#[doc(hidden)]
#[derive(LogicBlock, Settle, Default)]
pub struct PciTarget {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub pci: PciPins,
    pub monitor: RegisterPort,

    sample: DFF<Sample>,
    sequencer: Sequencer,
    transaction: Transaction,
    configuration: ConfigurationSpace,
    parity: Parity,
}
plug!(PciTarget: RegisterPort { pci });

impl PciTarget {
    /// A target whose header shows `ids`.
    pub fn new(ids: PciIds) -> Self {
        Self { configuration: ConfigurationSpace::new(ids), ..Self::default() }
    }
}

impl Logic for PciTarget {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, sample);
        clock!(self, clock, sequencer, transaction, configuration, parity);

        self.sample.d.next.ad = self.pci.ad_i.val();
        self.sample.d.next.cbe_n = self.pci.cbe_n.val();
        self.sample.d.next.idsel = self.pci.idsel.val();
        // FRAME# is followed during a reset too, which may end in the middle of a transaction.
        self.sample.d.next.frame_n = self.pci.frame_n.val();
        self.sample.d.next.address_phase =
            !self.pci.frame_n.val() && self.sample.q.val().frame_n && !self.reset.val();

        self.sequencer.reset.next = self.reset.val();
        self.sequencer.frame_n.next = self.pci.frame_n.val();
        self.sequencer.irdy_n.next = self.pci.irdy_n.val();
        self.sequencer.distrust.next = self.parity.distrust.val();
        self.sequencer.outlook.next = self.transaction.outlook.val();
        self.transaction.progress.next = self.sequencer.progress.val();
        self.transaction.sample.next = self.sample.q.val();
        self.transaction.in_bar.next = self.configuration.in_bar.val();
        self.transaction.memory_data.next = self.monitor.read_data.val();
        self.transaction.header_data.next = self.configuration.read_data.val();

        self.monitor.request.next.read = self.transaction.memory_read.val();
        self.monitor.request.next.write = self.transaction.memory_write.val();
        self.monitor.request.next.address = self.transaction.word.val();
        self.monitor.request.next.write_data = self.sample.q.val().ad;
        self.monitor.request.next.byte_enable = !self.sample.q.val().cbe_n;

        self.configuration.reset.next = self.reset.val();
        self.configuration.sample.next = self.sample.q.val();
        self.configuration.register.next = self.transaction.word.val().get_bits::<6>(0);
        self.configuration.write.next = self.transaction.header_write.val();
        self.configuration.interrupt.next = self.monitor.interrupt.val();
        self.configuration.parity_error.next = self.parity.detected.val();
        self.configuration.system_error.next = self.parity.serr.val();

        self.parity.reset.next = self.reset.val();
        self.parity.expected.next = self.sample.q.val().ad.xor() ^ self.sample.q.val().cbe_n.xor();
        self.parity.address_phase.next = self.sample.q.val().address_phase;
        self.parity.received.next = self.sequencer.progress.val().received;
        self.parity.par_i.next = self.pci.par_i.val();
        self.parity.cbe_n.next = self.pci.cbe_n.val();
        self.parity.ad_is_odd.next = self.transaction.ad_o.val().xor();
        self.parity.ad_oe.next = self.sequencer.ad_oe.val();
        self.parity.respond.next = self.configuration.parity_response.val();
        self.parity.serr_enable.next = self.configuration.serr_enable.val();

        self.pci.ad_o.next = self.transaction.ad_o.val();
        self.pci.par_o.next = self.parity.par_o.val();
        self.pci.devsel_n.next = self.sequencer.devsel_n.val();
        self.pci.trdy_n.next = self.sequencer.trdy_n.val();
        self.pci.stop_n.next = self.sequencer.stop_n.val();
        self.pci.perr_n.next = self.parity.perr_n.val();

        self.pci.ad_oe.next = self.sequencer.ad_oe.val() && !self.reset.val();
        self.pci.par_oe.next = self.parity.par_oe.val() && !self.reset.val();
        self.pci.devsel_oe.next = self.sequencer.control_oe.val() && !self.reset.val();
        self.pci.trdy_oe.next = self.sequencer.control_oe.val() && !self.reset.val();
        self.pci.stop_oe.next = self.sequencer.control_oe.val() && !self.reset.val();
        self.pci.perr_oe.next = self.parity.perr_oe.val() && !self.reset.val();
        self.pci.serr_oe.next = self.parity.serr.val() && !self.reset.val();
        self.pci.inta_oe.next = self.configuration.inta.val() && !self.reset.val();
    }
}

/// A PCI target with one memory BAR, whose accesses come out on the register bus.
#[derive(LogicBlock, Settle, Default)]
struct Top {
    /// PCI's CLK.
    clk: Signal<In, Clock>,
    /// Active high. It floats every PCI output at once, and clears the state at an edge.
    rst: Signal<In, Bit>,
    pci: PciPins,
    registers: RegisterPort,
    target: PciTarget,
}
ports!(Top { clk, rst, pci, registers });

impl Logic for Top {
    #[hdl_gen]
    fn update(&mut self) {
        self.target.clock.next = self.clk.val();
        self.target.reset.next = self.rst.val();
        PciPins::link(&mut self.pci, &mut self.target.pci);
        RegisterPort::link(&mut self.registers, &mut self.target.monitor);
    }
}

/// The target alone, for a monitor of your own: ports `clk`, `rst`, `pci_*` and `registers_*`.
pub fn pci_target(ids: PciIds) -> Box<dyn Design> {
    scheduled(Top { target: PciTarget::new(ids), ..Top::default() })
}
