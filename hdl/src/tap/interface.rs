//! The one interface between a tap and a monitor.

use rust_hdl::prelude::*;

use super::order::Order;
use crate::event::Event;
use crate::register_bus::Request;

/// A tap's side. The watched bus never waits, so there is no handshake.
///
/// All of it is on the monitor's clock. It has the profile's widths: the tap checks what fits.
#[derive(LogicInterface, SettlePorts, Default)]
#[join = "TapInput"]
pub struct TapOutput<const I: usize, const A: usize> {
    /// High for one clock for each event.
    pub valid: Signal<Out, Bit>,
    /// Read only with `valid`.
    pub event: Signal<Out, Event<I, A>>,
    /// With `valid`: no bit of the event was cut off. Otherwise the monitor counts it as lost.
    pub fits: Signal<Out, Bit>,
    /// The events that the tap itself has dropped while `order` said that they count, added up in
    /// every clock.
    pub dropped: Signal<Out, Bits<8>>,
    /// An event would not be lost for want of room now. A source that can wait looks at this.
    pub room: Signal<In, Bit>,
    /// The pending command, which must keep its place among the events.
    pub order: Signal<In, Order>,
    /// With this clock's event, the tap has given all that it took before the pending command.
    pub passed: Signal<Out, Bit>,
    /// The register bus's request of this clock, for a tap that has registers.
    pub request: Signal<In, Request>,
    /// Answers with the register bus's latency, and is zero otherwise.
    pub read_data: Signal<Out, Bits<32>>,
}

/// A monitor's side: see [`TapOutput`].
#[derive(LogicInterface, SettlePorts, Default)]
pub struct TapInput<const I: usize, const A: usize> {
    pub valid: Signal<In, Bit>,
    pub event: Signal<In, Event<I, A>>,
    pub fits: Signal<In, Bit>,
    pub dropped: Signal<In, Bits<8>>,
    pub room: Signal<Out, Bit>,
    pub order: Signal<Out, Order>,
    pub passed: Signal<In, Bit>,
    pub request: Signal<Out, Request>,
    pub read_data: Signal<In, Bits<32>>,
}
