//! A whole monitor: a tap, the counters and a control port.

use hsc_regmap::{Build, BuildError, ControlPort, Profile, Tap};
use rust_hdl::prelude::*;

use crate::event::{TYPE_BITS, WIDEST_ADDRESS, WIDEST_ID, WideEvent};
use crate::monitor::Monitor;
use crate::parts::{Fitted, Parameter};
use crate::pci_target::{PciIds, PciPins, PciTarget};
use crate::port::{UartBridge, UartPins};
use crate::register_bus::{RegisterTarget, Request};
use crate::settle::scheduled;
use crate::sizes::{sized, static_widths};
use crate::tap::{BLinkPins, BLinkRegisters, BLinkTap, Generator};
use crate::{Design, ports};

/// The monitor that `build` describes. Only a PCI port uses `ids`.
pub fn monitor(build: Build, ids: PciIds) -> Result<Box<dyn Design>, BuildError> {
    build.check()?;
    Ok(sized!(widths(&build), scheduled(System::<I, A, N>::new(&build, ids))))
}

/// The profile whose widths the monitor's events have.
pub fn widths(build: &Build) -> Profile {
    if build.monitors.has_dynamic() { build.profile } else { static_widths(build.profile) }
}

/// What a board shows on its LEDs.
#[derive(LogicInterface, SettlePorts, Default)]
pub struct Activity {
    pub event: Signal<Out, Bit>,
    pub full: Signal<Out, Bit>,
    pub interrupt: Signal<Out, Bit>,
}

#[derive(LogicInterface, SettlePorts, Default)]
struct EventPins {
    valid: Signal<In, Bit>,
    src: Signal<In, Bits<WIDEST_ID>>,
    dst: Signal<In, Bits<WIDEST_ID>>,
    addr: Signal<In, Bits<WIDEST_ADDRESS>>,
    type_: Signal<In, Bits<TYPE_BITS>>,
    room: Signal<Out, Bit>,
}
ports!(EventPins { valid, src, dst, addr, type_, room });

#[derive(LogicBlock, Settle, Default)]
pub struct System<const I: usize, const A: usize, const N: usize> {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    ev: Fitted<EventPins>,
    blink: Fitted<BLinkPins>,
    pci: Fitted<PciPins>,
    registers: Fitted<RegisterTarget>,
    pub uart: Fitted<UartPins>,
    pub activity: Fitted<Activity>,

    uart_bridge: Fitted<UartBridge>,
    generator: Fitted<Generator>,
    pci_target: Fitted<PciTarget>,
    blink_tap: Fitted<BLinkTap<I, A>>,
    blink_registers: Fitted<BLinkRegisters>,
    monitor: Monitor<I, A, N>,
    request: Signal<Local, Request>,
    read_data: Signal<Local, Bits<32>>,
    no_request: Parameter<Request>,
    no_event: Parameter<WideEvent>,
}
ports!(System<I, A, N> { clk, rst, ev, blink, pci, registers, uart });

impl<const I: usize, const A: usize, const N: usize> System<I, A, N> {
    fn new(build: &Build, ids: PciIds) -> Self {
        let has_pci = build.port == ControlPort::Pci;
        let has_uart = build.port == ControlPort::Uart;
        let has_blink = build.tap == Tap::BLink;
        Self {
            ev: Fitted::when(build.tap == Tap::Events, Default::default),
            blink: Fitted::when(has_blink, Default::default),
            blink_tap: Fitted::when(has_blink, BLinkTap::new),
            blink_registers: Fitted::when(has_blink, BLinkRegisters::new),
            pci: Fitted::when(has_pci, Default::default),
            registers: Fitted::when(build.port == ControlPort::Registers, Default::default),
            pci_target: Fitted::when(has_pci, || PciTarget::new(ids)),
            uart: Fitted::when(has_uart, Default::default),
            uart_bridge: Fitted::when(has_uart, || UartBridge::new(build)),
            generator: Fitted::when(build.tap == Tap::Generator, Generator::new),
            monitor: Monitor::new(build),
            ..Self::default()
        }
    }

