//! The target's side of the PCI connector.

use rust_hdl::prelude::*;

use crate::ports;

/// PCI's wires, split so that the only tri-state is in the pads.
///
/// `_n` is active low, as on the bus. A pad drives its wire while `_oe` is high. SERR# and INTA#
/// are open drain: their pads drive a constant low.
#[derive(LogicInterface, SettlePorts, Default)]
#[allow(missing_docs)]
pub struct PciPins {
    pub frame_n: Signal<In, Bit>,
    pub irdy_n: Signal<In, Bit>,
    pub idsel: Signal<In, Bit>,
    pub cbe_n: Signal<In, Bits<4>>,
    pub ad_i: Signal<In, Bits<32>>,
    pub ad_o: Signal<Out, Bits<32>>,
    pub ad_oe: Signal<Out, Bit>,
    pub par_i: Signal<In, Bit>,
    pub par_o: Signal<Out, Bit>,
    pub par_oe: Signal<Out, Bit>,
    pub devsel_n: Signal<Out, Bit>,
    pub devsel_oe: Signal<Out, Bit>,
    pub trdy_n: Signal<Out, Bit>,
    pub trdy_oe: Signal<Out, Bit>,
    pub stop_n: Signal<Out, Bit>,
    pub stop_oe: Signal<Out, Bit>,
    pub perr_n: Signal<Out, Bit>,
    pub perr_oe: Signal<Out, Bit>,
    pub serr_oe: Signal<Out, Bit>,
    pub inta_oe: Signal<Out, Bit>,
}
ports!(PciPins {
    frame_n,
    irdy_n,
    idsel,
    cbe_n,
    ad_i,
    ad_o,
    ad_oe,
    par_i,
    par_o,
    par_oe,
    devsel_n,
    devsel_oe,
    trdy_n,
    trdy_oe,
    stop_n,
    stop_oe,
    perr_n,
    perr_oe,
    serr_oe,
    inta_oe,
});
