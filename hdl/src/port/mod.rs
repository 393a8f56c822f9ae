//! Control ports: from a host's pins to the register bus. PCI_Target has a folder of its own.
//!
//! To add one, write a block with `clock`, `reset`, its pins and `monitor:` [`RegisterPort`], and
//! list the pins in `plug!`. Give it a variant of [`ControlPort`] and a row in [`chosen`].

mod awaited;
mod axi_lite;
mod bare;
mod bridge;
mod checksum;
mod receiver;
mod transmitter;
mod wishbone;

use hsc_regmap::{Build, ControlPort};

pub use self::bridge::{UartBridge, UartPins};
use crate::pci_target::{PciIds, PciTarget};
use crate::register_bus::RegisterPort;
use crate::socket::Socket;

/// The port that `build` names.
pub fn chosen(build: &Build, ids: PciIds) -> Socket<RegisterPort> {
    match build.port {
        ControlPort::Pci => Box::new(PciTarget::new(ids)),
        ControlPort::Registers => Box::new(bare::BarePort::default()),
        ControlPort::Uart => Box::new(UartBridge::new(build)),
        ControlPort::AxiLite => Box::new(axi_lite::AxiLitePort::default()),
        ControlPort::Wishbone => Box::new(wishbone::WishbonePort::default()),
        other => unreachable!("the port {other:?} has no row"),
    }
}