    pub fn with_activity(build: &Build) -> Self {
        let mut system = Self::new(build, PciIds::default());
        system.activity = Fitted::when(true, Default::default);
        system
    }
}

impl<const I: usize, const A: usize, const N: usize> Logic for System<I, A, N> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clk, monitor);
        self.monitor.reset.next = self.rst.val();

        self.request.next = self.no_request.val();
        for i in 0..self.pci.count() {
            self.request.next = self.pci_target[i].registers.request.val();
        }
        for i in 0..self.registers.count() {
            self.request.next = self.registers[i].request.val();
        }
        for i in 0..self.uart.count() {
            self.request.next = self.uart_bridge[i].request.val();
        }
        self.monitor.registers.request.next = self.request.val();
        self.read_data.next = self.monitor.registers.read_data.val();

        self.monitor.tap.valid.next = false;
        self.monitor.tap.event.next = self.no_event.val();
        self.monitor.tap.dropped.next = 0.into();
        for i in 0..self.ev.count() {
            self.monitor.tap.valid.next = self.ev[i].valid.val();
            self.monitor.tap.event.next.src = self.ev[i].src.val();
            self.monitor.tap.event.next.dst = self.ev[i].dst.val();
            self.monitor.tap.event.next.addr = self.ev[i].addr.val();
            self.monitor.tap.event.next.type_ = self.ev[i].type_.val();
            self.ev[i].room.next = self.monitor.tap.room.val();
        }
        for i in 0..self.blink.count() {
            BLinkPins::link(&mut self.blink[i], &mut self.blink_tap[i].blink);
            self.blink_tap[i].clk.next = self.clk.val();
            self.blink_tap[i].rst.next = self.rst.val();
            self.blink_tap[i].local_node.next = self.blink_registers[i].local_node.val();
            self.monitor.tap.valid.next = self.blink_tap[i].ev_valid.val();
            self.monitor.tap.event.next = self.blink_tap[i].ev.val();
            self.monitor.tap.dropped.next = self.blink_tap[i].dropped.val();
            self.blink_registers[i].clock.next = self.clk.val();
            self.blink_registers[i].reset.next = self.rst.val();
            self.blink_registers[i].ready.next = self.blink_tap[i].ready.val();
            self.blink_registers[i].request.next = self.request.val();
            self.read_data.next = self.read_data.val() | self.blink_registers[i].read_data.val();
        }
        for i in 0..self.generator.count() {
            self.generator[i].clock.next = self.clk.val();
            self.generator[i].reset.next = self.rst.val();
            self.generator[i].request.next = self.request.val();
            self.generator[i].room.next = self.monitor.tap.room.val();
            self.monitor.tap.valid.next = self.generator[i].valid.val();
            self.monitor.tap.event.next = self.generator[i].event.val();
            self.read_data.next = self.read_data.val() | self.generator[i].read_data.val();
        }
        for i in 0..self.activity.count() {
            self.activity[i].event.next = self.generator[i].valid.val();
            self.activity[i].full.next = !self.monitor.tap.room.val();
            self.activity[i].interrupt.next = self.monitor.registers.interrupt.val();
        }

        for i in 0..self.pci.count() {
            self.pci_target[i].clock.next = self.clk.val();
            self.pci_target[i].reset.next = self.rst.val();
            PciPins::link(&mut self.pci[i], &mut self.pci_target[i].pins);
            self.pci_target[i].registers.read_data.next = self.read_data.val();
            self.pci_target[i].registers.interrupt.next = self.monitor.registers.interrupt.val();
        }
        for i in 0..self.uart.count() {
            self.uart_bridge[i].clock.next = self.clk.val();
            self.uart_bridge[i].reset.next = self.rst.val();
            UartPins::link(&mut self.uart[i], &mut self.uart_bridge[i].pins);
            self.uart_bridge[i].read_data.next = self.read_data.val();
        }
        for i in 0..self.registers.count() {
            self.registers[i].read_data.next = self.read_data.val();
            self.registers[i].interrupt.next = self.monitor.registers.interrupt.val();
        }
    }
}
