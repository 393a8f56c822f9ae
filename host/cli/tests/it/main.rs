//! The `hsc` binary, as a user runs it.

mod bitfile;
#[cfg(feature = "gateware")]
mod build;
mod bus;
mod cache;
mod captures;
mod cluster;
#[cfg(feature = "gateware")]
mod device;
mod epochs;
#[cfg(feature = "gateware")]
mod gateware;
mod growth;
mod harmless;
mod help;
mod imports;
mod inexact;
mod insights;
mod link;
#[cfg(feature = "gateware")]
mod load;
mod manual;
#[cfg(target_os = "linux")]
mod map;
mod map_words;
#[cfg(target_os = "linux")]
mod names;
#[cfg(target_os = "linux")]
mod noisy_line;
mod packer;
mod page;
mod phase;
#[cfg(target_os = "linux")]
mod record;
mod regions;
#[cfg(feature = "gateware")]
mod registers;
mod release;
#[cfg(target_os = "linux")]
mod remote;
mod resets;
mod run;
mod sharing;
mod shell;
#[cfg(target_os = "linux")]
mod signals;
mod size;
mod slow_guides;
#[cfg(feature = "gateware")]
mod slow_outside;
#[cfg(all(feature = "gateware", target_os = "linux"))]
mod slow_uart;
#[cfg(feature = "gateware")]
mod slow_verilator;
#[cfg(target_os = "linux")]
mod small_inputs;
mod static_counts;
mod symbols;
#[cfg(feature = "gateware")]
mod system;
mod top;
mod topo;
#[cfg(target_os = "linux")]
mod trace_limits;
mod traces;
mod valgrind;
mod watch;
mod watch_map;
mod words;
mod zoom;
