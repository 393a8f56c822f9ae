//! Links to a monitor in real hardware. Each is a [`Bus`](crate::Bus).

#[cfg(target_os = "linux")]
mod mapped;
#[cfg(target_os = "linux")]
mod pci_bar;
mod serial;
mod uartbone;
#[cfg(target_os = "linux")]
mod uio;

#[cfg(target_os = "linux")]
pub use mapped::{MapError, Mapped};
#[cfg(target_os = "linux")]
pub use pci_bar::{PciBar, PciError};
pub use serial::{Serial, SerialError};
pub use uartbone::{ByteLink, UartBone, UartError};
