//! PCI_Target as the first of a board's two FPGAs.

use rust_hdl::prelude::*;

use super::{PciIds, PciPins, PciTarget};
use crate::loader::{ConfigurationPins, ImageRam, ImageRamPins, Loader};
use crate::register_bus::RegisterPort;
use crate::settle::scheduled;
use crate::{Design, ports};

/// A PCI target, and a loader for the second FPGA that holds the monitor.
#[derive(LogicBlock, Settle, Default)]
struct Interface {
    /// PCI's CLK.
    clk: Signal<In, Clock>,
    /// Active high. It floats every PCI output at once, and clears the state at an edge.
    rst: Signal<In, Bit>,
    pci: PciPins,
    registers: RegisterPort,
    /// The second FPGA's reset, active high.
    monitor_rst: Signal<Out, Bit>,
    ram: ImageRamPins,
    cfg: ConfigurationPins,
    target: PciTarget,
    loader: Loader,
}
ports!(Interface { clk, rst, pci, registers, monitor_rst, ram, cfg });

impl Logic for Interface {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clk, target, loader);
        self.target.reset.next = self.rst.val();
        self.loader.reset.next = self.rst.val();
        PciPins::link(&mut self.pci, &mut self.target.pci);
        RegisterPort::join(&mut self.target.monitor, &mut self.loader.host);
        RegisterPort::link(&mut self.registers, &mut self.loader.monitor);
        self.monitor_rst.next = self.loader.monitor_reset.val();
        ImageRamPins::link(&mut self.ram, &mut self.loader.ram);
        ConfigurationPins::link(&mut self.cfg, &mut self.loader.port);
    }
}

/// The target with the loader, for a monitor in a second FPGA: the ports of
/// [`pci_target`](super::pci_target), and `monitor_rst`, `ram_*` and `cfg_*`.
pub fn pci_target_with_loader(ids: PciIds, ram: ImageRam) -> Box<dyn Design> {
    let (target, loader) = (PciTarget::new(ids), Loader::new(ram));
    scheduled(Interface { target, loader, ..Interface::default() })
}
