//! A design on a test bench: its pins by name, a clock, and what watches them.

mod rust_hdl;

use hsc_hdl::{Design, Port};

use self::rust_hdl::RustHdl;

/// The period of a 33 MHz PCI clock, in picoseconds.
pub const PCI_PERIOD: u64 = 30_000;

/// One of a design's ports, found once by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pin(usize);

/// What computes a design's outputs.
trait Simulator {
    /// Takes the inputs among `values`, lets the design settle, and writes the outputs back.
    fn evaluate(&mut self, values: &mut [u128]);
}

/// A design, driven pin by pin.
///
/// A clock cycle is: [`set`](Self::set) the inputs; [`settle`](Self::settle), after which
/// [`get`](Self::get) gives what the next rising edge will sample; [`rise`](Self::rise).
pub struct Bench {
    simulator: Box<dyn Simulator>,
    ports: Vec<Port>,
    values: Vec<u128>,
    clock: Pin,
    period: u64,
    time: u64,
}

impl Bench {
    /// Simulates `design` in RustHDL, with the port named `clock` running at 33 MHz.
    pub fn new(design: Box<dyn Design>, clock: &str) -> Self {
        let mut ports = Vec::new();
        design.describe("", &mut ports);
        let mut bench = Self {
            simulator: Box::new(RustHdl(design)),
            values: vec![0; ports.len()],
            ports,
            clock: Pin(0),
            period: PCI_PERIOD,
            time: 0,
        };
        bench.clock = bench.pin(clock);
        bench
    }

    /// The port with this name.
    ///
    /// # Panics
    /// If the design has none: the bench was written for another design.
    pub fn pin(&self, name: &str) -> Pin {
        let index = self.ports.iter().position(|port| port.name == name);
        Pin(index.unwrap_or_else(|| panic!("the design has no port `{name}`")))
    }

    /// Drives an input from the next step on. Bits beyond its width are ignored.
    pub fn set(&mut self, pin: Pin, value: impl Into<u128>) {
        let port = &self.ports[pin.0];
        assert!(port.is_input, "`{}` is an output", port.name);
        self.values[pin.0] = value.into() & (u128::MAX >> (128 - port.width));
    }

    /// A port's value after the last step.
    pub fn get(&self, pin: Pin) -> u128 {
        self.values[pin.0]
    }

    /// Whether any bit of a port is high.
    pub fn is_high(&self, pin: Pin) -> bool {
        self.get(pin) != 0
    }

    /// The simulated time, in picoseconds.
    pub fn time(&self) -> u64 {
        self.time
    }

    /// Lowers the clock and lets the new inputs take effect.
    pub fn settle(&mut self) {
        self.half_period(false);
    }

    /// Raises the clock. No input may have changed since [`settle`](Self::settle).
    pub fn rise(&mut self) {
        self.half_period(true);
    }

    /// One whole clock cycle.
    pub fn tick(&mut self) {
        self.settle();
        self.rise();
    }

    fn half_period(&mut self, level: bool) {
        self.values[self.clock.0] = level.into();
        self.simulator.evaluate(&mut self.values);
        self.time += self.period / 2;
    }
}
