//! A monitor for a development board: a clock, a serial line and eight LEDs.

use hsc_regmap::{Build, BuildError, ControlPort, Tap};
use rust_hdl::prelude::*;

use crate::monitor::Monitor;
use crate::parts::{Fitted, Interval, Synchronizer};
use crate::port::{UartBridge, UartPins};
use crate::register_bus::RegisterPort;
use crate::settle::scheduled;
use crate::sizes::{sized, widths};
use crate::tap::{Generator, TapOutput};
use crate::{Design, ports};

/// The monitor that `build` describes, with the serial port and the traffic generator whatever its
/// `port` and `tap` say. It resets itself, and so needs registers that power up as zero.
///
/// The LEDs are lit when high: 0 a heartbeat, 1 receiving, 2 sending, 3 events, 4 the monitor has
/// no room, 5 the interrupt, 6 events have been sent since power-up, 7 out of reset.
///
/// FRL_map's pins `map_start` and `map_stop` are tied low.
pub fn dev_board(build: Build) -> Result<Box<dyn Design>, BuildError> {
    board(build, false)
}

/// A [`dev_board`] with one more output, `wifi_gpio0`. It is high, or the ULX3S's ESP32 would
/// reboot the board.
pub fn dev_board_with_esp32(build: Build) -> Result<Box<dyn Design>, BuildError> {
    board(build, true)
}

fn board(mut build: Build, has_esp32: bool) -> Result<Box<dyn Design>, BuildError> {
    (build.port, build.tap) = (ControlPort::Uart, Tap::Generator);
    build.check()?;
    Ok(sized!(widths(&build), scheduled(DevBoard::<I, A, N>::new(&build, has_esp32))))
}

#[derive(LogicBlock, Settle, Default)]
struct DevBoard<const I: usize, const A: usize, const N: usize> {
    clk: Signal<In, Clock>,
    uart: UartPins,
    led: Signal<Out, Bits<8>>,
    wifi_gpio0: Fitted<Signal<Out, Bit>>,

    generator: Generator<I, A>,
    uart_bridge: UartBridge,
    monitor: Monitor<I, A, N>,
    /// Stops at its top bit. An iCE40's block RAM needs a few microseconds after configuration.
    age: DFF<Bits<8>>,
    lamps: Lamps,
}
ports!(DevBoard<I, A, N> { clk, uart, led, wifi_gpio0 });

impl<const I: usize, const A: usize, const N: usize> DevBoard<I, A, N> {
    fn new(build: &Build, has_esp32: bool) -> Self {
        Self {
            wifi_gpio0: Fitted::when(has_esp32, Default::default),
            generator: Generator::new(),
            uart_bridge: UartBridge::new(build),
            monitor: Monitor::new(build),
            lamps: Lamps::new(build.clock_hz),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize, const N: usize> Logic for DevBoard<I, A, N> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, age);
        self.age.d.next = self.age.q.val() + !self.age.q.val().get_bit(7);
        clock!(self, clk, generator, uart_bridge, monitor, lamps);
        self.generator.reset.next = !self.age.q.val().get_bit(7);
        self.uart_bridge.reset.next = !self.age.q.val().get_bit(7);
        self.monitor.reset.next = !self.age.q.val().get_bit(7);
        TapOutput::<I, A>::join(&mut self.generator.monitor, &mut self.monitor.tap);
        for i in 0..self.monitor.map.count() {
            self.monitor.map[i].start.next = false;
            self.monitor.map[i].stop.next = false;
        }
        UartPins::link(&mut self.uart, &mut self.uart_bridge.uart);
        RegisterPort::join(&mut self.uart_bridge.monitor, &mut self.monitor.registers);

        self.lamps.rx.next = self.uart.rx.val();
        self.lamps.tx.next = self.uart_bridge.uart.tx.val();
        self.lamps.event.next = self.generator.monitor.valid.val();
        self.lamps.full.next = !self.monitor.tap.room.val();
        self.lamps.interrupt.next = self.monitor.registers.interrupt.val();
        self.lamps.awake.next = self.age.q.val().get_bit(7);
        self.led.next = self.lamps.lit.val();
        for i in 0..self.wifi_gpio0.count() {
            self.wifi_gpio0[i].next = true;
        }
    }
}

/// Holds each sign of life for long enough to be seen.
#[derive(LogicBlock, Settle, Default)]
struct Lamps {
    clock: Signal<In, Clock>,
    awake: Signal<In, Bit>,
    rx: Signal<In, Bit>,
    tx: Signal<In, Bit>,
    event: Signal<In, Bit>,
    full: Signal<In, Bit>,
    interrupt: Signal<In, Bit>,
    lit: Signal<Out, Bits<8>>,

    sixteenth: Interval,
    sixteenths: DFF<Bits<4>>,
    receiving: Synchronizer<Bit>,
    /// What has happened in this sixteenth of a second, and in the one before, by LED.
    lately: DFF<Bits<8>>,
    earlier: DFF<Bits<8>>,
    has_run: DFF<Bit>,
    now: Signal<Local, Bits<8>>,
}

impl Lamps {
    fn new(clock_hz: u32) -> Self {
        Self { sixteenth: Interval::new(clock_hz / 16, clock_hz / 16), ..Self::default() }
    }
}

impl Logic for Lamps {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, sixteenths, lately, earlier, has_run);
        clock!(self, clock, sixteenth, receiving);
        self.sixteenth.restart.next = !self.awake.val();
        self.receiving.foreign.next = !self.rx.val();
        self.has_run.d.next = self.has_run.q.val() || self.event.val();

        self.now.next = 0.into();
        if self.awake.val() {
            self.now.next = self.now.val().replace_bit(0, self.sixteenths.q.val() < 7);
            self.now.next = self.now.val().replace_bit(1, self.receiving.safe.val());
            self.now.next = self.now.val().replace_bit(2, !self.tx.val());
            self.now.next = self.now.val().replace_bit(3, self.event.val());
            self.now.next = self.now.val().replace_bit(4, self.full.val());
            self.now.next = self.now.val().replace_bit(5, self.interrupt.val());
            self.now.next = self.now.val().replace_bit(6, self.has_run.q.val());
            self.now.next = self.now.val().replace_bit(7, true);
        }
        self.lately.d.next = self.lately.q.val() | self.now.val();
        if self.sixteenth.due.val() {
            self.sixteenths.d.next = self.sixteenths.q.val() + 1;
            self.earlier.d.next = self.lately.q.val() | self.now.val();
            self.lately.d.next = 0.into();
        }
        self.lit.next = self.lately.q.val() | self.earlier.q.val();
    }
}
