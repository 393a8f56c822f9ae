//! What a tap sees of an AXI or a Wishbone bus: inputs only, under their conventional names.

use hsc_regmap::WatchedBus;
use rust_hdl::prelude::*;

use crate::parts::Narrow;
use crate::ports;

pub const ADDRESS_BITS: usize = WatchedBus::MOST_ADDRESS_BITS as usize;
pub const SOURCE_BITS: usize = WatchedBus::MOST_ID_BITS as usize;

/// The two address channels, as AXI4 and AXI4-Lite both have them.
#[derive(LogicInterface, SettlePorts, Default)]
pub struct AxiPins {
    pub awvalid: Signal<In, Bit>,
    pub awready: Signal<In, Bit>,
    pub awaddr: Narrow<ADDRESS_BITS>,
    pub arvalid: Signal<In, Bit>,
    pub arready: Signal<In, Bit>,
    pub araddr: Narrow<ADDRESS_BITS>,
}
ports!(AxiPins { awvalid, awready, awaddr, arvalid, arready, araddr });

/// What only AXI4 has.
#[derive(LogicInterface, SettlePorts, Default)]
pub struct AxiIdPins {
    pub awid: Narrow<SOURCE_BITS>,
    pub awlock: Signal<In, Bit>,
    pub arid: Narrow<SOURCE_BITS>,
    pub arlock: Signal<In, Bit>,
}
ports!(AxiIdPins { awid, awlock, arid, arlock });

#[derive(LogicInterface, SettlePorts, Default)]
pub struct WishbonePins {
    pub cyc: Signal<In, Bit>,
    pub stb: Signal<In, Bit>,
    pub we: Signal<In, Bit>,
    pub adr: Narrow<ADDRESS_BITS>,
}
ports!(WishbonePins { cyc, stb, we, adr });

impl AxiPins {
    pub fn new(bus: WatchedBus) -> Self {
        let address = || Narrow::new(bus.address_bits);
        Self { awaddr: address(), araddr: address(), ..Self::default() }
    }
}

impl AxiIdPins {
    pub fn new(bus: WatchedBus) -> Self {
        Self { awid: Narrow::new(bus.id_bits), arid: Narrow::new(bus.id_bits), ..Self::default() }
    }
}

impl WishbonePins {
    pub fn new(bus: WatchedBus) -> Self {
        Self { adr: Narrow::new(bus.address_bits), ..Self::default() }
    }
}
