//! A PCI bus around a design on a [`Bench`]: a master, the shared wires and a protocol checker.
//!
//! Nothing here shares a constant with the gateware, so that each is a check on the other.

// Test equipment: its fields are named after the wires, and its errors describe themselves.
#![allow(missing_docs)]

mod checker;
mod cycle;
mod host;
mod master;
mod rule;
mod slot;
mod wires;

pub use checker::Checker;
pub use cycle::{Cycle, Data, Ending, Outcome, Phase, command};
pub use host::{Bar, PciError};
pub use master::{Master, Observed};
pub use rule::{Rule, Violation};
pub use wires::{MasterDrive, TargetDrive, Wires};

use crate::bench::Bench;

/// What owns the bench, and works the design's other pins in the clocks that the master runs.
pub trait Harness {
    /// The bench that holds the target.
    fn bench(&mut self) -> &mut Bench;

    /// Sets the other inputs for this clock.
    fn before_settle(&mut self) {}

    /// Reads what the coming edge will sample. It must set no input.
    fn after_settle(&mut self) {}
}

impl Harness for Bench {
    fn bench(&mut self) -> &mut Bench {
        self
    }
}
