//! A whole monitor: a tap, the counters and a control port.

use hsc_regmap::{Build, BuildError, ControlPort, Profile, Tap};
use rust_hdl::prelude::*;

use crate::event::{TYPE_BITS, WIDEST_ADDRESS, WIDEST_ID, WideEvent};
use crate::monitor::Monitor;
use crate::parts::{Fitted, Narrow, Parameter};
use crate::pci_target::{PciIds, PciPins, PciTarget};
use crate::port::{AxiLitePins, AxiLitePort, UartBridge, UartPins, WishbonePort, WishbonePortPins};
use crate::register_bus::{RegisterTarget, Request};
use crate::settle::scheduled;
use crate::sizes::{sized, static_widths};
use crate::tap::bus::{AxiIdPins, AxiPins, BusTap, SOURCE_BITS, WishbonePins};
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
    mon_clk: Fitted<Signal<In, Clock>>,
    mon_axi: Fitted<AxiPins>,
    /// More ports that start with `mon_axi_`.
    mon_axi_: Fitted<AxiIdPins>,
    mon_wb: Fitted<WishbonePins>,
    mon_wb_ack: Fitted<Signal<In, Bit>>,
    mon_wb_stall: Fitted<Signal<In, Bit>>,
    mon_tag: Fitted<Narrow<SOURCE_BITS>>,
    s_axil: Fitted<AxiLitePins>,
    s_wb: Fitted<WishbonePortPins>,
    irq: Fitted<Signal<Out, Bit>>,
    pci: Fitted<PciPins>,
    registers: Fitted<RegisterTarget>,
    pub uart: Fitted<UartPins>,
    pub activity: Fitted<Activity>,

    bus_tap: Fitted<BusTap<I, A>>,
    axi_lite_port: Fitted<AxiLitePort>,
    wishbone_port: Fitted<WishbonePort>,
    uart_bridge: Fitted<UartBridge>,
    generator: Fitted<Generator>,
    pci_target: Fitted<PciTarget>,
    blink_tap: Fitted<BLinkTap<I, A>>,
    blink_registers: Fitted<BLinkRegisters>,
    monitor: Monitor<I, A, N>,
    request: Signal<Local, Request>,
    read_data: Signal<Local, Bits<32>>,
    /// A Wishbone request is taken.
    moves: Fitted<Signal<Local, Bit>>,
    no_request: Parameter<Request>,
    no_event: Parameter<WideEvent>,
}
ports!(System<I, A, N> {
    clk, rst, ev, blink, mon_clk, mon_axi, mon_axi_, mon_wb, mon_wb_ack, mon_wb_stall, mon_tag,
    s_axil, s_wb, irq, pci, registers, uart,
});

