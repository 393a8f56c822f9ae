//! A clock that runs beside a bench's main one.

use super::{Pin, Pins};

/// What drives the inputs of one clock domain. A closure that takes `&mut Pins` is one.
pub trait Source {
    /// Sets the inputs for one cycle, as its clock falls.
    fn drive(&mut self, pins: &mut Pins);

    /// Sees what the rising edge of that cycle is about to sample.
    fn sample(&mut self, _pins: &Pins) {}
}

impl<F: FnMut(&mut Pins)> Source for F {
    fn drive(&mut self, pins: &mut Pins) {
        self(pins);
    }
}

pub(super) struct FreeClock {
    pin: Pin,
    period: u64,
    start: u64,
    edges: u64,
    source: Box<dyn Source>,
}

impl FreeClock {
    pub(super) fn new(pin: Pin, period: u64, start: u64, source: impl Source + 'static) -> Self {
        assert!(period >= 2, "a period of {period} ps has no room for two edges");
        Self { pin, period, start, edges: 0, source: Box::new(source) }
    }

    /// Counted from the start, so that an odd period does not drift.
    pub(super) fn next_edge(&self) -> u64 {
        self.start + self.edges * self.period / 2
    }

    /// Sets the pins for the next edge, and gives its time.
    pub(super) fn take_edge(&mut self, pins: &mut Pins) -> u64 {
        let (time, rises) = (self.next_edge(), self.edges % 2 == 1);
        if rises {
            self.source.sample(pins);
        } else {
            self.source.drive(pins);
        }
        pins.set(self.pin, rises);
        self.edges += 1;
        time
    }
}
