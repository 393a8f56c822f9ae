//! PCI_Target as the first of a board's two FPGAs.

use rust_hdl::prelude::*;

use super::{PciIds, PciPins, PciTarget};
use crate::loader::{ConfigurationPins, ImageRam, ImageRamPins, Loader};
use crate::register_bus::RegisterPort;
use crate::settle::scheduled;
use crate::{Design, ports};

#[derive(LogicBlock, Settle)]
struct Interface {
    clk: Signal<In, Clock>,
    rst: Signal<In, Bit>,
    pci: PciPins,
    registers: RegisterPort,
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
        PciPins::link(&mut self.pci, &mut self.target.pins);
        RegisterPort::join(&mut self.target.registers, &mut self.loader.host);
        RegisterPort::link(&mut self.registers, &mut self.loader.monitor);
        self.monitor_rst.next = self.loader.monitor_reset.val();
        ImageRamPins::link(&mut self.ram, &mut self.loader.ram);
        ConfigurationPins::link(&mut self.cfg, &mut self.loader.port);
    }
}

/// The target with the loader, for a monitor in a second FPGA: the ports of
/// [`pci_target`](super::pci_target), and `monitor_rst`, `ram_*` and `cfg_*`.
pub fn pci_target_with_loader(ids: PciIds, ram: ImageRam) -> Box<dyn Design> {
    scheduled(Interface {
        clk: Signal::default(),
        rst: Signal::default(),
        pci: PciPins::default(),
        registers: RegisterPort::default(),
        monitor_rst: Signal::default(),
        ram: ImageRamPins::default(),
        cfg: ConfigurationPins::default(),
        target: PciTarget::new(ids),
        loader: Loader::new(ram),
    })
}
