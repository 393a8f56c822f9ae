//! The loader: streams an image from the board's RAM into the FPGA that holds the monitor.

mod controls;
mod handshake;
mod pins;
mod streamer;
mod window;

use std::fmt;

use hsc_regmap::reg::{loader_identity, loader_start, loader_window};
use rust_hdl::prelude::*;

use self::controls::Controls;
use self::handshake::Handshake;
pub use self::pins::{ConfigurationPins, ImageRamPins};
use self::streamer::Streamer;
use self::window::ImageWindow;
use crate::register_bus::{READ_LATENCY, RegisterPort, RegisterTarget};
use crate::{bundle, constants};

/// The bits of a byte address in the largest RAM, and of a wait.
const SPAN_BITS: usize = loader_start::ADDRESS.width as usize;
const WORD_BITS: usize = SPAN_BITS - 2;

/// The size of the RAM on the loader's port. The default is 2 MiB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageRam(u32);

/// A size that the image RAM cannot have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageRamError(u64);

impl ImageRam {
    const LEAST: u64 = 4 * loader_window::REGISTER.words as u64;
    const MOST: u64 = 1 << SPAN_BITS;

    /// A RAM of `bytes`, a power of two from 32 KiB to 16 MiB.
    pub fn new(bytes: u64) -> Result<Self, ImageRamError> {
        let fits = bytes.is_power_of_two() && (Self::LEAST..=Self::MOST).contains(&bytes);
        if fits { Ok(Self(bytes as u32)) } else { Err(ImageRamError(bytes)) }
    }

    /// Its size.
    pub const fn bytes(self) -> u32 {
        self.0
    }
}

impl Default for ImageRam {
    fn default() -> Self {
        Self(2 << 20)
    }
}

impl fmt::Display for ImageRamError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (bytes, least, most) = (self.0, ImageRam::LEAST, ImageRam::MOST);
        write!(
            formatter,
            "an image RAM of {bytes} bytes cannot be built: use a power of two from {least} to {most}"
        )
    }
}

impl std::error::Error for ImageRamError {}

bundle! {
    /// What the host has asked for. It stands still during a load.
    pub struct Job {
        /// The mode is known, and the image lies in the RAM. It follows the rest by a clock.
        sound: Bit,
        wide: Bit,
        spi: Bit,
        start: Bits<SPAN_BITS>,
        length: Bits<SPAN_BITS>,
        half: Bits<4>,
        pulse: Bits<SPAN_BITS>,
        settle: Bits<SPAN_BITS>,
        timeout: Bits<SPAN_BITS>,
    }
}

bundle! {
    /// The fields of `loader_status`.
    pub struct Report {
        busy: Bit,
        running: Bit,
        init: Bit,
        done: Bit,
        error: Bits<4>,
    }
}

constants! {
    /// The word addresses that are the loader's own.
    struct Own {
        page: 15 = loader_identity::OFFSET / 4,
        in_page: 15 = 0xff_u8,
        window: 15 = loader_window::OFFSET / 4,
        in_window: 15 = loader_window::REGISTER.words - 1,
        answer_at: 2 = READ_LATENCY as u8 - 1,
    }
}

/// Stands in the register bus, and keeps the monitor off it unless that is configured.
#[derive(LogicBlock, Settle, Default)]
pub struct Loader {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub host: RegisterTarget,
    pub monitor: RegisterPort,
    pub monitor_reset: Signal<Out, Bit>,
    pub ram: ImageRamPins,
    pub port: ConfigurationPins,

    controls: Controls,
    handshake: Handshake,
    streamer: Streamer,
    window: ImageWindow,
    /// The reads that the monitor has yet to answer, the oldest in the top bit.
    asked: DFF<Bits<READ_LATENCY>>,
    running: Signal<Local, Bit>,
    forwarded: Signal<Local, Bit>,
    own: Own,
}

impl Loader {
    pub fn new(ram: ImageRam) -> Self {
        Self { controls: Controls::new(ram), window: ImageWindow::new(ram), ..Self::default() }
    }
}

impl Logic for Loader {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, asked);
        clock!(self, clock, controls, handshake, streamer, window);
        self.controls.reset.next = self.reset.val();
        self.controls.request.next = self.host.request.val();
        self.controls.report.next = self.handshake.report.val();

        self.handshake.reset.next = self.reset.val();
        self.handshake.job.next = self.controls.job.val();
        self.handshake.start.next = self.controls.start.val();
        self.handshake.init_n.next = self.port.init_n.val();
        self.handshake.done.next = self.port.done.val();
        self.handshake.spent.next = self.streamer.spent.val();
        self.handshake.fell.next = self.streamer.fell.val();
        self.port.program_n.next = self.handshake.program_n.val();
        self.port.select_n.next = self.handshake.select_n.val();

        self.streamer.job.next = self.controls.job.val();
        self.streamer.run.next = self.handshake.run.val();
        self.streamer.word.next = self.window.word.val();
        self.port.clock.next = self.streamer.level.val();
        self.port.data.next = self.streamer.data.val();

        self.window.request.next = self.host.request.val();
        self.window.page.next = self.controls.page.val();
        self.window.loading.next = self.handshake.report.val().busy;
        self.window.wanted.next = self.streamer.address.val();
        ImageRamPins::link(&mut self.ram, &mut self.window.ram);

        // An FPGA that is not configured leaves its pins to their pull-ups. Whatever it drives,
        // and whatever DONE says, it must not mask the loader, which is the way to replace it.
        self.running.next = self.handshake.report.val().running;
        self.monitor_reset.next = !self.running.val();
        self.forwarded.next = self.running.val()
            && (self.host.request.val().address & !self.own.in_page.val()) != self.own.page.val()
            && (self.host.request.val().address & !self.own.in_window.val())
                != self.own.window.val();
        self.asked.d.next = (self.asked.q.val() << 1)
            .replace_bit(0, self.host.request.val().read && self.forwarded.val());
        self.monitor.request.next = self.host.request.val();
        self.monitor.request.next.read = self.host.request.val().read && self.forwarded.val();
        self.monitor.request.next.write = self.host.request.val().write && self.forwarded.val();
        self.host.interrupt.next = self.monitor.interrupt.val() && self.running.val();
        self.host.read_data.next = self.controls.read_data.val() | self.window.read_data.val();
        if self.running.val() && self.asked.q.val().get_bit(self.own.answer_at.val().index()) {
            self.host.read_data.next = self.monitor.read_data.val();
        }
    }
}
