//! Links to a monitor in real hardware. Each is a [`Bus`](crate::Bus).

mod base;
mod confirm;
mod held;
#[cfg(target_os = "linux")]
mod mapped;
#[cfg(target_os = "linux")]
mod pci_bar;
mod remote;
mod serial;
mod uartbone;
#[cfg(target_os = "linux")]
mod uio;

pub use base::{Base, BaseError};
#[cfg(target_os = "linux")]
pub use mapped::{MapError, Mapped};
#[cfg(target_os = "linux")]
pub use pci_bar::{PciBar, PciError};
pub use remote::{AddressWidth, Remote, RemoteError, RemoteFault};
pub use serial::{Serial, SerialError};
pub use uartbone::{ByteLink, UartBone, UartError};
