//! The exporter's names and refusals. `hsc-sim` runs its text in simulators.

mod build;
mod comments;
mod constraints;
mod gateware_source;
mod manifest;
mod names;
mod pads;
mod refusals;
mod registers;
mod tool;
mod vendors;
