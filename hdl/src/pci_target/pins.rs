//! The target's side of the PCI connector.

use rust_hdl::prelude::*;

/// PCI's wires, split so that the only tri-state is in the pads.
///
/// `_n` is active low, as on the bus. A pad drives its wire while `_oe` is high. SERR# and INTA#
/// are open drain: their pads drive a constant low.
#[derive(LogicInterface, SettlePorts, Default)]
pub struct PciPins {
    /// FRAME#.
    pub frame_n: Signal<In, Bit>,
    /// IRDY#.
    pub irdy_n: Signal<In, Bit>,
    /// IDSEL.
    pub idsel: Signal<In, Bit>,
    /// C/BE#.
    pub cbe_n: Signal<In, Bits<4>>,
    /// AD, as it is on the bus.
    pub ad_i: Signal<In, Bits<32>>,
    /// AD, as the target drives it.
    pub ad_o: Signal<Out, Bits<32>>,
    /// Drives AD.
    pub ad_oe: Signal<Out, Bit>,
    /// PAR, as it is on the bus.
    pub par_i: Signal<In, Bit>,
    /// PAR, as the target drives it.
    pub par_o: Signal<Out, Bit>,
    /// Drives PAR.
    pub par_oe: Signal<Out, Bit>,
    /// DEVSEL#.
    pub devsel_n: Signal<Out, Bit>,
    /// Drives DEVSEL#.
    pub devsel_oe: Signal<Out, Bit>,
    /// TRDY#.
    pub trdy_n: Signal<Out, Bit>,
    /// Drives TRDY#.
    pub trdy_oe: Signal<Out, Bit>,
    /// STOP#.
    pub stop_n: Signal<Out, Bit>,
    /// Drives STOP#.
    pub stop_oe: Signal<Out, Bit>,
    /// PERR#.
    pub perr_n: Signal<Out, Bit>,
    /// Drives PERR#.
    pub perr_oe: Signal<Out, Bit>,
    /// Pulls SERR# low.
    pub serr_oe: Signal<Out, Bit>,
    /// Pulls INTA# low.
    pub inta_oe: Signal<Out, Bit>,
}