impl<const I: usize, const A: usize, const N: usize> System<I, A, N> {
    fn new(build: &Build, ids: PciIds) -> Self {
        let has_pci = build.port == ControlPort::Pci;
        let has_uart = build.port == ControlPort::Uart;
        let has_blink = build.tap == Tap::BLink;
        let has_axi_lite = build.port == ControlPort::AxiLite;
        let has_wishbone = build.port == ControlPort::Wishbone;
        let (tap, bus) = (build.tap, build.bus);
        let watches_axi = matches!(tap, Tap::Axi | Tap::AxiLite);
        Self {
            mon_clk: Fitted::when(tap.watches_a_bus() && bus.own_clock, Default::default),
            mon_axi: Fitted::when(watches_axi, || AxiPins::new(bus)),
            mon_axi_: Fitted::when(tap == Tap::Axi, || AxiIdPins::new(bus)),
            mon_wb: Fitted::when(tap.watches_a_bus() && !watches_axi, || WishbonePins::new(bus)),
            moves: Fitted::when(tap.watches_a_bus() && !watches_axi, Default::default),
            mon_wb_ack: Fitted::when(tap == Tap::Wishbone, Default::default),
            mon_wb_stall: Fitted::when(tap == Tap::WishbonePipelined, Default::default),
            mon_tag: Fitted::when(tap.watches_a_bus() && tap != Tap::Axi, || {
                Narrow::new(bus.id_bits)
            }),
            bus_tap: Fitted::when(tap.watches_a_bus(), || BusTap::new(build, watches_axi)),
            s_axil: Fitted::when(has_axi_lite, Default::default),
            axi_lite_port: Fitted::when(has_axi_lite, Default::default),
            s_wb: Fitted::when(has_wishbone, Default::default),
            wishbone_port: Fitted::when(has_wishbone, Default::default),
            irq: Fitted::when(has_axi_lite || has_wishbone, Default::default),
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
        for i in 0..self.s_axil.count() {
            self.request.next = self.axi_lite_port[i].request.val();
        }
        for i in 0..self.s_wb.count() {
            self.request.next = self.wishbone_port[i].request.val();
        }
        self.monitor.registers.request.next = self.request.val();
        self.read_data.next = self.monitor.registers.read_data.val();

        self.monitor.tap.valid.next = false;
        self.monitor.tap.event.next = self.no_event.val();
        self.monitor.tap.dropped.next = 0.into();
        // The event ports and the generator hold no events.
        self.monitor.tap.passed.next = self.monitor.tap.order.val().pending;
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
            self.blink_tap[i].order.next = self.monitor.tap.order.val();
            self.monitor.tap.passed.next = self.blink_tap[i].passed.val();
            self.blink_registers[i].clock.next = self.clk.val();
            self.blink_registers[i].reset.next = self.rst.val();
            self.blink_registers[i].ready.next = self.blink_tap[i].ready.val();
            self.blink_registers[i].request.next = self.request.val();
            self.read_data.next = self.read_data.val() | self.blink_registers[i].read_data.val();
        }
        for i in 0..self.mon_axi.count() {
            self.bus_tap[i].read.happens.next =
                self.mon_axi[i].arvalid.val() && self.mon_axi[i].arready.val();
            self.bus_tap[i].read.address.next = self.mon_axi[i].araddr.val();
            self.bus_tap[i].write.happens.next =
                self.mon_axi[i].awvalid.val() && self.mon_axi[i].awready.val();
            self.bus_tap[i].write.address.next = self.mon_axi[i].awaddr.val();
        }
        for i in 0..self.mon_axi_.count() {
            self.bus_tap[i].read.source.next = self.mon_axi_[i].arid.val();
            self.bus_tap[i].read.lock.next = self.mon_axi_[i].arlock.val();
            self.bus_tap[i].write.source.next = self.mon_axi_[i].awid.val();
            self.bus_tap[i].write.lock.next = self.mon_axi_[i].awlock.val();
        }
        for i in 0..self.mon_tag.count() {
            self.bus_tap[i].read.source.next = self.mon_tag[i].val();
            self.bus_tap[i].read.lock.next = false;
            self.bus_tap[i].write.source.next = self.mon_tag[i].val();
            self.bus_tap[i].write.lock.next = false;
        }
        for i in 0..self.mon_wb.count() {
            self.moves[i].next = self.mon_wb[i].cyc.val() && self.mon_wb[i].stb.val();
            for j in 0..self.mon_wb_ack.count() {
                self.moves[i].next = self.moves[i].val() && self.mon_wb_ack[j].val();
            }
            for j in 0..self.mon_wb_stall.count() {
                self.moves[i].next = self.moves[i].val() && !self.mon_wb_stall[j].val();
            }
            self.bus_tap[i].read.happens.next = self.moves[i].val() && !self.mon_wb[i].we.val();
            self.bus_tap[i].read.address.next = self.mon_wb[i].adr.val();
            self.bus_tap[i].write.happens.next = self.moves[i].val() && self.mon_wb[i].we.val();
            self.bus_tap[i].write.address.next = self.mon_wb[i].adr.val();
        }
        for i in 0..self.bus_tap.count() {
            self.bus_tap[i].clock.next = self.clk.val();
            self.bus_tap[i].reset.next = self.rst.val();
            self.bus_tap[i].bus_clock.next = self.clk.val();
            for j in 0..self.mon_clk.count() {
                self.bus_tap[i].bus_clock.next = self.mon_clk[j].val();
            }
            self.monitor.tap.valid.next = self.bus_tap[i].valid.val();
            self.monitor.tap.event.next = self.bus_tap[i].event.val();
            self.monitor.tap.dropped.next = self.bus_tap[i].dropped.val();
            self.bus_tap[i].order.next = self.monitor.tap.order.val();
            self.monitor.tap.passed.next = self.bus_tap[i].passed.val();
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
        for i in 0..self.s_axil.count() {
            self.axi_lite_port[i].clock.next = self.clk.val();
            self.axi_lite_port[i].reset.next = self.rst.val();
            AxiLitePins::link(&mut self.s_axil[i], &mut self.axi_lite_port[i].pins);
            self.axi_lite_port[i].read_data.next = self.read_data.val();
        }
        for i in 0..self.s_wb.count() {
            self.wishbone_port[i].clock.next = self.clk.val();
            self.wishbone_port[i].reset.next = self.rst.val();
            WishbonePortPins::link(&mut self.s_wb[i], &mut self.wishbone_port[i].pins);
            self.wishbone_port[i].read_data.next = self.read_data.val();
        }
        for i in 0..self.irq.count() {
            self.irq[i].next = self.monitor.registers.interrupt.val();
        }
        for i in 0..self.registers.count() {
            self.registers[i].read_data.next = self.read_data.val();
            self.registers[i].interrupt.next = self.monitor.registers.interrupt.val();
        }
    }
}
