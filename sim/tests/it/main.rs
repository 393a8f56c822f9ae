//! The simulated monitors and their gateware, one module a topic.

#[cfg(feature = "gateware")]
mod blink;
#[cfg(feature = "gateware")]
mod bus_taps;
#[cfg(feature = "gateware")]
mod command_order;
mod driver;
#[cfg(feature = "gateware")]
mod dynamic;
#[cfg(feature = "gateware")]
mod export_expressions;
#[cfg(feature = "gateware")]
mod export_gates;
#[cfg(feature = "gateware")]
mod export_names;
#[cfg(feature = "gateware")]
mod export_start;
#[cfg(feature = "gateware")]
mod export_structure;
#[cfg(feature = "gateware")]
mod loader;
mod manual;
#[cfg(feature = "gateware")]
mod map_block;
mod model_map;
mod model_records;
mod model_replay;
#[cfg(feature = "gateware")]
mod monitor;
#[cfg(feature = "gateware")]
mod pci_card;
#[cfg(feature = "gateware")]
mod pci_checker;
#[cfg(feature = "gateware")]
mod pci_configuration;
#[cfg(feature = "gateware")]
mod pci_master;
#[cfg(feature = "gateware")]
mod pci_memory;
#[cfg(feature = "gateware")]
mod pci_waves;
mod recorder;
#[cfg(feature = "gateware")]
mod slow_export_blocks;
#[cfg(feature = "gateware")]
mod slow_export_reset;
#[cfg(feature = "gateware")]
mod slow_proofs;
#[cfg(feature = "gateware")]
mod slow_verilator;
#[cfg(feature = "gateware")]
mod stat_block;
#[cfg(feature = "gateware")]
mod uart;
#[cfg(feature = "gateware")]
mod waves;
