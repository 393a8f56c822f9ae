//! The exporter's names and refusals. `hsc-sim` runs its text in simulators.

mod names;
mod refusals;
mod registers;
