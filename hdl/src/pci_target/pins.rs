//! The target's side of the PCI connector.

use rust_hdl::prelude::*;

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
