//! A design on a test bench: its pins by name, its clocks, and what watches them.

mod free_clock;
mod ghdl;
mod icarus;
mod pins;
mod replay;
mod rust_hdl;
mod unknown;

use std::io;

use hsc_flow::{ExportOptions, Language};
use hsc_hdl::{Design, Port};

use self::free_clock::FreeClock;
pub use self::free_clock::Source;
pub use self::pins::{Pin, Pins};
use self::replay::Recording;
pub use self::replay::{CheckError, TOP_NAME};
use self::rust_hdl::RustHdl;
use crate::verilator::{Verilated, Verilator, VerilatorError};
use crate::waves::Waves;

/// The period of a 33 MHz PCI clock, in picoseconds.
pub const PCI_PERIOD: u64 = 30_000;

/// What computes a design's outputs.
trait Simulator {
    /// Takes the inputs among `values`, lets the design settle, and writes the outputs back.
    fn evaluate(&mut self, values: &mut [u128]);

    /// Evaluates, raises the main clock and evaluates again.
    fn cycle(&mut self, pins: &mut Pins, clock: Pin) {
        self.evaluate(&mut pins.values);
        pins.set(clock, true);
        self.evaluate(&mut pins.values);
    }

    /// The design, to export and to look inside, if it is RustHDL that runs.
    fn design(&self) -> Option<&dyn Design> {
        None
    }
}

impl Simulator for Verilated {
    fn evaluate(&mut self, values: &mut [u128]) {
        self.step(values, false);
    }

    /// In one call. The library was built for this clock.
    fn cycle(&mut self, pins: &mut Pins, _: Pin) {
        self.step(&mut pins.values, true);
    }
}

/// A design, driven pin by pin.
///
/// A clock cycle is: [`set`](Self::set) the inputs; [`settle`](Self::settle), after which
/// [`get`](Self::get) gives what the next rising edge will sample; [`rise`](Self::rise).
/// Each edge of any clock is one step.
pub struct Bench {
    simulator: Box<dyn Simulator>,
    pins: Pins,
    clock: Pin,
    period: u64,
    time: u64,
    clocks: u64,
    free_clocks: Vec<FreeClock>,
    recording: Option<Recording>,
    waves: Option<Waves>,
}

impl Bench {
    /// Simulates `design` in RustHDL, with the port named `clock` running at 33 MHz.
    /// Every input starts at zero.
    pub fn new(design: Box<dyn Design>, clock: &str) -> Self {
        let pins = Pins::of(&*design);
        Self::on(Box::new(RustHdl(design)), pins, clock)
    }

    /// Like [`new`](Self::new), but runs the design's exported Verilog in Verilator.
    #[doc(hidden)]
    pub fn verilated(
        design: &dyn Design,
        clock: &str,
        verilator: &Verilator,
    ) -> Result<Self, VerilatorError> {
        // Every start exports, to find its library in the cache.
        let mut options = ExportOptions::new(Language::Verilog);
        (options.doc_comments, options.port_attributes) = (false, false);
        let text = hsc_flow::export_with(design, TOP_NAME, &options)?;
        Self::from_verilog(&text, TOP_NAME, Pins::of(design).ports, clock, verilator)
    }

    /// Runs the module `top` of any Verilog in Verilator. Warnings and delays are ignored, what
    /// has no initial value starts at 0, and a port that is not among `ports` stays open.
    #[doc(hidden)]
    pub fn from_verilog(
        text: &str,
        top: &str,
        ports: Vec<Port>,
        clock: &str,
        verilator: &Verilator,
    ) -> Result<Self, VerilatorError> {
        let simulator = verilator.start(text, top, &ports, clock)?;
        Ok(Self::on(Box::new(simulator), Pins::new(ports), clock))
    }

    fn on(simulator: Box<dyn Simulator>, pins: Pins, clock: &str) -> Self {
        Self {
            simulator,
            clock: pins.pin(clock),
            pins,
            period: PCI_PERIOD,
            time: 0,
            clocks: 0,
            free_clocks: Vec::new(),
            recording: None,
            waves: None,
        }
    }

    /// Runs the port named `clock` from now on, with `source` driving the pins of its domain.
    ///
    /// `period` is in picoseconds. Edges that coincide are taken one after another: the main
    /// clock's first, then the others in the order that they were added.
    #[doc(hidden)]
    pub fn add_clock(&mut self, clock: &str, period: u64, source: impl Source + 'static) {
        self.free_clocks.push(FreeClock::new(self.pin(clock), period, self.time, source));
    }

    /// The port with this name, as the export has it.
    ///
    /// # Panics
    /// If the design has none.
    pub fn pin(&self, name: &str) -> Pin {
        self.pins.pin(name)
    }

    /// Drives an input from the next step on. Bits beyond its width are ignored.
    ///
    /// # Panics
    /// If it is an output.
    #[inline]
    pub fn set(&mut self, pin: Pin, value: impl Into<u128>) {
        self.pins.set(pin, value);
    }

