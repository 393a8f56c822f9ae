//! A whole monitor: a tap, the counters and a control port.

use hsc_regmap::{Build, DepthError};
use rust_hdl::prelude::*;

use crate::event::WideEvent;
use crate::monitor::Monitor;
use crate::pci_target::{PciIds, PciPins, PciTarget};
use crate::register_bus::RegisterPort;
use crate::settle::scheduled;
use crate::sizes::sized;
use crate::{Design, ports};

/// FRL_dyn and its ring behind PCI_Target. Events enter at the `ev_*` ports.
pub fn monitor(build: Build, ids: PciIds) -> Result<Box<dyn Design>, DepthError> {
    build.check()?;
    Ok(sized!(build.profile, scheduled(System::<I, A, N>::new(&build, ids))))
}

#[derive(LogicBlock, Settle)]
struct System<const I: usize, const A: usize, const N: usize> {
    clk: Signal<In, Clock>,
    rst: Signal<In, Bit>,
    ev_valid: Signal<In, Bit>,
    ev: Signal<In, WideEvent>,
    ev_room: Signal<Out, Bit>,
    pci: PciPins,

    pci_target: PciTarget,
    monitor: Monitor<I, A, N>,
}
ports!(System<I, A, N> { clk, rst, ev_valid, ev, ev_room, pci });

impl<const I: usize, const A: usize, const N: usize> System<I, A, N> {
    fn new(build: &Build, ids: PciIds) -> Self {
        Self {
            clk: Signal::default(),
            rst: Signal::default(),
            ev_valid: Signal::default(),
            ev: Signal::default(),
            ev_room: Signal::default(),
            pci: PciPins::default(),
            pci_target: PciTarget::new(ids),
            monitor: Monitor::new(build),
        }
    }
}

impl<const I: usize, const A: usize, const N: usize> Logic for System<I, A, N> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clk, pci_target, monitor);
        self.pci_target.reset.next = self.rst.val();
        self.monitor.reset.next = self.rst.val();
        PciPins::link(&mut self.pci, &mut self.pci_target.pins);
        RegisterPort::join(&mut self.pci_target.registers, &mut self.monitor.registers);

        self.monitor.tap.valid.next = self.ev_valid.val();
        self.monitor.tap.event.next = self.ev.val();
        self.monitor.tap.dropped.next = 0.into();
        self.ev_room.next = self.monitor.tap.room.val();
    }
}
