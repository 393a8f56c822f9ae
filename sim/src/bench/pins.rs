//! A design's ports and their values.

use hsc_hdl::{Design, Port};

/// One of a design's ports, found once by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pin(pub(super) usize);

/// The value on each of a design's ports.
pub struct Pins {
    pub(super) ports: Vec<Port>,
    pub(super) values: Vec<u128>,
    /// The bits that can be driven on each: none on an output.
    drivable: Vec<u128>,
}

impl Pins {
    pub(super) fn of(design: &dyn Design) -> Self {
        let mut ports = Vec::new();
        design.describe("", &mut ports);
        Self::new(ports)
    }

    pub(super) fn new(ports: Vec<Port>) -> Self {
        let bits = |port: &Port| if port.is_input { u128::MAX >> (128 - port.width) } else { 0 };
        Self { values: vec![0; ports.len()], drivable: ports.iter().map(bits).collect(), ports }
    }

    pub(super) fn port(&self, pin: Pin) -> &Port {
        &self.ports[pin.0]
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
    #[inline]
    pub fn set(&mut self, pin: Pin, value: impl Into<u128>) {
        let drivable = self.drivable[pin.0];
        assert!(drivable != 0, "`{}` is an output", self.port(pin).name);
        self.values[pin.0] = value.into() & drivable;
    }

    /// A port's value after the last step.
    #[inline]
    pub fn get(&self, pin: Pin) -> u128 {
        self.values[pin.0]
    }

    /// Whether any bit of a port is high.
    #[inline]
    pub fn is_high(&self, pin: Pin) -> bool {
        self.get(pin) != 0
    }
}