    /// A port's value after the last step.
    pub fn get(&self, pin: Pin) -> u128 {
        self.pins.get(pin)
    }

    /// Whether any bit of a port is high.
    pub fn is_high(&self, pin: Pin) -> bool {
        self.pins.is_high(pin)
    }

    /// Every port, in the design's order.
    pub fn ports(&self) -> &[Port] {
        &self.pins.ports
    }

    /// The name of the main clock's port.
    #[doc(hidden)]
    pub fn clock_name(&self) -> &str {
        &self.pins.port(self.clock).name
    }

    /// The simulated time, in picoseconds.
    pub fn time(&self) -> u64 {
        self.time
    }

    /// The rising edges of the main clock so far.
    pub fn clocks(&self) -> u64 {
        self.clocks
    }

    /// Lowers the clock and lets the new inputs take effect.
    pub fn settle(&mut self) {
        self.half_period(false);
    }

    /// Raises the clock. No input may have changed since [`settle`](Self::settle).
    pub fn rise(&mut self) {
        self.clocks += u64::from(!self.is_high(self.clock));
        self.half_period(true);
    }

    /// One whole clock cycle.
    #[inline]
    pub fn tick(&mut self) {
        if self.free_clocks.is_empty() && self.recording.is_none() && self.waves.is_none() {
            self.pins.set(self.clock, false);
            self.simulator.cycle(&mut self.pins, self.clock);
            self.clocks += 1;
            self.time += self.period;
        } else {
            self.settle();
            self.rise();
        }
    }

    /// Keeps every step's inputs and outputs, for [`check_export`](Self::check_export).
    ///
    /// # Panics
    /// If the bench has run already: a replay starts from power-up.
    pub fn record(&mut self) {
        assert_eq!(self.time, 0, "a recording must start before the first step");
        self.recording = Some(Recording::default());
    }

    /// Exports the design, replays the recorded steps in Icarus and GHDL, and compares every output.
    pub fn check_export(&self) -> Result<(), CheckError> {
        self.check_verilog(&self.export(Language::Verilog)?)?;
        self.check_vhdl(&self.export(Language::Vhdl)?)
    }

    /// The design's text, with a top named [`TOP_NAME`].
    ///
    /// # Panics
    /// If the bench runs Verilog.
    #[doc(hidden)]
    pub fn export(&self, language: Language) -> Result<String, hsc_flow::ExportError> {
        hsc_flow::export(self.design(), TOP_NAME, language)
    }

    /// Like [`export`](Self::export), with more choices.
    #[doc(hidden)]
    pub fn export_with(&self, options: &ExportOptions) -> Result<String, hsc_flow::ExportError> {
        hsc_flow::export_with(self.design(), TOP_NAME, options)
    }

    /// Like [`check_export`](Self::check_export), for any text with a top named [`TOP_NAME`].
    #[doc(hidden)]
    pub fn check_verilog(&self, text: &str) -> Result<(), CheckError> {
        let recording = self.recording.as_ref().ok_or(CheckError::NothingRecorded)?;
        recording.check(&icarus::Icarus, text, self.ports())
    }

    /// Like [`check_verilog`](Self::check_verilog), for VHDL in GHDL.
    #[doc(hidden)]
    pub fn check_vhdl(&self, text: &str) -> Result<(), CheckError> {
        let recording = self.recording.as_ref().ok_or(CheckError::NothingRecorded)?;
        recording.check(&ghdl::Ghdl::STRICT, text, self.ports())
    }

    /// Writes every step from now on to `waves`, until [`finish`](Self::finish).
    pub fn watch(&mut self, mut waves: Waves) {
        waves.start(self.design(), self.ports());
        self.waves = Some(waves);
    }

    /// Ends the waveform, if there is one, and reports the first error in writing it.
    pub fn finish(&mut self) -> io::Result<()> {
        self.waves.take().map_or(Ok(()), |waves| waves.finish(self.time))
    }

    fn design(&self) -> &dyn Design {
        self.simulator.design().expect("only a bench that runs RustHDL has a design to look into")
    }

    #[inline]
    fn half_period(&mut self, level: bool) {
        self.pins.set(self.clock, level);
        self.step(self.time);
        self.time += self.period / 2;
        while let Some(clock) = self.free_clocks.iter_mut().min_by_key(|clock| clock.next_edge())
            && clock.next_edge() < self.time
        {
            let time = clock.take_edge(&mut self.pins);
            self.step(time);
        }
    }

    #[inline]
    fn step(&mut self, time: u64) {
        let values = &mut self.pins.values;
        self.simulator.evaluate(values);
        if let Some(recording) = &mut self.recording {
            recording.push(time, values);
        }
        if let Some(waves) = &mut self.waves
            && let Some(design) = self.simulator.design()
        {
            waves.sample(time, design, values);
        }
    }
}
