//! HSC's gateware, in RustHDL.
//!
//! Each function here builds one design, ready to be simulated or exported.
//!
//! A RustHDL design of your own holds [`FrlDynBlock`] or [`MonitorBlock`] as a field, and lists its
//! ports with [`ports!`]. Then `hsc_sim::Bench` simulates it and `hsc_flow::export` writes it.

// `#[hdl_gen]` translates a fixed set of forms, and these lints suggest others.
#![allow(clippy::needless_range_loop, clippy::manual_range_contains, clippy::assign_op_pattern)]

#[macro_use]
extern crate hsc_hdl_derive;

mod counter;
mod design;
mod dev_board;
mod docs;
mod event;
mod frl_dyn;
mod frl_map;
mod frl_stat;
mod kind;
mod loader;
mod monitor;
mod monitor_block;
#[doc(hidden)]
pub mod parts;
#[doc(hidden)]
pub mod pci_target;
mod port;
mod record;
mod register_bus;
mod settle;
mod several;
mod sizes;
mod socket;
mod system;
mod tap;
mod type_mask;

pub use design::{Design, Port};
#[doc(hidden)]
pub use design::{Leaves, Ports};
pub use dev_board::{dev_board, dev_board_with_esp32};
#[doc(hidden)]
pub use docs::Docs;
pub use frl_dyn::{FrlDynBlock, FrlDynClassic, FrlDynSoc, FrlDynWide, frl_dyn};
pub use frl_map::frl_map;
pub use frl_stat::frl_stat;
pub use loader::{ImageRam, ImageRamError};
pub use monitor_block::MonitorBlock;
pub use pci_target::{PciIds, pci_target, pci_target_with_loader};
#[doc(hidden)]
pub use register_bus::READ_LATENCY;
#[doc(hidden)]
pub use settle::Settle;
pub use several::{NamedTap, SystemError, SystemFault};
pub use system::{monitor, system};
pub use tap::blink_tap;
#[doc(hidden)]
pub use tap::bus_lanes;
