//! The simulated monitors and their gateware, one module a topic.

#[cfg(feature = "gateware")]
mod pci_card;
#[cfg(feature = "gateware")]
mod pci_checker;
#[cfg(feature = "gateware")]
mod pci_configuration;
#[cfg(feature = "gateware")]
mod pci_memory;
